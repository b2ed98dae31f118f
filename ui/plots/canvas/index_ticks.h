#pragma once

#include "core/analysis/data/grid.h"
#include "ui/plots/canvas/frame.h"

#include <QFont>
#include <QMap>
#include <QString>

namespace plateau::ui {

QFont tickFont();
double widestTick(const QMap<double, QString>& ticks);
/// "time (ms)" where an axis of this length has room for it, else "ms".
QString axisLabel(const std::string& name, const std::string& unit, double pixels);
/// The width of the axis's longest label, up to a limit past which labels are shortened.
double widestLabel(const GridAxis& axis);
/// Labels by index for the values in `span`, over a length of `pixels`. Where not all fit, they thin out to
/// an even stride that falls on round values.
QMap<double, QString> indexTicks(const GridAxis& axis, const Span& span, double pixels,
                                 Qt::Orientation orientation);

} // namespace plateau::ui
