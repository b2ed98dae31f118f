#pragma once

#include "ui/plots/canvas/frame.h"

#include <QMap>
#include <QString>

namespace plateau::ui {

/// A linear or logarithmic scale of values. A plot's frame is in its `at` coordinates.
class Ruler {
public:
    Ruler() = default;
    /// With `padding` as a share of the length at each end. It is linear where `values` reaches zero.
    Ruler(const Span& values, bool logarithmic, double padding);

    bool isLogarithmic() const { return logarithmic_; }
    const Span& span() const { return span_; }
    double at(double value) const;
    /// Round values over a length of `pixels`, as many as have room.
    QMap<double, QString> ticks(double pixels, const QString& suffix = {}) const;

private:
    bool logarithmic_ = false;
    Span span_;
};

/// A span that holds nothing until it is widened.
inline constexpr Span emptySpan{1e300, -1e300};
inline void widen(Span& span, double value) {
    span = {std::min(span.low, value), std::max(span.high, value)};
}

/// Those of `labels`, by position in `span`, that do not touch when they are laid along `pixels`: every one,
/// or every second, and so on.
QMap<double, QString> spacedTicks(const QMap<double, QString>& labels, const Span& span, double pixels);

} // namespace plateau::ui
