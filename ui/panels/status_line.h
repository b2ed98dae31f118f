#pragma once

#include "ui/models/sweep_model.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace plateau::ui {

/// The figure's caption, and quietly beside it whatever an importer assumed.
class StatusLine : public QWidget {
    Q_OBJECT

public:
    explicit StatusLine(SweepModel& model, QWidget* parent = nullptr);

    /// Shows a confirmation in place of the caption, for a few seconds.
    void flash(const QString& message);
    /// Stands in for the sweep's own line while a comparison is on show.
    void setComparisonCaption(std::optional<QString> text);
    /// Gives the action that shows the table of rows a button.
    void offerRows(QAction& toggle);

Q_SIGNALS:
    void previewWanted();

private:
    void follow();

    SweepModel& model_;
    QLabel* caption_;
    QLabel* assumed_;
    QPushButton* review_;
    QPushButton* rows_;
    std::optional<QString> comparison_;
    /// A caption reads every cell, so it is made once for each grid.
    std::weak_ptr<const Grid> captioned_;
    QString gridCaption_;
    QTimer flashing_;
};

} // namespace plateau::ui
