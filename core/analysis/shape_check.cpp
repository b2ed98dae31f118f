#include "core/analysis/shape_check.h"

#include "core/model/shape.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace plateau {
namespace {

using Tiles = std::set<std::vector<std::uint32_t>>;

Group withoutShape(Group group) {
    group.shape.clear();
    group.askedShape.clear();
    group.flops.reset();
    group.bytes.reset();
    return group;
}

/// How far apart two shapes are, as the logarithm of the largest ratio of their sizes.
double shapeDistance(const std::string& a, const std::string& b) {
    const auto first = parseShape(a);
    const auto second = parseShape(b);
    if (first.empty() || first.size() != second.size())
        return HUGE_VAL;
    double distance = 0;
    for (std::size_t i = 0; i < first.size(); ++i)
        distance = std::max(distance,
                            std::abs(std::log(std::max(first[i].size, 0.5) / std::max(second[i].size, 0.5))));
    return distance;
}

/// Among stored groups that differ only in shape, the one whose shape each of them ought to have had.
void findRightShapes(const Sweep& sweep, std::vector<std::size_t> family, const std::vector<Tiles>& tiles,
                     std::vector<std::size_t>& right) {
    const auto shapeOf = [&](std::size_t group) -> const std::string& { return sweep.groups[group].shape; };
    // Commonest first. Rounding to a tile mostly shrinks a shape, so of two equally common the larger is
    // right.
    const auto standing = [&](std::size_t group) {
        double volume = 1;
        for (const auto& dimension : parseShape(shapeOf(group)))
            volume *= dimension.size;
        return std::tuple(!shapeOf(group).empty(), tiles[group].size(), volume, shapeOf(group));
    };
    std::ranges::sort(family, [&](auto a, auto b) { return standing(a) > standing(b); });

    std::vector<std::size_t> deliberate;
    for (const auto group : family) {
        // A tile that ran a shape properly cannot also have run a rounded version of it.
        const auto sharesNoTile = [&](std::size_t other) {
            return std::ranges::none_of(tiles[group],
                                        [&](const auto& at) { return tiles[other].contains(at); });
        };
        std::optional<std::size_t> nearest;
        for (const auto other : deliberate)
            if (!nearest || shapeDistance(shapeOf(group), shapeOf(other)) <
                                shapeDistance(shapeOf(group), shapeOf(*nearest)))
                nearest = other;
        if (nearest && shapeOf(group).empty() && deliberate.size() == 1) {
            right[group] = *nearest; // Failures that ended before they could report a shape.
        } else if (nearest && (sameShape(shapeOf(group), shapeOf(*nearest)) ||
                               (sharesNoTile(*nearest) &&
                                (shapeDistance(shapeOf(group), shapeOf(*nearest)) < std::log(2.0) ||
                                 tiles[group].size() * 2 <= tiles[*nearest].size())))) {
            right[group] = *nearest;
        } else {
            deliberate.push_back(group);
        }
    }
}

std::vector<std::size_t> rightShapes(const Sweep& sweep) {
    std::vector<std::size_t> right(sweep.groups.size());
    std::vector<Group> kinds;
    std::vector<std::vector<std::size_t>> families;
    for (std::size_t group = 0; group < sweep.groups.size(); ++group) {
        right[group] = group;
        if (!sweep.groups[group].askedShape.empty())
            continue;
        const Group kind = withoutShape(sweep.groups[group]);
        const auto family = static_cast<std::size_t>(std::ranges::find(kinds, kind) - kinds.begin());
        if (family == kinds.size()) {
            kinds.push_back(kind);
            families.emplace_back();
        }
        families[family].push_back(group);
    }
    std::erase_if(families, [](const auto& family) { return family.size() < 2; });
    if (families.empty())
        return right;

    std::vector<Tiles> tiles(sweep.groups.size());
    for (const auto& row : sweep.rows)
        tiles[row.group].insert(row.at);
    for (const auto& family : families)
        findRightShapes(sweep, family, tiles, right);
    return right;
}

} // namespace

ShapeCheck checkShapes(const Sweep& sweep) {
    const auto right = rightShapes(sweep);
    ShapeCheck check;
    for (std::size_t index = 0; index < sweep.groups.size(); ++index) {
        const std::string& reported = sweep.groups[index].shape;
        Group group = sweep.groups[right[index]];
        if (!group.askedShape.empty())
            group.shape = group.askedShape;
        check.wrong.push_back(!reported.empty() && !sameShape(reported, group.shape));
        const auto found = std::ranges::find(check.groups, group);
        check.groupOf.push_back(static_cast<std::size_t>(found - check.groups.begin()));
        if (found == check.groups.end())
            check.groups.push_back(std::move(group));
    }
    return check;
}

} // namespace plateau
