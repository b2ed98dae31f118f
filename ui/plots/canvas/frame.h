#pragma once

#include <QRectF>

#include <algorithm>
#include <cmath>

namespace plateau::ui {

struct Span {
    double low = 0;
    double high = 1;

    /// Room for `count` values at 0, 1, 2 and so on. Tile sizes are unevenly spaced, so plots show indices.
    static Span ofIndices(std::size_t count) { return {-0.5, static_cast<double>(count) - 0.5}; }
    double size() const { return high - low; }
    bool contains(double value) const { return value >= low && value <= high; }
    bool operator==(const Span&) const = default;
};

inline std::size_t nearestIndex(double value, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(std::round(value), 0.0, static_cast<double>(count) - 1));
}

/// Maps a plot's coordinates to pixels.
struct Frame {
    QRectF rect;
    Span across;
    Span up;

    double x(double value) const { return rect.left() + (value - across.low) / across.size() * rect.width(); }
    double y(double value) const { return rect.bottom() - (value - up.low) / up.size() * rect.height(); }
    QPointF valueAt(QPointF pixel) const {
        return {across.low + (pixel.x() - rect.left()) / rect.width() * across.size(),
                up.low + (rect.bottom() - pixel.y()) / rect.height() * up.size()};
    }
    double stepX() const { return rect.width() / across.size(); }
    double stepY() const { return rect.height() / up.size(); }
};

} // namespace plateau::ui
