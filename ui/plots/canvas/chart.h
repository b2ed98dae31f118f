#pragma once

#include "ui/common/theme.h"
#include "ui/plots/brush.h"

#include <QRect>
#include <QString>

#include <optional>

namespace plateau::ui {

class Canvas;

/// The words that let an exported figure stand alone.
struct FigureText {
    QString headline;
    QString detail;
    QString caption;
};

/// What lies under the mouse.
struct Probe {
    /// Plain text, a line for each fact.
    QString text;
    /// What to frame; may be empty.
    QRectF outline;
    /// What a click selects.
    std::optional<Point> at;
    /// The cell of the scene's grid to ring.
    std::optional<std::size_t> cell;
};

/// Anything that draws itself on a canvas, and so can be shown and exported. Lengths are multiples of `em()`,
/// which is not the same in an export as on screen: measure text in these functions, not in a constructor.
class Chart {
public:
    virtual ~Chart() = default;

    virtual FigureText text() const = 0;
    /// The least height at which it reads well at this width, or `tallest` if that is less. A paper's column
    /// is 33 em wide and its page 64 em.
    virtual int heightFor(int width, int tallest) = 0;
    /// The chart outlives the canvas's use of what it adds.
    virtual void addTo(Canvas& canvas, const QRect& area, const Theme& theme) = 0;
    /// After `addTo`.
    virtual std::optional<Probe> probe(QPoint /*point*/) const { return std::nullopt; }
    /// The brush after a drag, where the chart takes one there.
    virtual std::optional<Brush> brushed(QPoint /*from*/, QPoint /*to*/) const { return std::nullopt; }
};

/// Puts the headline and the detail at the top of `area` and the caption at its bottom, all of it wrapped and
/// none cut. Returns what is left. With no canvas it only measures.
QRect addFigureText(Canvas* canvas, QRect area, const FigureText& text, const Theme& theme);

} // namespace plateau::ui
