#include "ui/common/widgets.h"

#include "ui/common/strings.h"
#include "ui/common/theme.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QEvent>
#include <QPainter>
#include <QPushButton>
#include <QTextLayout>
#include <QWheelEvent>

namespace plateau::ui {

QLabel* plainLabel(const QString& text, QPalette::ColorRole role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setForegroundRole(role);
    label->setText(text);
    return label;
}

QLabel* paragraph(const QString& text, QPalette::ColorRole role) {
    QLabel* label = plainLabel(text, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // One long word, such as a path, must not widen its window.
    label->setMinimumWidth(em());
    return label;
}

QLabel* sectionHeading(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setFont(scaledFont(1.08, true));
    return label;
}

QPushButton* pushButton(const QString& text, const char* name, bool primary) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setProperty("primary", primary);
    button->setAutoDefault(false);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QComboBox* comboBox(const char* name, int characters) {
    class Narrow : public QComboBox {
        // Scrolling a page must not change the choices that pass under the mouse.
        void wheelEvent(QWheelEvent* event) override { event->ignore(); }
        void showPopup() override {
            view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 2 * em(), 60 * em()));
            QComboBox::showPopup();
        }
    };
    auto* box = new Narrow;
    box->setObjectName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setIconSize({0, 0});
    box->setMinimumContentsLength(characters);
    box->setMaxVisibleItems(24);
    return box;
}

void markInvalid(QWidget& field, bool invalid) {
    field.setProperty("invalid", invalid);
    field.update();
}

QWidget* rule(Qt::Orientation orientation) {
    auto* line = new QWidget;
    line->setAutoFillBackground(true);
    line->setBackgroundRole(QPalette::Mid);
    if (orientation == Qt::Horizontal)
        line->setFixedHeight(1);
    else
        line->setFixedWidth(1);
    return line;
}

ElidedLabel::ElidedLabel(QPalette::ColorRole role, int lines) : lines_(lines) {
    setTextFormat(Qt::PlainText);
    setForegroundRole(role);
    setWordWrap(lines > 1);
}

QSize ElidedLabel::sizeHint() const {
    return {fontMetrics().horizontalAdvance(text()) + 2, fontMetrics().height() + 2};
}

QSize ElidedLabel::minimumSizeHint() const {
    return {em(), fontMetrics().height() + 2};
}

int ElidedLabel::heightForWidth(int width) const {
    // An underscore can hang below the font's own height.
    return fontMetrics().lineSpacing() * std::max(1, static_cast<int>(linesFor(width).size())) + 2;
}

QStringList ElidedLabel::linesFor(int width) const {
    const QString whole = text().simplified();
    QTextLayout layout(whole, font());
    layout.beginLayout();
    QStringList lines;
    for (QTextLine line = layout.createLine(); line.isValid() && lines.size() < lines_;
         line = layout.createLine()) {
        line.setLineWidth(width);
        const QString part = whole.mid(line.textStart(), lines.size() + 1 == lines_ ? -1 : line.textLength());
        lines << fontMetrics().elidedText(part.trimmed(), Qt::ElideRight, width + 1);
    }
    layout.endLayout();
    return lines;
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip)
        setToolTip(linesFor(width()).join(' ') == text().simplified() ? "" : plainTip(text()));
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    painter.drawText(rect(), Qt::AlignVCenter, linesFor(width()).join('\n'));
}

} // namespace plateau::ui
