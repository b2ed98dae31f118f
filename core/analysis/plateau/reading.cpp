#include "core/analysis/plateau/reading.h"

#include "core/analysis/plateau/edges.h"
#include "core/analysis/plateau/spikes.h"

#include <algorithm>
#include <numeric>

namespace plateau {
namespace {

constexpr std::size_t leastPlateau = 3;

double noiseOf(const Terrain& terrain) {
    const auto& ranking = terrain.ranking();
    const std::size_t count = std::min(ranking.size(), std::max<std::size_t>(ranking.size() / 10, 5));
    std::vector<double> spreads;
    for (const auto cell : std::span(ranking).first(count))
        if (const auto spread = terrain.grid().summary(cell).relativeSpread())
            spreads.push_back(*spread);
    return spreads.empty() ? 0 : median(spreads);
}

/// How far the machine's speed moved while the group was measured, or differed between its cards.
double driftOf(const Grid& grid) {
    const auto found = grid.sweep().drift.find(grid.group().askedShape);
    double lag = 0;
    for (const SlowCard& card : grid.table().slowCards())
        lag = std::max(lag, card.lag);
    return lag + (found == grid.sweep().drift.end() ? 0 : found->second);
}

/// Grows connected sets by adding cells in order of loss.
class Flood {
public:
    Flood(const Terrain& terrain, const Reading& reading)
        : terrain_(terrain), reading_(reading), parents_(terrain.grid().size()), sizes_(parents_.size()),
          next_(reading.spikes.size()) {
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    /// The loss of the fastest cell that is still out.
    std::optional<double> nextLoss() const {
        if (next_ == terrain_.ranking().size())
            return std::nullopt;
        return reading_.loss(terrain_.grid(), terrain_.ranking()[next_]);
    }

    void riseTo(double loss) {
        while (nextLoss() && *nextLoss() <= loss + roundingSlack) {
            const std::size_t cell = terrain_.ranking()[next_++];
            sizes_[cell] = 1;
            for (const auto other : terrain_.links(cell)) {
                const auto from = root(cell);
                const auto to = root(other);
                if (sizes_[other] > 0 && from != to) {
                    parents_[from] = to;
                    sizes_[to] += sizes_[from];
                    largest_ = std::max(largest_, sizes_[to]);
                }
            }
        }
    }

    std::size_t largest() const { return largest_; }

    /// The sets of plateau size, ordered by their fastest cells, each fastest first.
    std::vector<std::vector<std::size_t>> sets() {
        std::vector<std::vector<std::size_t>> result;
        std::map<std::size_t, std::size_t> places;
        for (auto rank = reading_.spikes.size(); rank < next_; ++rank) {
            const std::size_t cell = terrain_.ranking()[rank];
            if (sizes_[root(cell)] < leastPlateau)
                continue;
            const auto [place, added] = places.try_emplace(root(cell), result.size());
            if (added)
                result.emplace_back();
            result[place->second].push_back(cell);
        }
        return result;
    }

private:
    std::size_t root(std::size_t cell) {
        while (parents_[cell] != cell)
            cell = parents_[cell] = parents_[parents_[cell]];
        return cell;
    }

    const Terrain& terrain_;
    const Reading& reading_;
    std::vector<std::size_t> parents_;
    std::vector<std::size_t> sizes_;
    std::size_t next_;
    std::size_t largest_ = 0;
};

void findPlateaus(const Terrain& terrain, Reading& reading) {
    Flood flood(terrain, reading);
    flood.riseTo(reading.level + reading.margin);
    reading.plateaus = flood.sets();
    std::erase_if(reading.plateaus, [&](const auto& cells) {
        return reading.loss(terrain.grid(), cells.front()) > reading.level + roundingSlack;
    });
    if (!reading.plateaus.empty())
        reading.verdict = Verdict::plateau;
}

void findNarrowPlateau(const Terrain& terrain, Reading& reading) {
    Flood flood(terrain, reading);
    double level = reading.level;
    while (flood.largest() < leastPlateau) {
        const auto next = flood.nextLoss();
        if (!next || *next > cliffLoss + roundingSlack)
            return;
        level = *next;
        flood.riseTo(level);
    }
    const auto cores = flood.sets();
    flood.riseTo(level + reading.margin);
    reading.plateaus = flood.sets();
    std::erase_if(reading.plateaus, [&](const auto& cells) {
        return std::ranges::none_of(
            cores, [&](const auto& core) { return std::ranges::count(cells, core.front()) > 0; });
    });
    reading.level = level;
    reading.verdict = Verdict::narrow;
}

void assignRoles(const Terrain& terrain, Reading& reading) {
    const auto isFirm = [&](std::size_t cell) {
        return reading.loss(terrain.grid(), cell) <= reading.level + roundingSlack;
    };
    for (const auto cell : terrain.ranking())
        if (isFirm(cell))
            reading.roles[cell] = Role::stray;
    for (const auto& spike : reading.spikes)
        reading.roles[spike.cell] = Role::spike;
    for (auto& plateau : reading.plateaus) {
        std::ranges::sort(plateau);
        for (const auto cell : plateau)
            reading.roles[cell] = isFirm(cell) ? Role::firm : Role::borderline;
    }
}

bool isFlat(const Terrain& terrain, const Reading& reading) {
    const auto& ranking = terrain.ranking();
    return ranking.size() >= leastPlateau && terrain.grid().count(CellState::failed) == 0 &&
           reading.spikes.empty() && (reading.noise <= reading.tolerance || driftOf(terrain.grid()) > 0) &&
           reading.loss(terrain.grid(), ranking.back()) <= reading.level + roundingSlack;
}

double worstLossAround(const Terrain& terrain, const Reading& reading, std::size_t cell) {
    const Grid& grid = terrain.grid();
    double worst = reading.loss(grid, cell);
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
        if (!grid.axes()[axis].numeric || grid.axes()[axis].values.size() < 2)
            continue;
        for (const Side side : bothSides) {
            const auto next = terrain.neighbour(cell, axis, side);
            const bool measured = next && terrain.state(*next) == CellState::measured;
            worst = std::max(worst, measured ? reading.loss(grid, *next) : cliffLoss);
        }
    }
    return std::min(worst, cliffLoss);
}

std::optional<std::size_t> steadiestCell(const Terrain& terrain, const Reading& reading) {
    std::optional<std::size_t> pick;
    double least = 0;
    for (const auto cell : terrain.ranking()) {
        // A borderline cell comes last, and serves only where every firm one has failed once.
        if ((pick && reading.roles[cell] != Role::firm) || terrain.grid()[cell].configuration->failedOnce() ||
            !std::ranges::binary_search(reading.plateaus.front(), cell))
            continue;
        const double worst = worstLossAround(terrain, reading, cell);
        if (!pick || worst < least - roundingSlack) {
            pick = cell;
            least = worst;
        }
    }
    return pick;
}

} // namespace

std::vector<std::size_t> Reading::cellsWith(Role role) const {
    std::vector<std::size_t> cells;
    for (std::size_t cell = 0; cell < roles.size(); ++cell)
        if (roles[cell] == role)
            cells.push_back(cell);
    return cells;
}

bool ties(const Summary& one, const Summary& other) {
    return one.spread && other.spread &&
           std::abs(one.median - other.median) <= std::max(*one.spread, *other.spread);
}

bool Reading::tiesWithFastest(const Grid& grid, std::size_t cell) const {
    return ties(grid.summary(cell), grid.summary(*yardstick));
}

bool Reading::isNoisy(const Grid& grid, std::size_t cell) const {
    return grid.summary(cell).relativeSpread().value_or(0) > std::max(0.02, 3 * noise);
}

Reading readGrid(const Grid& grid, double tolerance) {
    Reading reading{.tolerance = tolerance, .sawtooth = findSawtooth(grid, tolerance)};
    const Terrain terrain(grid, reading.sawtooth);
    reading.noise = noiseOf(terrain) + driftOf(grid);
    reading.level = std::max(tolerance, reading.noise);
    reading.margin = std::min(std::max(reading.noise, leastMargin), tolerance / 2);
    reading.roles.assign(grid.size(), Role::outside);
    for (std::size_t cell = 0; reading.sawtooth && cell < grid.size(); ++cell)
        if (!reading.sawtooth->keeps(grid, cell))
            reading.roles[cell] = Role::unread;
    for (const auto cell : terrain.holes())
        reading.roles[cell] = Role::hole;

    const auto& ranking = terrain.ranking();
    if (ranking.empty())
        return reading;
    reading.best = ranking.front();
    findSpikes(terrain, reading);
    findPlateaus(terrain, reading);
    if (isFlat(terrain, reading))
        reading.verdict = Verdict::flat;
    else if (reading.plateaus.empty())
        findNarrowPlateau(terrain, reading);
    assignRoles(terrain, reading);
    if (!reading.plateaus.empty())
        reading.pick = steadiestCell(terrain, reading);
    reading.edges = findEdges(terrain, reading);
    return reading;
}

} // namespace plateau
