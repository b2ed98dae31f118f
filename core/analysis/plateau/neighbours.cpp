#include "core/analysis/plateau/neighbours.h"

#include "core/space/steps.h"

#include <algorithm>

namespace plateau {
namespace {

/// An axis with more values than this has no stand-in for each.
constexpr std::size_t mostStandIns = 16;
/// Past so many forbidden values in a row, one pass over the configurations is quicker than going on.
constexpr int longestGap = 64;

} // namespace

Neighbours::Neighbours(const Terrain& terrain, const std::optional<Sawtooth>& sawtooth)
    : terrain_(terrain), sawtooth_(sawtooth), gaps_(terrain) {
    for (const Configuration* one : terrain.ranking())
        if (sawtooth && sawtooth->keeps(terrain, *one))
            toothed_.push_back(one);
}

std::size_t Neighbours::reach() const {
    const bool manyWords = std::ranges::any_of(terrain_.freeAxes(), [&](auto axis) {
        return !terrain_.axis(axis).numeric && terrain_.axis(axis).values.size() > mostStandIns;
    });
    const std::size_t count = terrain_.all().size();
    if (!gaps_.anyForbidden() && !manyWords && terrain_.fitsOneMap() &&
        terrain_.freeAxes() == terrain_.varyingAxes())
        return count;
    return std::max<std::size_t>(manyWords ? 16 : 256, (manyWords ? 1U << 20U : 1U << 26U) / (count + 1));
}

bool Neighbours::isRead(const Configuration& configuration) const {
    return stateOf(&configuration) != CellState::skipped &&
           (!sawtooth_ || sawtooth_->keeps(terrain_, configuration));
}

std::uint32_t Neighbours::next(std::size_t axis, std::uint32_t coordinate, Side side) const {
    const auto& values = terrain_.axis(axis).values;
    while (side == Side::low ? coordinate-- > 0 : ++coordinate < values.size())
        if (!sawtooth_ || sawtooth_->axis != axis || sawtooth_->keeps(values[coordinate]))
            return coordinate;
    return noValue;
}

Neighbour Neighbours::look(const Point& from, std::uint64_t key, std::size_t axis, std::uint32_t to,
                           Side side) const {
    Neighbour found{.axis = axis, .side = side, .beyond = Beyond::forbidden, .coordinate = to};
    const Configuration* there = terrain_.find(
        key - terrain_.term(axis, terrain_.coordinateOf(axis, from[axis])) + terrain_.term(axis, to));
    if (there != nullptr && stateOf(there) != CellState::skipped) {
        found.beyond = Beyond::tried;
        found.configuration = there;
    } else if (there == nullptr) {
        auto gap = gaps_.common();
        if (!gap) {
            Point at = from;
            at[axis] = terrain_.axis(axis).indices[to];
            gap = gaps_.at(at);
        }
        found.beyond = gap == Gap::hole      ? Beyond::hole
                       : gap == Gap::unknown ? Beyond::unknown
                                             : Beyond::forbidden;
    }
    return found;
}

Neighbour Neighbours::onLine(const Point& from, std::uint64_t key, std::size_t axis, Side side) const {
    const std::uint32_t first = next(axis, terrain_.coordinateOf(axis, from[axis]), side);
    Neighbour nothing{axis, side, first == noValue ? Beyond::end : Beyond::forbidden, first};
    std::uint32_t to = first;
    for (int gap = 0; to != noValue && gap < longestGap; ++gap, to = next(axis, to, side)) {
        const Neighbour found = look(from, key, axis, to, side);
        if (found.beyond == Beyond::unknown && gaps_.passesUnknown())
            nothing = nothing.beyond == Beyond::unknown ? nothing : found;
        else if (found.beyond != Beyond::forbidden)
            return found;
    }
    return nothing;
}

void Neighbours::seek(const Point& from, Neighbour& step, std::uint32_t low, std::uint32_t high) {
    if (step.beyond != Beyond::forbidden)
        return;
    if (terrain_.sweep().isSearched())
        return seekAllowed(from, step, low, high);
    if (!nearest_) {
        Configurations read = terrain_.all();
        std::erase_if(read, [&](const Configuration* one) { return !isRead(*one); });
        nearest_.emplace(terrain_, std::move(read));
    }
    if (lookedFrom_ != from)
        nearest_->lookFrom(lookedFrom_ = from);
    const Configuration* found = nearest_->within(step.axis, low, high);
    if (found == nullptr)
        return;
    const auto moved = std::ranges::count_if(terrain_.freeAxes(), [&](auto axis) {
        return axis != step.axis && terrain_.pointOf(*found)[axis] != from[axis];
    });
    // A nearer one may be allowed and not have been tried.
    if (gaps_.mayBeUnknown() && moved > 1) {
        step.beyond = Beyond::unknown;
        return;
    }
    step = {step.axis, step.side, Beyond::tried, terrain_.coordinate(*found, step.axis), found, moved > 0};
}

void Neighbours::seekAllowed(const Point& from, Neighbour& step, std::uint32_t low,
                             std::uint32_t high) const {
    if (gaps_.space() == nullptr || std::ranges::count(from, noValue) > 0)
        return;
    // Every value of a searched axis has a coordinate, so those are its ranks.
    for (const Point& at : nearestAllowed(*gaps_.space(), from, step.axis, low, high)) {
        const Configuration* found = terrain_.find(at);
        if (found == nullptr || terrain_.pointOf(*found) != at) {
            step.beyond = step.beyond == Beyond::tried ? Beyond::tried : Beyond::unknown;
        } else if (!step.measured() || (found->status == Status::ok &&
                                        terrain_.cost(*found) < terrain_.cost(*step.configuration))) {
            Point alone = from;
            alone[step.axis] = at[step.axis];
            step = {step.axis, step.side,  Beyond::tried, terrain_.coordinate(*found, step.axis),
                    found,     alone != at};
        }
    }
}

void Neighbours::addSteps(const Point& from, std::size_t axis, std::vector<Neighbour>& steps) {
    const GridAxis& along = terrain_.axis(axis);
    const auto last = static_cast<std::uint32_t>(along.values.size() - 1);
    const std::uint32_t own = terrain_.coordinateOf(axis, from[axis]);
    const bool free = std::ranges::count(terrain_.freeAxes(), axis) > 0;
    const std::uint64_t key = terrain_.key(from);
    if (along.numeric) {
        for (const Side side : bothSides) {
            const std::uint32_t to = next(axis, own, side);
            Neighbour& step = steps.emplace_back(
                free ? onLine(from, key, axis, side)
                     : Neighbour{axis, side, to == noValue ? Beyond::end : Beyond::forbidden, to});
            seek(from, step, side == Side::low ? 0 : to, side == Side::low ? to : last);
        }
        return;
    }
    const std::size_t before = steps.size();
    for (std::uint32_t to = 0; to <= last; ++to) {
        Neighbour step = free ? look(from, key, axis, to, Side::other)
                              : Neighbour{axis, Side::other, Beyond::forbidden, to};
        if (to == own || (last >= mostStandIns && step.beyond == Beyond::forbidden))
            continue;
        seek(from, step, to, to);
        steps.push_back(step);
    }
    if (steps.size() == before && !terrain_.sweep().isSearched())
        seek(from, steps.emplace_back(Neighbour{axis, Side::other, Beyond::forbidden, own == 0 ? 1U : 0U}), 0,
             last);
}

const std::vector<Neighbour>& Neighbours::allSteps(const Configuration& from) {
    const auto [entry, added] = steps_.try_emplace(&from);
    if (added)
        for (const auto axis : terrain_.varyingAxes())
            addSteps(terrain_.pointOf(from), axis, entry->second);
    return entry->second;
}

Neighbour Neighbours::step(const Configuration& from, std::size_t axis, Side side) {
    if (std::ranges::count(terrain_.freeAxes(), axis) > 0)
        if (const Neighbour found = onLine(from, axis, side); found.beyond != Beyond::forbidden)
            return found;
    return *std::ranges::find_if(allSteps(from),
                                 [&](const Neighbour& one) { return one.axis == axis && one.side == side; });
}

std::vector<Neighbour> Neighbours::along(const Configuration& from, std::size_t axis) {
    if (terrain_.axis(axis).numeric)
        return {step(from, axis, Side::low), step(from, axis, Side::high)};
    std::vector<Neighbour> steps;
    if (!gaps_.anyForbidden() && terrain_.freeAxes() == terrain_.varyingAxes())
        addSteps(terrain_.pointOf(from), axis, steps);
    else
        std::ranges::copy_if(allSteps(from), std::back_inserter(steps),
                             [&](const Neighbour& one) { return one.axis == axis; });
    return steps;
}

std::vector<Neighbour> Neighbours::around(const Point& from) {
    std::vector<Neighbour> steps;
    for (const auto axis : terrain_.freeAxes())
        addSteps(from, axis, steps);
    return steps;
}

std::vector<Neighbour> Neighbours::line(const Point& through, std::size_t axis) {
    const GridAxis& along = terrain_.axis(axis);
    const std::uint32_t own = terrain_.coordinateOf(axis, through[axis]);
    const std::uint64_t key = terrain_.key(through);
    std::vector<Neighbour> steps;
    steps.reserve(along.values.size());
    for (std::uint32_t to = 0; to < along.values.size(); ++to) {
        const Side side = !along.numeric ? Side::other : to < own ? Side::low : Side::high;
        Neighbour& step = steps.emplace_back(look(through, key, axis, to, side));
        if (to != own && along.values.size() <= mostStandIns)
            seek(through, step, to, to);
    }
    return steps;
}

} // namespace plateau
