#include "core/analysis/data/shape_check.h"

#include "core/analysis/data/axis_roles.h"
#include "core/model/shape.h"
#include "core/support/hash.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// A stored group among others that differ from it only in shape.
struct Sibling {
    std::size_t group = 0;
    std::vector<double> sizes;
    /// Sorted hashes of its configurations.
    std::vector<std::uint64_t> tiles;
    /// For some of its rows, the values that could be tile sizes.
    std::vector<std::vector<double>> tileSizes;
    /// How many configurations either ran this shape or ran it rounded to their tile.
    std::size_t explains = 0;
};

/// How far apart two shapes are, as the largest ratio of their sizes.
double shapeRatio(const Sibling& a, const Sibling& b) {
    if (a.sizes.empty() || a.sizes.size() != b.sizes.size())
        return HUGE_VAL;
    double ratio = 1;
    for (std::size_t i = 0; i < a.sizes.size(); ++i)
        ratio = std::max(ratio,
                         std::max(a.sizes[i], b.sizes[i]) / std::max(std::min(a.sizes[i], b.sizes[i]), 0.5));
    return ratio;
}

/// A tile that ran a shape properly cannot also have run a rounded version of it.
bool sharesTile(const Sibling& a, const Sibling& b) {
    return std::ranges::any_of(a.tiles, [&](auto tile) { return std::ranges::binary_search(b.tiles, tile); });
}

/// Whether every size of `rounded` is that of `right`, or that rounded up or down to one of the row's tiles.
bool isRounding(const Sibling& rounded, const Sibling& right) {
    if (rounded.sizes.empty() || rounded.sizes.size() != right.sizes.size() || sharesTile(rounded, right))
        return false;
    for (const auto& tiles : rounded.tileSizes) {
        for (std::size_t i = 0; i < right.sizes.size(); ++i) {
            const auto rounds = [&](double tile) {
                return std::abs(rounded.sizes[i] - right.sizes[i]) < tile &&
                       std::fmod(rounded.sizes[i], tile) == 0;
            };
            if (rounded.sizes[i] != right.sizes[i] && std::ranges::none_of(tiles, rounds))
                return false;
        }
    }
    return true;
}

/// A script may also round in ways of its own, which shows in a few odd shapes beside a common one.
bool isStray(const Sibling& odd, const Sibling& right) {
    const auto leavesRemainder = [&](const std::vector<double>& tiles) {
        for (const double size : right.sizes)
            if (std::ranges::any_of(tiles, [&](double tile) { return std::fmod(size, tile) != 0; }))
                return true;
        return right.sizes.empty();
    };
    return odd.tiles.size() * 2 <= right.tiles.size() && !sharesTile(odd, right) &&
           (shapeRatio(odd, right) < 2 || std::ranges::all_of(odd.tileSizes, leavesRemainder));
}

/// Finds the sibling whose shape each of them ought to have had.
void findRightShapes(const Sweep& sweep, std::vector<Sibling*> family, std::vector<std::size_t>& right) {
    const auto shapeOf = [&](const Sibling* sibling) -> const std::string& {
        return sweep.groups[sibling->group].shape;
    };
    // Thousands of shapes that one tile all ran are deliberate, and not worth comparing pair by pair.
    const auto ranFirstTile = [&](const Sibling* sibling) {
        return std::ranges::binary_search(sibling->tiles, family.front()->tiles.front());
    };
    if (family.size() > 256 && !family.front()->tiles.empty() && std::ranges::all_of(family, ranFirstTile))
        return;
    for (Sibling* sibling : family)
        for (const Sibling* other : family)
            sibling->explains += other == sibling || isRounding(*other, *sibling) ? other->tiles.size() : 0;
    // Rounding to a tile mostly shrinks a shape, so of two that are equally likely the larger is right.
    const auto standing = [&](const Sibling* sibling) {
        return std::tuple<bool, std::size_t, std::size_t, const std::vector<double>&, const std::string&>(
            !shapeOf(sibling).empty(), sibling->explains, sibling->tiles.size(), sibling->sizes,
            shapeOf(sibling));
    };
    std::ranges::sort(family, [&](auto* a, auto* b) { return standing(a) > standing(b); });

    // With nothing but tile sizes for axes, a shape that only some tiles report was decided by the tile. A
    // file may also list other tiles for each of several shapes, so there the shapes must be close as well.
    const bool onlyTiles = std::ranges::all_of(
        sweep.axes, [](const Axis& axis) { return axis.values.size() < 2 || tileDimension(axis.name); });
    const auto followsTile = [&](const Sibling& odd, const Sibling& common) {
        return onlyTiles && !sharesTile(odd, common) && (sweep.planned || shapeRatio(odd, common) < 1.1);
    };
    std::vector<const Sibling*> deliberate;
    for (const Sibling* sibling : family) {
        const auto nearest = std::ranges::min_element(
            deliberate, {}, [&](auto* other) { return shapeRatio(*sibling, *other); });
        // Failures can end before they report a shape.
        const bool belongs =
            nearest != deliberate.end() &&
            (shapeOf(sibling).empty()
                 ? deliberate.size() == 1
                 : sameShape(shapeOf(sibling), shapeOf(*nearest)) || isRounding(*sibling, **nearest) ||
                       isStray(*sibling, **nearest) || followsTile(*sibling, **nearest));
        if (belongs)
            right[sibling->group] = (*nearest)->group;
        else
            deliberate.push_back(sibling);
    }
}

std::vector<Sibling> describeSiblings(const Sweep& sweep) {
    std::vector<std::size_t> tileAxes;
    const bool anyNamed =
        std::ranges::any_of(sweep.axes, [](auto& axis) { return tileDimension(axis.name).has_value(); });
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
        if (!anyNamed || tileDimension(sweep.axes[axis].name))
            tileAxes.push_back(axis);

    constexpr std::size_t rowsLookedAt = 64;
    std::vector<Sibling> siblings(sweep.groups.size());
    for (const Row& row : sweep.rows) {
        Sibling& sibling = siblings[row.group];
        sibling.tiles.push_back(
            hash64({reinterpret_cast<const char*>(row.at.data()), row.at.size() * sizeof(row.at[0])}));
        if (sibling.tileSizes.size() == rowsLookedAt)
            continue;
        auto& sizes = sibling.tileSizes.emplace_back();
        for (const auto axis : tileAxes)
            if (row.at[axis] != noValue && sweep.axes[axis].values[row.at[axis]].number() > 1)
                sizes.push_back(sweep.axes[axis].values[row.at[axis]].number());
    }
    for (std::size_t group = 0; group < siblings.size(); ++group) {
        Sibling& sibling = siblings[group];
        sibling.group = group;
        std::ranges::sort(sibling.tiles);
        sibling.tiles.erase(std::unique(sibling.tiles.begin(), sibling.tiles.end()), sibling.tiles.end());
        for (const auto& dimension : parseShape(sweep.groups[group].shape))
            sibling.sizes.push_back(dimension.size);
    }
    return siblings;
}

std::vector<std::size_t> rightShapes(const Sweep& sweep) {
    std::vector<std::size_t> right(sweep.groups.size());
    std::vector<Group> kinds;
    GroupFinder finder;
    std::map<std::size_t, std::vector<std::size_t>> families;
    for (std::size_t group = 0; group < sweep.groups.size(); ++group) {
        right[group] = group;
        if (sweep.groups[group].askedShape.empty())
            families[finder.place(withoutShape(sweep.groups[group]), kinds)].push_back(group);
    }
    std::erase_if(families, [](const auto& family) { return family.second.size() < 2; });
    if (families.empty())
        return right;

    auto siblings = describeSiblings(sweep);
    for (const auto& [kind, groups] : families) {
        std::vector<Sibling*> family;
        for (const auto group : groups)
            family.push_back(&siblings[group]);
        findRightShapes(sweep, std::move(family), right);
    }
    return right;
}

} // namespace

std::size_t GroupFinder::place(Group group, std::vector<Group>& groups) {
    std::string key = group.kernel + group.shape + group.device + group.build;
    for (const auto& entry : group.other)
        key += entry.second;
    auto& similar = places_[key];
    const auto found = std::ranges::find_if(similar, [&](auto index) { return groups[index] == group; });
    if (found != similar.end())
        return *found;
    groups.push_back(std::move(group));
    return similar.emplace_back(groups.size() - 1);
}

Group withoutShape(Group group) {
    group.shape.clear();
    group.askedShape.clear();
    group.dimensions.clear();
    group.flops.reset();
    group.bytes.reset();
    return group;
}

ShapeCheck checkShapes(const Sweep& sweep) {
    const auto right = rightShapes(sweep);
    ShapeCheck check;
    GroupFinder finder;
    for (std::size_t index = 0; index < sweep.groups.size(); ++index) {
        const std::string& reported = sweep.groups[index].shape;
        Group group = sweep.groups[right[index]];
        if (!group.askedShape.empty())
            group.shape = group.askedShape;
        check.wrong.push_back(!reported.empty() && !sameShape(reported, group.shape));
        check.groupOf.push_back(finder.place(std::move(group), check.groups));
    }
    return check;
}

} // namespace plateau
