#pragma once

#include "ui/plots/scene.h"

#include <algorithm>

namespace plateau::ui {

enum class AxisPlace : std::uint8_t { x, y, panels };

/// What the choosers of axes, pins and metric act on: one sweep, or a comparison.
class ViewTarget {
public:
    virtual ~ViewTarget() = default;

    /// Null while there is nothing to draw.
    virtual const Scene* shownScene() const = 0;
    /// With the values that pins leave out. Null until it has loaded.
    virtual const Sweep* wholeSweep() const = 0;
    virtual const View& view() const = 0;

    /// Across, up and from panel to panel. Empty names are left out.
    virtual void showAxes(std::vector<std::string> names) = 0;
    /// Keeps only the rows with one value of an axis, or with none all of them again.
    virtual void pin(const std::string& axis, const std::optional<Value>& value) = 0;
    virtual void setCollapse(Collapse collapse) = 0;
    virtual void setMetric(const std::string& metric) = 0;

    /// Swaps with the axis that is there if `axis` is already shown. An empty name leaves the place unused.
    void placeAxis(AxisPlace place, const std::string& axis) {
        const Arrangement now = shownScene() != nullptr ? shownScene()->arrangement() : Arrangement{};
        std::vector<std::string> names{now.x, now.y, now.panels};
        std::string& target = names[static_cast<std::size_t>(place)];
        if (const auto other = std::ranges::find(names, axis); other != names.end() && !axis.empty())
            std::swap(*other, target);
        else
            target = axis;
        showAxes(std::move(names));
    }
};

} // namespace plateau::ui
