#include "core/compare/comparison.h"

#include <cmath>

namespace plateau {

void Tally::add(const ComparedCell& cell) {
    ++counts.at(static_cast<std::size_t>(cell.change));
    if (!cell.judgement)
        return;
    ++paired;
    logSum += std::log(cell.judgement->ratio);
    sameCode += cell.judgement->ground == Ground::sameCode ? 1 : 0;
}

std::optional<double> Tally::ratio() const {
    return paired == 0 ? std::nullopt : std::optional(std::exp(logSum / static_cast<double>(paired)));
}

PlateauMove plateauMove(const GroupComparison& group) {
    PlateauMove move;
    for (const ComparedCell& cell : group.cells) {
        const auto role = [&](std::size_t side) {
            return cell.measured(side) ? group.reading(side).role(*cell.configurations.at(side))
                                       : Role::outside;
        };
        const bool before = isOnPlateau(role(0));
        const bool after = isOnPlateau(role(1));
        if (before || after)
            (before == after ? move.kept : after ? move.gained : move.lost).push_back(&cell);
        move.firm = move.firm || (before != after && role(after ? 1 : 0) == Role::firm);
    }
    return move;
}

Gate applyGate(const Comparison& comparison, bool plateauOnly) {
    Gate gate{.plateauOnly = plateauOnly, .incomplete = comparison.incomplete};
    for (const GroupComparison& group : comparison.groups) {
        for (const ComparedCell& cell : group.cells) {
            if (plateauOnly && !group.onFirstPlateau(cell))
                continue;
            gate.tally.add(cell);
            if (cell.change == Change::unclear && (cell.judgement->ratio > Gate::suspectRatio ||
                                                   cell.judgement->ground == Ground::maybeEmptied))
                ++gate.suspect;
        }
    }
    if (gate.tally[Change::slower] + gate.tally[Change::newlyFails] > 0)
        gate.outcome = GateOutcome::failed;
    else if (!gate.incomplete && gate.tally[Change::onlyFirst] + gate.suspect == 0 &&
             gate.tally[Change::faster] + gate.tally[Change::same] > 0)
        gate.outcome = GateOutcome::passed;
    return gate;
}

} // namespace plateau
