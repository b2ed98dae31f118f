#pragma once

#include "ui/export/exporter.h"

#include <QDialog>
#include <QTimer>

class QComboBox;
class QLabel;
class QLineEdit;

namespace plateau::ui {

class FigurePreview;

/// Chooses a figure's kind, size and format beside a live preview. It closes once the file is written.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// The exporter must outlive the dialog.
    ExportDialog(ExportSubject subject, Exporter& exporter, QWidget* parent);

    /// Whether the preview is behind the choices.
    bool busy() const { return soon_.isActive() || jobs_.busy(); }
    const QImage& preview() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* makeForm();
    QLayout* makeButtons();
    FigureFormat format() const;
    /// Takes the fields into the subject's options, and says whether they are all valid.
    bool readFields();
    void refresh();
    void drawPreview();
    void showProblem(const QString& message);
    void save();

    ExportSubject subject_;
    Exporter& exporter_;
    QComboBox* kind_;
    QComboBox* preset_;
    QLineEdit* size_;
    QLineEdit* dpi_;
    QComboBox* format_;
    QLineEdit* title_;
    QLabel* outcome_;
    QLabel* problem_;
    FigurePreview* preview_;
    /// Those that need a figure that can be drawn.
    std::vector<QPushButton*> actions_;
    bool saving_ = false;
    /// Merges typing and resizing into one redraw.
    QTimer soon_;
    Jobs jobs_;
};

} // namespace plateau::ui
