#include "tests/core/analysis/brute_force.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace plateau::test {
namespace {

class BruteForce {
public:
    explicit BruteForce(const Reading& reading)
        : reading_(reading), terrain_(*reading.terrain), axes_(terrain_.freeAxes()) {
        for (const Configuration* one : terrain_.all()) {
            places_.emplace_back();
            for (const auto axis : axes_)
                places_.back().push_back(static_cast<int>(terrain_.coordinate(*one, axis)));
        }
    }

    /// By the nth free axis and the side, or for words the coordinate. One without a neighbour is left out.
    using Steps = std::map<std::pair<std::size_t, int>, const Configuration*>;

    const Steps& stepsFrom(const Configuration* from) {
        const auto [entry, added] = steps_.try_emplace(from);
        std::map<Steps::key_type, std::tuple<int, int, double>> least;
        const auto& own = places_[terrain_.indexOf(*from)];
        for (std::size_t other = 0; added && other < places_.size(); ++other) {
            const auto& place = places_[other];
            std::tuple distance(0, 0, costOf(terrain_.all()[other]));
            for (std::size_t nth = 0; nth < axes_.size(); ++nth) {
                std::get<0>(distance) += place[nth] != own[nth] ? 1 : 0;
                std::get<1>(distance) += std::min(std::abs(place[nth] - own[nth]), isNumeric(nth) ? 1000 : 1);
            }
            for (std::size_t nth = 0; nth < axes_.size(); ++nth) {
                const Steps::key_type key(nth, !isNumeric(nth) ? place[nth] : place[nth] < own[nth] ? 0 : 1);
                if (place[nth] != own[nth] && distance <= least.try_emplace(key, distance).first->second) {
                    least[key] = distance;
                    entry->second[key] = terrain_.all()[other];
                }
            }
        }
        return entry->second;
    }

    /// The connected sets within a loss that have a member within the level, as sets.
    std::set<std::set<const Configuration*>> plateaus() {
        Configurations members;
        for (const Configuration* one : std::span(terrain_.ranking()).subspan(reading_.spikes.size()))
            if (reading_.loss(*one) <= reading_.level + reading_.margin + roundingSlack)
                members.push_back(one);
        std::map<const Configuration*, std::set<const Configuration*>> links;
        for (const Configuration* one : members) {
            for (const auto& step : stepsFrom(one)) {
                links[one].insert(step.second);
                links[step.second].insert(one);
            }
            std::ranges::copy_if(members, std::inserter(links[one], links[one].end()),
                                 [&](const Configuration* other) { return onRidge(one, other); });
        }
        std::set<const Configuration*> left(members.begin(), members.end());
        std::set<std::set<const Configuration*>> found;
        for (const Configuration* seed : members) {
            Configurations set(left.erase(seed), seed);
            for (std::size_t next = 0; next < set.size(); ++next)
                std::ranges::copy_if(links[set[next]], std::back_inserter(set),
                                     [&](const Configuration* other) { return left.erase(other) > 0; });
            if (set.size() >= leastPlateau && reading_.loss(*seed) <= reading_.level + roundingSlack)
                found.emplace(set.begin(), set.end());
        }
        return found;
    }

    Configurations starts() const {
        Configurations firm = reading_.plateaus.front();
        std::erase_if(firm, [&](const Configuration* one) {
            return reading_.loss(*one) > reading_.level + roundingSlack;
        });
        return firm;
    }

    const Configuration* pick() {
        std::vector<double> worst;
        for (const Configuration* one : starts()) {
            worst.push_back(reading_.loss(*one));
            for (const auto& [key, next] : stepsFrom(one))
                worst.back() =
                    std::max(worst.back(),
                             next->status == Status::ok ? reading_.loss(*next) : reading_.level + cliffLoss);
        }
        const double least = std::ranges::min(worst);
        return starts()[std::ranges::find_if(
                            worst, [&](double loss) { return loss <= 1.25 * least + roundingSlack; }) -
                        worst.begin()];
    }

    /// Its kind and loss.
    std::string edge(std::size_t nth, int side) {
        std::vector<double> losses;
        std::size_t walls = 0;
        for (const Configuration* at : starts()) {
            while (at != nullptr && reading_.onPlateau(*at))
                at = stepsFrom(at).contains({nth, side}) ? stepsFrom(at).at({nth, side}) : nullptr;
            walls += stateOf(at) == CellState::failed ? 1 : 0;
            if (stateOf(at) == CellState::measured)
                losses.push_back(reading_.loss(*at));
        }
        if (2 * (walls + losses.size()) < starts().size())
            return "open";
        return walls > losses.size() ? "wall" : fmt::format("{:.6f}", median(losses));
    }

    double costOf(const Configuration* one) const {
        return one->status == Status::ok ? terrain_.cost(*one) : HUGE_VAL;
    }

private:
    bool isNumeric(std::size_t nth) const { return terrain_.axis(axes_[nth]).numeric; }

    bool onRidge(const Configuration* one, const Configuration* other) const {
        int sum = 0;
        int squares = 0;
        for (std::size_t nth = 0; nth < axes_.size() && squares <= 2; ++nth) {
            const int step = (places_[terrain_.indexOf(*one)][nth] - places_[terrain_.indexOf(*other)][nth]) *
                             (isNumeric(nth) ? 1 : 9);
            sum += step;
            squares += step * step;
        }
        return sum == 0 && squares == 2;
    }

    const Reading& reading_;
    const Terrain& terrain_;
    std::vector<std::size_t> axes_;
    std::vector<std::vector<int>> places_;
    std::map<const Configuration*, Steps> steps_;
};

} // namespace

std::vector<std::string> disagreementsWithBruteForce(const Reading& reading) {
    const Terrain& terrain = *reading.terrain;
    BruteForce brute(reading);
    std::vector<std::string> found;
    std::multiset<std::pair<std::size_t, double>> expectedSteps;
    std::multiset<std::pair<std::size_t, double>> steps;
    for (const auto& [key, next] : brute.stepsFrom(reading.focus()))
        expectedSteps.emplace(terrain.freeAxes()[key.first], brute.costOf(next));
    for (const Neighbour& step : reading.steps)
        steps.emplace(step.axis, dangerOf(terrain, step));
    if (steps != expectedSteps)
        found.emplace_back("the steps");

    std::set<std::set<const Configuration*>> plateaus;
    for (const Configurations& plateau : reading.plateaus)
        plateaus.emplace(plateau.begin(), plateau.end());
    // A narrow plateau keeps only the sets that were there at its level.
    if (!std::ranges::includes(brute.plateaus(), plateaus) ||
        (reading.verdict != Verdict::narrow && brute.plateaus() != plateaus))
        found.emplace_back("the plateaus");
    if (reading.verdict == Verdict::plateau && brute.pick() != reading.pick)
        found.emplace_back("the pick");
    for (std::size_t nth = 0; !plateaus.empty() && nth < terrain.freeAxes().size(); ++nth)
        for (const Edge& edge : reading.edges)
            if (const std::string own =
                    edge.loss ? fmt::format("{:.6f}", *edge.loss) : std::string(edgeKindName(edge.kind));
                edge.axis == terrain.freeAxes()[nth] && edge.side != Side::other &&
                own != brute.edge(nth, static_cast<int>(edge.side)))
                found.push_back(
                    fmt::format("{} {}: {}", terrain.axis(edge.axis).name, sideName(edge.side), own));
    return found;
}

} // namespace plateau::test
