#include "core/analysis/grid.h"

#include "core/analysis/axis_roles.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

struct Throughput {
    std::string name;
    std::string unit;
    /// The throughput of a launch that takes 1 ms.
    double work;
};

std::vector<Throughput> throughputsOf(const Group& group) {
    std::vector<Throughput> result;
    if (group.metric.unit != "ms")
        return result;
    if (group.flops) {
        result.push_back({"tflops", "TFLOP/s", *group.flops * 1e-9});
        result.push_back({"gflops", "GFLOP/s", *group.flops * 1e-6});
    }
    if (group.bytes)
        result.push_back({"gbps", "GB/s", *group.bytes * 1e-6});
    return result;
}

std::vector<std::uint32_t> pinnedConfigurations(const Digest& digest, const GroupDigest& group,
                                                const std::vector<Pin>& pins) {
    std::vector<std::pair<std::size_t, std::uint32_t>> wanted;
    for (const auto& pin : pins) {
        const auto axis = *findAxis(digest.sweep().axes, pin.name);
        const auto& values = digest.sweep().axes[axis].values;
        wanted.emplace_back(axis, std::ranges::find(values, pin.value) - values.begin());
    }
    std::vector<std::uint32_t> kept;
    for (std::uint32_t index = 0; index < group.configurations.size(); ++index) {
        const auto matches = [&](const auto& pin) {
            return digest.row(group.configurations[index]).at[pin.first] == pin.second;
        };
        if (std::ranges::all_of(wanted, matches))
            kept.push_back(index);
    }
    return kept;
}

/// Puts `used` in the order drawn: a planned axis of words keeps the user's order.
GridAxis makeAxis(const Digest& digest, std::size_t source, std::vector<std::uint32_t>& used) {
    const Axis& axis = digest.sweep().axes[source];
    GridAxis result{.name = axis.name, .source = source};
    result.numeric = std::ranges::all_of(
        used, [&](auto value) { return value != noValue && axis.values[value].isNumber(); });
    if (result.numeric || !digest.sweep().planned)
        std::ranges::sort(used, {}, [&](auto value) { return digest.rank(source, value); });
    for (const auto value : used)
        result.values.push_back(value == noValue ? Value::word("–") : axis.values[value]);
    return result;
}

CellState stateOf(Status status) {
    if (status == Status::ok)
        return CellState::measured;
    return status == Status::pruned || status == Status::wrongShape ? CellState::skipped : CellState::failed;
}

} // namespace

std::vector<std::string> metricNames(const Group& group) {
    std::vector<std::string> names{group.metric.name};
    for (const auto& throughput : throughputsOf(group))
        names.push_back(throughput.name);
    return names;
}

Grid::Grid(std::shared_ptr<const Digest> digest, std::size_t group, const View& view)
    : digest_(std::move(digest)), group_(group), collapse_(view.collapse), pins_(view.pins) {
    chooseMetric(view.metric);
    std::erase_if(pins_, [&](const Pin& pin) { return !findAxis(sweep().axes, pin.name); });
    const auto kept = pinnedConfigurations(*digest_, source(), pins_);
    const AxisRoles roles(*digest_, source(), kept);
    for (std::size_t axis = 0; axis < sweep().axes.size(); ++axis) {
        const auto isThis = [&](const Pin& pin) { return findAxis(sweep().axes, pin.name) == axis; };
        if (!roles.isConstant(axis) && std::ranges::none_of(pins_, isThis))
            varyingAxes_.push_back(axis);
    }

    std::vector<std::size_t> shown;
    for (const auto& name : view.axes)
        if (const auto axis = findAxis(sweep().axes, name); axis && !roles.values(*axis).empty())
            shown.push_back(*axis);
    if (shown.empty())
        shown = roles.choose(varyingAxes_);
    // A single configuration still has a place.
    if (shown.empty() && !kept.empty())
        for (std::size_t axis = 0; axis < sweep().axes.size() && shown.size() < maxGridAxes; ++axis)
            if (roles.value(axis, 0) != noValue)
                shown.push_back(axis);

    std::vector<std::pair<std::size_t, const Configuration*>> placed(kept.size());
    std::size_t total = 1;
    for (const auto axis : shown) {
        auto used = roles.values(axis);
        axes_.push_back(makeAxis(*digest_, axis, used));
        total *= used.size();
        if (total > maxGridCells)
            throw Error("these axes make more than {} cells; choose fewer with --axes",
                        formatCount(maxGridCells));
        const auto slots = static_cast<std::uint32_t>(sweep().axes[axis].values.size());
        std::vector<std::size_t> coordinates(slots + 1);
        for (std::size_t i = 0; i < used.size(); ++i)
            coordinates[std::min(used[i], slots)] = i;
        for (std::size_t nth = 0; nth < kept.size(); ++nth)
            placed[nth].first =
                placed[nth].first * used.size() + coordinates[std::min(roles.value(axis, nth), slots)];
    }
    cells_.resize(total);
    for (const auto& axis : axes_)
        strides_.push_back(total /= axis.values.size());

    for (const auto axis : varyingAxes_) {
        if (std::ranges::count(shown, axis) > 0)
            continue;
        std::vector<std::optional<std::uint32_t>> seen(cells_.size());
        bool differs = sweep().planned;
        for (std::size_t nth = 0; nth < kept.size() && !differs; ++nth) {
            auto& first = seen[placed[nth].first];
            differs = first && *first != roles.value(axis, nth);
            first = roles.value(axis, nth);
        }
        if (differs)
            collapsedAxes_.push_back(axis);
    }
    for (std::size_t nth = 0; nth < kept.size(); ++nth)
        placed[nth].second = &source().configurations[kept[nth]];
    fill(placed);
}

void Grid::chooseMetric(const std::string& name) {
    metric_ = group().metric;
    if (name.empty() || equalsIgnoringCase(name, metric_.name))
        return;
    for (const auto& throughput : throughputsOf(group())) {
        if (equalsIgnoringCase(name, throughput.name) || equalsIgnoringCase(name, throughput.unit)) {
            metric_ = {throughput.name, throughput.unit, true};
            work_ = throughput.work;
            return;
        }
    }
    throw Error("there is no metric '{}'; this sweep has {}", name, joinAsList(metricNames(group())));
}

void Grid::fill(const std::vector<std::pair<std::size_t, const Configuration*>>& placed) {
    std::vector<std::vector<const Configuration*>> measured(collapse_ == Collapse::median ? cells_.size()
                                                                                          : 0);
    for (const auto& [index, configuration] : placed) {
        Cell& cell = cells_[index];
        const CellState state = stateOf(configuration->status);
        const double itsCost = state == CellState::measured ? cost(*configuration) : 0;
        // The order of CellState is the order of precedence: a measurement over a failure over a pruned one.
        if (cell.state == CellState::untried || state < cell.state ||
            (state == cell.state && itsCost < cell.cost))
            cell = {state, configuration, cell.collapsed, itsCost};
        if (state == CellState::measured) {
            ++cell.collapsed;
            if (!measured.empty())
                measured[index].push_back(configuration);
        }
    }
    for (std::size_t index = 0; index < measured.size(); ++index) {
        auto& candidates = measured[index];
        if (candidates.empty())
            continue;
        std::ranges::stable_sort(candidates, {},
                                 [&](const auto* configuration) { return cost(*configuration); });
        // The faster of two middle rows, never their mean: a cell is always something that was measured.
        cells_[index].configuration = candidates[(candidates.size() - 1) / 2];
        cells_[index].cost = cost(*cells_[index].configuration);
    }
}

std::size_t Grid::count(CellState state) const {
    return static_cast<std::size_t>(std::ranges::count(cells_, state, &Cell::state));
}

std::size_t Grid::coordinate(std::size_t cell, std::size_t axis) const {
    return cell / strides_[axis] % axes_[axis].values.size();
}

std::size_t Grid::moved(std::size_t cell, std::size_t axis, std::size_t to) const {
    return cell - coordinate(cell, axis) * strides_[axis] + to * strides_[axis];
}

std::vector<Value> Grid::at(std::size_t cell) const {
    std::vector<Value> values;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        values.push_back(axes_[axis].values[coordinate(cell, axis)]);
    return values;
}

Summary Grid::summary(const Configuration& configuration) const {
    Summary result = configuration.summary;
    if (work_) {
        result.median = convert(result.median);
        if (const auto relative = configuration.summary.relativeSpread())
            result.spread = *relative * result.median;
    }
    return result;
}

std::vector<double> Grid::samples(const Configuration& configuration) const {
    auto result = digest_->samples(configuration);
    for (double& sample : result)
        sample = convert(sample);
    return result;
}

double Grid::cost(const Configuration& configuration) const {
    return group().metric.higherIsBetter ? 1 / configuration.summary.median : configuration.summary.median;
}

} // namespace plateau
