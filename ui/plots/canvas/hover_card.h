#pragma once

#include <QLabel>

namespace plateau::ui {

/// A cell's figures beside the mouse, as plain text. Unlike a tooltip it follows at once.
class HoverCard : public QLabel {
public:
    explicit HoverCard(QWidget* parent);

    /// `mouse` is in the parent's coordinates, and the card stays inside the parent.
    void showAt(QPoint mouse, const QString& text);
};

} // namespace plateau::ui
