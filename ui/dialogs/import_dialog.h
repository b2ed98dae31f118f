#pragma once

#include "ui/models/jobs.h"
#include "ui/models/origin.h"

#include <QDialog>

class QBoxLayout;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableWidget;

namespace plateau::ui {

/// Shows how a file is read, and lets the user correct it. Every correction reads the file again.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    explicit ImportDialog(Origin origin, QWidget* parent = nullptr);

    /// The file with the corrections so far.
    const Origin& origin() const { return origin_; }
    bool busy() const { return jobs_.busy(); }

private:
    void preview();
    void showColumns(const std::vector<ColumnPreview>& columns);
    void showOutcome(const ImportPreview& preview);

    Origin origin_;
    QLabel* summary_;
    QTableWidget* table_;
    QLineEdit* unit_;
    QComboBox* direction_;
    QLabel* notes_;
    QLabel* problem_;
    QBoxLayout* answers_;
    QPushButton* open_;
    Jobs jobs_;
};

} // namespace plateau::ui
