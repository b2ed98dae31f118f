#include "core/analysis/data/implied_rows.h"

#include "core/analysis/data/shape_check.h"
#include "core/model/known_facts.h"
#include "core/model/shape.h"

#include <algorithm>
#include <set>

namespace plateau {
namespace {

/// A side and an asked shape.
using Part = std::pair<std::string, std::string>;

Part partOf(const Group& group) {
    return {sideOf(group), group.askedShape};
}

/// The groups that stand for every kernel of each part.
std::map<Part, std::vector<Group>> kernelsOf(const Sweep& sweep) {
    std::map<Part, std::vector<Group>> kernels;
    for (Group& group : checkShapes(sweep).groups)
        if (!group.isForEveryKernel())
            kernels[partOf(group)].push_back(std::move(group));
    for (Group group : sweep.groups) {
        if (group.isForEveryKernel() && !kernels.contains(partOf(group))) {
            group.metric.name = Metric().name;
            kernels[partOf(group)] = {group};
        }
    }
    return kernels;
}

void addPrunedRows(Sweep& sweep, const Part& part, const std::vector<std::uint32_t>& groups,
                   const std::set<Point>& listed) {
    const auto allowed =
        groups.empty() ? std::nullopt : spaceOf(sweep, sweep.groups[groups.front()], sweep.axes);
    if (!allowed)
        return;
    const Space& space = *allowed;
    std::vector<std::shared_ptr<const Facts>> reasons;
    while (reasons.size() < sweep.space.constraints.at(part.first).conditions.size())
        reasons.push_back(std::make_shared<const Facts>(Facts{.reason = space.reason(reasons.size())}));
    Point at(sweep.axes.size());
    for (bool more = space.size() > 0 && space.size() <= maxListedPoints; more; more = space.advance(at))
        if (const auto broken = space.brokenAt(at); broken && !listed.contains(at))
            for (const auto group : groups)
                sweep.rows.push_back(
                    {.at = at, .group = group, .status = Status::pruned, .details = reasons[*broken]});
}

} // namespace

std::shared_ptr<const Sweep> withImpliedRows(std::shared_ptr<const Sweep> sweep) {
    if (sweep->space.pruned.empty() && std::ranges::none_of(sweep->groups, &Group::isForEveryKernel))
        return sweep;
    auto whole = std::make_shared<Sweep>(*sweep);
    whole->rows.clear();
    std::erase_if(whole->groups, [](const Group& group) { return group.isForEveryKernel(); });
    GroupFinder finder;
    std::vector<Group> stored = std::exchange(whole->groups, {});
    for (Group& group : stored)
        finder.place(std::move(group), whole->groups);
    std::map<Part, std::vector<std::uint32_t>> kernels;
    for (const auto& [part, groups] : kernelsOf(*sweep))
        for (const Group& group : groups)
            kernels[part].push_back(static_cast<std::uint32_t>(finder.place(group, whole->groups)));

    std::vector<std::vector<std::uint32_t>> targets;
    for (const Group& group : sweep->groups)
        targets.push_back(group.isForEveryKernel()
                              ? kernels[partOf(group)]
                              : std::vector{static_cast<std::uint32_t>(finder.place(group, whole->groups))});
    std::map<Part, std::set<Point>> listed;
    for (const Row& row : sweep->rows) {
        for (const auto group : targets[row.group])
            whole->rows.emplace_back(row).group = group;
        if (row.status == Status::pruned)
            listed[partOf(sweep->groups[row.group])].insert(row.at);
    }

    std::set<Part> parts;
    std::size_t count = 0;
    for (const PrunedCount& pruned : sweep->space.pruned) {
        const Part& part = *parts.emplace(pruned.side, pruned.askedShape).first;
        count += std::min(pruned.count, mostPrunedRows + 1) * kernels[part].size();
    }
    if (count <= mostPrunedRows) {
        for (const Part& part : parts)
            addPrunedRows(*whole, part, kernels[part], listed[part]);
        whole->space.pruned.clear();
    }
    return whole;
}

std::optional<Space> spaceOf(const Sweep& sweep, const Group& group, const std::vector<Axis>& axes) {
    const auto constraints = sweep.space.constraints.find(sideOf(group));
    if (constraints == sweep.space.constraints.end())
        return std::nullopt;
    std::vector<double> sizes;
    for (const Dimension& dimension : parseShape(group.askedShape))
        sizes.push_back(dimension.size);
    return Space(axes, constraints->second, sizes, deviceProperties(sweep));
}

} // namespace plateau
