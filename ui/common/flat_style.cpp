#include "ui/common/flat_style.h"

#include "ui/common/theme.h"

#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QWidget>

namespace plateau::ui {
namespace {

void drawPlate(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& border,
               double radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

bool isPrimary(const QStyleOption& option, const QWidget* widget) {
    return widget != nullptr && widget->property("primary").toBool() &&
           option.state.testFlag(QStyle::State_Enabled);
}

void drawTab(QPainter& painter, const QStyleOptionTab& tab) {
    const Theme& theme = Theme::current();
    const bool current = tab.state.testFlag(QStyle::State_Selected);
    painter.save();
    if (tab.state.testFlag(QStyle::State_HasFocus) && tab.state.testFlag(QStyle::State_KeyboardFocusChange))
        painter.fillRect(tab.rect, withAlpha(theme.accent, 0.12));
    if (current)
        painter.fillRect(tab.rect.adjusted(0, tab.rect.height() - 2, 0, 0), theme.accent);
    painter.setPen(current || tab.state.testFlag(QStyle::State_MouseOver) ? theme.ink : theme.muted);
    painter.drawText(tab.rect.adjusted(0, 0, 0, -2), Qt::AlignCenter | Qt::TextShowMnemonic, tab.text);
    painter.restore();
}

class FlatStyle : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        const Theme& theme = Theme::current();
        const QColor border = mix(theme.line, theme.muted, 0.2);
        const bool focused = option->state.testFlag(State_HasFocus);
        if (element == PE_PanelButtonCommand) {
            const bool primary = isPrimary(*option, widget);
            const QColor rest = option->palette.color(primary ? QPalette::Highlight : QPalette::Button);
            const double pressed = !option->state.testFlag(State_Enabled)    ? 0
                                   : option->state.testFlag(State_Sunken)    ? 0.14
                                   : option->state.testFlag(State_MouseOver) ? 0.06
                                                                             : 0;
            const bool ringed = focused && option->state.testFlag(State_KeyboardFocusChange);
            drawPlate(*painter, option->rect, mix(rest, theme.ink, pressed),
                      primary ? (ringed ? theme.ink : rest) : (ringed ? theme.accent : border), 5);
        } else if (element == PE_PanelLineEdit && hasFrame(option)) {
            const bool invalid = widget != nullptr && widget->property("invalid").toBool();
            const bool fixed =
                option->state.testFlag(State_ReadOnly) || !option->state.testFlag(State_Enabled);
            drawPlate(*painter, option->rect, fixed ? theme.chrome : theme.paper,
                      invalid   ? theme.danger
                      : focused ? theme.accent
                                : border,
                      5);
        } else if (element == PE_PanelScrollAreaCorner) {
            painter->fillRect(option->rect, theme.chrome);
        } else if (element == PE_PanelMenu) {
            painter->fillRect(option->rect, option->palette.button());
            drawPlate(*painter, option->rect, Qt::transparent, border, 0);
        } else if (element == PE_Frame || element == PE_FrameMenu) {
            drawPlate(*painter, option->rect, Qt::transparent, border, 0);
        } else if (element != PE_FrameStatusBarItem &&
                   !(element == PE_FrameFocusRect && widget != nullptr &&
                     (widget->inherits("QPushButton") || widget->objectName() == "rows"))) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        const Theme& theme = Theme::current();
        const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
        const auto* progress = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
        if (element == CE_PushButtonLabel && button != nullptr && isPrimary(*option, widget)) {
            QStyleOptionButton white = *button;
            white.palette.setColor(QPalette::ButtonText, Qt::white);
            QProxyStyle::drawControl(element, &white, painter, widget);
        } else if (element == CE_ProgressBar && progress != nullptr) {
            QRectF bar(option->rect.left(), option->rect.center().y() - 2, option->rect.width(), 6);
            drawPlate(*painter, bar, theme.line, theme.line, 2.5);
            bar.setWidth(bar.width() * progress->progress / std::max(1, progress->maximum));
            if (bar.width() > 2)
                drawPlate(*painter, bar, theme.accent, theme.accent, 2.5);
        } else if (element == CE_TabBarTab) {
            drawTab(*painter, *qstyleoption_cast<const QStyleOptionTab*>(option));
        } else if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
                   header != nullptr && element == CE_HeaderLabel) {
            // In line with the text of the table's cells.
            QStyleOptionHeader padded = *header;
            padded.rect.adjust(em() / 2 - 1, 0, 1 - em() / 2, 0);
            QProxyStyle::drawControl(element, &padded, painter, widget);
        } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
            painter->fillRect(option->rect, theme.chrome);
            painter->fillRect(option->rect.adjusted(0, option->rect.height() - 1, 0, 0), theme.line);
        } else if (element == CE_Splitter) {
            painter->fillRect(option->rect, theme.line);
        } else {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override {
        const Theme& theme = Theme::current();
        if (control == CC_Slider) {
            const QColor accent = option->state.testFlag(State_Enabled) ? theme.accent : theme.line;
            const QPointF knob = QRectF(subControlRect(control, option, SC_SliderHandle, widget)).center();
            QRectF groove(option->rect.left() + 3, knob.y() - 2, option->rect.width() - 6, 4);
            drawPlate(*painter, groove, theme.line, theme.line, 1.5);
            groove.setRight(knob.x());
            drawPlate(*painter, groove, accent, accent, 1.5);
            drawPlate(*painter, QRectF(knob - QPointF(7, 7), QSizeF(14, 14)),
                      option->state.testFlag(State_HasFocus) ? accent : theme.paper, accent, 6.5);
        } else if (control == CC_ScrollBar) {
            painter->fillRect(option->rect, theme.chrome);
            const QColor thumb =
                mix(theme.line, theme.muted, option->state.testFlag(State_MouseOver) ? 0.7 : 0.3);
            drawPlate(*painter,
                      subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
                      thumb, thumb, 2.5);
        } else {
            QProxyStyle::drawComplexControl(control, option, painter, widget);
        }
    }

    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                           const QWidget* widget) const override {
        QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
        // Room for the sort indicator is kept in every column, and it needs less than Fusion gives it.
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
            header != nullptr && type == CT_HeaderSection)
            return {header->fontMetrics.horizontalAdvance(header->text) + em() * 5 / 2, 2 * em()};
        if (type == CT_PushButton)
            size.setWidth(contents.width() + 2 * em());
        if (type == CT_TabBarTab || type == CT_PushButton || type == CT_ComboBox || type == CT_LineEdit)
            size.setHeight(std::max(size.height(), em() * 9 / 4));
        return size;
    }

    QRect subElementRect(SubElement element, const QStyleOption* option,
                         const QWidget* widget) const override {
        const QRect rect = QProxyStyle::subElementRect(element, option, widget);
        return element == SE_LineEditContents && hasFrame(option) ? rect.adjusted(3, 0, -3, 0) : rect;
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        const bool inTable = widget != nullptr && widget->inherits("QTableView");
        if (inTable && metric == PM_FocusFrameHMargin)
            return em() / 2;
        return metric == PM_ScrollBarExtent ? 10 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText ||
            hint == SH_ComboBox_Popup)
            return 0;
        return QProxyStyle::styleHint(hint, option, widget, result);
    }

private:
    static bool hasFrame(const QStyleOption* option) {
        const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
        return frame != nullptr && frame->lineWidth > 0;
    }
};

} // namespace

QStyle* makeFlatStyle() {
    return new FlatStyle;
}

} // namespace plateau::ui
