#include "core/analysis/data/baselines.h"

#include "core/analysis/data/axis_roles.h"
#include "core/model/row_summary.h"

#include <algorithm>

namespace plateau {
namespace {

bool changesTime(const Sweep& sweep, const std::map<std::uint32_t, std::vector<std::uint32_t>>& rowsByValue) {
    std::vector<double> medians;
    for (const auto& entry : rowsByValue) {
        std::vector<double> times;
        for (const auto index : entry.second)
            if (const auto summary = summaryOf(sweep.rows[index]);
                summary && sweep.rows[index].status == Status::ok)
                times.push_back(summary->median);
        if (!times.empty())
            medians.push_back(median(times));
    }
    return !medians.empty() && std::ranges::max(medians) > 2 * std::ranges::min(medians);
}

} // namespace

std::vector<std::size_t> baselineSizeAxes(const Sweep& sweep, std::span<const std::uint32_t> rows) {
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis) {
        const Axis& along = sweep.axes[axis];
        if (tileDimension(along.name))
            continue;
        std::map<std::uint32_t, std::vector<std::uint32_t>> rowsByValue;
        for (const auto index : rows)
            if (const auto value = sweep.rows[index].at[axis];
                value != noValue && along.values[value].isNumber())
                rowsByValue[value].push_back(index);
        if (rowsByValue.size() > 1 && (isSizeName(along.name) || changesTime(sweep, rowsByValue)))
            axes.push_back(axis);
    }
    return axes;
}

void shareBaselines(std::vector<GroupConfigurations>& groups) {
    for (auto source = groups.begin(); source != groups.end();) {
        const Group& own = source->group;
        bool shared = false;
        if (own.kernel.empty() && source->configurations.empty() && !source->baselines.empty()) {
            for (GroupConfigurations& target : groups) {
                const Group& other = target.group;
                if (target.configurations.empty() || other.shape != own.shape || other.device != own.device ||
                    other.build != own.build || other.scope != own.scope || other.cache != own.cache ||
                    other.other != own.other || other.metric != own.metric)
                    continue;
                target.baselines.insert(target.baselines.end(), source->baselines.begin(),
                                        source->baselines.end());
                target.baselineAxes.insert(source->baselineAxes.begin(), source->baselineAxes.end());
                shared = true;
            }
        }
        source = shared ? groups.erase(source) : source + 1;
    }
}

std::vector<const Configuration*> baselinesUnder(const ConfigurationTable& table,
                                                 const GroupConfigurations& group,
                                                 const std::vector<Pin>& pins,
                                                 std::optional<std::size_t> free) {
    const auto& axes = table.sweep().axes;
    std::vector<const Configuration*> kept;
    for (const Configuration& baseline : group.baselines) {
        const auto holds = [&](std::size_t axis) {
            const auto value = table.row(baseline).at[axis];
            return axis == free || value == noValue || std::ranges::any_of(pins, [&](const Pin& pin) {
                       return findAxis(axes, pin.name) == axis && pin.value == axes[axis].values[value];
                   });
        };
        if (std::ranges::all_of(group.baselineAxes, holds))
            kept.push_back(&baseline);
    }
    return kept;
}

} // namespace plateau
