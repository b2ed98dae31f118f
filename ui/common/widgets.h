#pragma once

// Small widgets that the panels and dialogs share. Every label here shows its text as it is, never as markup.

#include <QLabel>
#include <QPalette>

class QComboBox;
class QPushButton;

namespace plateau::ui {

QLabel* plainLabel(const QString& text = {}, QPalette::ColorRole role = QPalette::WindowText);
/// A plain label that wraps, and whose text can be selected.
QLabel* paragraph(const QString& text = {}, QPalette::ColorRole role = QPalette::WindowText);
QLabel* sectionHeading(const QString& text);
QPushButton* pushButton(const QString& text, const char* name, bool primary = false);
/// A combo box that is only as wide as `characters`, however long its entries are.
QComboBox* comboBox(const char* name, int characters);
/// Gives a line edit the border that says its text is at fault, or takes that away.
void markInvalid(QWidget& field, bool invalid);
/// A line one pixel thick.
QWidget* rule(Qt::Orientation orientation);

/// Takes the width it is given and up to `lines` lines. What does not fit ends in an ellipsis, and the whole
/// is then its tooltip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(QPalette::ColorRole role = QPalette::WindowText, int lines = 1);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    int heightForWidth(int width) const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QStringList linesFor(int width) const;

    int lines_;
};

} // namespace plateau::ui
