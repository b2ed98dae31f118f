#include "core/run/shards.h"

#include "core/model/shape.h"
#include "core/support/hash.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// One could fail, and leave nothing to compare the cards by.
constexpr std::size_t sentinelsPerShape = 2;

std::vector<Duty> repeatDuties(const Plan& plan, const RunRequest& request) {
    const Spec& spec = plan.spec();
    std::set<std::vector<std::uint32_t>> places;
    for (const auto& values : request.again)
        places.insert(placeOf(spec, values));
    const bool everyShape = request.againShape.empty() || spec.shapes.size() == 1;
    std::vector<Duty> duties;
    for (const PlannedCell& cell : plan.cells()) {
        const bool wanted =
            places.contains(cell.at) &&
            (everyShape || sameShape(formatShape(spec.shapes[cell.shape]), request.againShape));
        duties.push_back(wanted ? Duty::afresh : Duty::none);
    }
    return duties;
}

} // namespace

std::vector<Duty> dutiesOf(const Plan& plan, const RunRequest& request) {
    if (!request.again.empty())
        return repeatDuties(plan, request);
    const auto& cells = plan.cells();
    const Shard& shard = request.shard;
    std::vector<Duty> duties(cells.size(), shard.count > 1 ? Duty::none : Duty::complete);
    if (shard.count <= 1)
        return duties;

    // Dealt like cards: shape by shape, the cells that run first, in an order that every machine agrees on.
    std::vector<std::tuple<std::size_t, bool, std::uint64_t, std::size_t>> deck;
    std::vector<std::vector<std::pair<double, std::size_t>>> central(plan.spec().shapes.size());
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const PlannedCell& cell = cells[index];
        deck.emplace_back(cell.shape, !cell.skipped.empty(), hash64(std::to_string(index)), index);
        if (cell.skipped.empty())
            central[cell.shape].emplace_back(remoteness(plan.spec(), cell), index);
    }
    std::ranges::sort(deck);
    for (auto turn = static_cast<std::size_t>(shard.index - 1); turn < deck.size();
         turn += static_cast<std::size_t>(shard.count))
        duties[std::get<3>(deck[turn])] = Duty::complete;
    for (auto& candidates : central) {
        std::ranges::sort(candidates);
        for (std::size_t i = 0; i < std::min(candidates.size(), sentinelsPerShape); ++i)
            duties[candidates[i].second] = request.basis ? Duty::afresh : Duty::complete;
    }
    return duties;
}

} // namespace plateau
