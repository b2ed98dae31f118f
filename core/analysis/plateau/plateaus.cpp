#include "core/analysis/plateau/plateaus.h"

#include <algorithm>
#include <map>

namespace plateau {
namespace {

/// Grows connected sets by adding configurations in order of loss. Members are numbered in that order.
class Flood {
public:
    Flood(Neighbours& neighbours, const Reading& reading)
        : neighbours_(neighbours), terrain_(neighbours.terrain()), reading_(reading),
          ranking_(std::span(neighbours.ranking()).subspan(reading.spikes.size())),
          members_(terrain_.source().configurations.size(), noValue) {
        for (const auto axis : terrain_.freeAxes())
            if (terrain_.axis(axis).numeric)
                numeric_.push_back(axis);
            else
                words_.emplace_back(axis, KeyIndex(ranking_.size()));
    }

    /// The loss of the fastest that is still out.
    std::optional<double> nextLoss() const {
        return count() == ranking_.size() ? std::nullopt : std::optional(reading_.loss(*ranking_[count()]));
    }

    void riseTo(double loss) {
        const std::uint32_t first = count();
        while (nextLoss() && *nextLoss() <= loss + roundingSlack) {
            members_[terrain_.indexOf(*ranking_[count()])] = count();
            parents_.push_back(count());
            sizes_.push_back(1);
        }
        if (first == 0 && count() > ranking_.size() / 16)
            joinAll();
        else
            for (std::uint32_t member = first; member < count(); ++member) {
                joinNeighbours(member, false);
                joinRidges(member, false);
            }
        for (std::uint32_t member = first; member < count() && neighbours_.gaps().anyForbidden(); ++member)
            joinStandIns(member);
    }

    std::size_t largest() { return count() == 0 ? 0 : sizes_[root(largest_)]; }

    /// The sets of plateau size, ordered by their fastest members, each fastest first.
    std::vector<Configurations> sets() {
        std::vector<Configurations> result;
        std::vector<std::uint32_t> places(count(), noValue);
        for (std::uint32_t member = 0; member < count(); ++member) {
            if (sizes_[root(member)] < leastPlateau)
                continue;
            std::uint32_t& place = places[root(member)];
            if (place == noValue) {
                place = static_cast<std::uint32_t>(result.size());
                result.emplace_back();
            }
            result[place].push_back(ranking_[member]);
        }
        return result;
    }

private:
    std::uint32_t count() const { return static_cast<std::uint32_t>(parents_.size()); }

    std::uint32_t root(std::uint32_t member) {
        while (parents_[member] != member)
            member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    void join(std::uint32_t member, const Configuration* other) {
        if (other != nullptr && members_[terrain_.indexOf(*other)] != noValue)
            unite(root(member), root(members_[terrain_.indexOf(*other)]));
    }

    void unite(std::uint32_t from, std::uint32_t to) {
        if (from == to)
            return;
        if (sizes_[from] > sizes_[to])
            std::swap(from, to);
        parents_[from] = to;
        sizes_[to] += sizes_[from];
        if (sizes_[to] > sizes_[root(largest_)])
            largest_ = to;
    }

    /// For many members at once. They go in the order of their values, which keeps neighbours in the cache.
    void joinAll() {
        for (const auto member : members_)
            if (member != noValue)
                joinNeighbours(member, true);
        // Ridges are many. A set of most members is reached from the others; else each is found from one end.
        const bool oneWay = largest() < count() / 2;
        for (const auto member : members_)
            if (member != noValue && (oneWay || root(member) != root(largest_)))
                joinRidges(member, oneWay);
    }

    void joinNeighbours(std::uint32_t member, bool oneWay) {
        const Configuration& own = *ranking_[member];
        for (const auto axis : numeric_)
            for (const Side side : std::span(bothSides).subspan(oneWay ? 1 : 0))
                join(member, neighbours_.onLine(own, axis, side).configuration);
        for (auto& [axis, firsts] : words_)
            join(member,
                 ranking_[firsts.add(terrain_.key(own) - terrain_.term(axis, terrain_.coordinate(own, axis)),
                                     member)]);
    }

    void joinRidges(std::uint32_t member, bool oneWay) {
        const Configuration& own = *ranking_[member];
        for (auto& side : moves_)
            side.clear();
        for (const auto axis : numeric_) {
            const std::uint32_t from = terrain_.coordinate(own, axis);
            for (const Side side : bothSides)
                if (const std::uint32_t to = neighbours_.next(axis, from, side); to != noValue)
                    moves_.at(static_cast<std::size_t>(side))
                        .emplace_back(axis, terrain_.term(axis, to) - terrain_.term(axis, from));
        }
        for (const auto& [down, less] : moves_[0])
            for (const auto& [up, more] : moves_[1])
                if (up > down || (up < down && !oneWay))
                    join(member, terrain_.find(terrain_.key(own) + less + more));
    }

    /// A stand-in joins one way only, so one that is still out is kept in mind.
    void joinStandIns(std::uint32_t member) {
        for (auto [one, end] = waiting_.equal_range(ranking_[member]); one != end; ++one)
            join(one->second, ranking_[member]);
        if (member >= neighbours_.reach())
            return;
        for (const auto axis : terrain_.freeAxes()) {
            for (const Neighbour& step : neighbours_.along(*ranking_[member], axis)) {
                if (!step.measured())
                    continue;
                join(member, step.configuration);
                if (step.standsIn && members_[terrain_.indexOf(*step.configuration)] == noValue)
                    waiting_.emplace(step.configuration, member);
            }
        }
    }

    Neighbours& neighbours_;
    const Terrain& terrain_;
    const Reading& reading_;
    std::span<const Configuration* const> ranking_;
    std::vector<std::size_t> numeric_;
    /// For each axis of words, the first member with each key over the other axes.
    std::vector<std::pair<std::size_t, KeyIndex>> words_;
    /// By configuration; `noValue` for one that is out.
    std::vector<std::uint32_t> members_;
    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> sizes_;
    /// By side, the axis and what a step along it adds to the key of the member at hand.
    std::array<std::vector<std::pair<std::size_t, std::uint64_t>>, 2> moves_;
    /// A member of the largest set.
    std::uint32_t largest_ = 0;
    std::multimap<const Configuration*, std::uint32_t> waiting_;
};

} // namespace

void findPlateaus(Neighbours& neighbours, Reading& reading) {
    Flood flood(neighbours, reading);
    flood.riseTo(reading.level + reading.margin);
    reading.plateaus = flood.sets();
    std::erase_if(reading.plateaus, [&](const Configurations& set) {
        return reading.loss(*set.front()) > reading.level + roundingSlack;
    });
    if (!reading.plateaus.empty())
        reading.verdict = Verdict::plateau;
}

void findNarrowPlateau(Neighbours& neighbours, Reading& reading) {
    Flood flood(neighbours, reading);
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
    std::erase_if(reading.plateaus, [&](const Configurations& set) {
        return std::ranges::none_of(
            cores, [&](const auto& core) { return std::ranges::count(set, core.front()) > 0; });
    });
    reading.level = level;
    reading.verdict = Verdict::narrow;
}

} // namespace plateau
