#include "ui/plots/canvas/hover_card.h"

#include "ui/common/theme.h"

#include <algorithm>

namespace plateau::ui {

HoverCard::HoverCard(QWidget* parent) : QLabel(parent) {
    setObjectName("hoverCard");
    setTextFormat(Qt::PlainText);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::ToolTipBase);
    setForegroundRole(QPalette::ToolTipText);
    setMargin(em() * 2 / 3);
    hide();
}

void HoverCard::showAt(QPoint mouse, const QString& text) {
    setText(text);
    adjustSize();
    const int gap = 3 * em() / 2;
    const int below = mouse.y() + gap;
    move(std::max(0, std::min(mouse.x() + gap, parentWidget()->width() - width())),
         below + height() <= parentWidget()->height() ? below : std::max(0, mouse.y() - gap - height()));
    show();
    raise();
}

} // namespace plateau::ui
