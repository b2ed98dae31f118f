#pragma once

// Rules of thumb on a plot: a lettered badge where each lands, and a line in the legend for each.

#include "core/analysis/explain/rule_check.h"
#include "ui/plots/canvas/legend.h"

namespace plateau::ui {

struct RuleSpot {
    /// Its position among the checks, which gives its letter.
    std::size_t rule = 0;
    QPointF at;
};

/// A badge for each spot, within `bounds`. Those that are `pinned` stand off on a line, so as not to hide
/// their point, and all keep clear of each other.
void drawRuleBadges(QPainter& painter, const std::vector<RuleSpot>& spots, bool pinned, const QRectF& bounds);
/// Each rule's name, point and outcome.
std::vector<LegendEntry> ruleNotes(const std::vector<RuleCheck>& checks);
/// "A  grids * 64: off the plateau, +12 %" for those that land on the configuration.
QStringList rulesAt(const std::vector<RuleCheck>& checks, const Configuration* configuration);

} // namespace plateau::ui
