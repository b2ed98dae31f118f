#include "core/search/guide.h"

#include "core/space/steps.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace plateau {
namespace {

constexpr std::size_t randomOpeners = 16;
constexpr std::size_t hintedOpeners = 12;
constexpr std::size_t mostHintExamples = 100;
/// Of the points that are being tried, the model keeps away from so many. Each makes the next dearer.
constexpr std::size_t mostExpected = 64;
constexpr std::size_t mostExamples = 400;
/// The plateau's tolerance and its margin.
constexpr double nearBest = 0.06;
constexpr std::size_t mostLeaders = 24;
constexpr std::size_t mostBoundaryPoints = 200;

/// Whether one of a ranking is among the examples: all of the fastest are, and an even choice of the rest.
bool isExample(std::size_t rank, std::size_t count, std::size_t most) {
    return count <= most || rank < most / 2 || rank * (most / 2) % count < most / 2;
}

} // namespace

std::size_t patienceFor(double space) {
    return static_cast<std::size_t>(std::clamp(space / 20, 40.0, 300.0));
}

Guide::Guide(Space space, std::shared_ptr<const Survey> survey, const std::vector<Hints>& hints,
             const std::set<Point>& taken, std::uint64_t seed)
    : space_(std::move(space)), survey_(std::move(survey)), taken_(taken), random_(seed), features_(space_),
      giveUpAt_(patienceFor(survey_->count)), model_(features_.width() + 1) {
    for (Hints own : hints) {
        std::erase_if(own, [&](const auto& hint) { return !space_.allows(hint.first); });
        if (!own.empty())
            hints_.push_back(std::move(own));
    }
    for (std::size_t rank = 0; rank < hintedOpeners; ++rank)
        for (const Hints& own : hints_)
            if (rank < own.size() && openers_.size() < hintedOpeners &&
                std::ranges::count(openers_, own[rank].first) == 0)
                openers_.push_back(own[rank].first);
}

void Guide::learn(const Point& at, double cost) {
    const auto [entry, isNew] = costs_.try_emplace(at, cost);
    ranked_.erase({entry->second, at});
    entry->second = cost;
    if (cost < HUGE_VAL)
        ranked_.emplace(cost, at);
    const double best = ranked_.empty() ? HUGE_VAL : ranked_.begin()->first;
    const bool gain = isNew && cost == best && best * 1.01 < costAtLastGain_;
    if (gain) {
        setPatience(true);
        refitAt_ = std::min(refitAt_, costs_.size() + 2);
    }
    // A lucky first sample must not stay the mark to beat.
    if (gain || best > costAtLastGain_)
        costAtLastGain_ = best;
}

Hints Guide::ranking() const {
    Hints points;
    for (const auto& entry : ranked_)
        points.emplace_back(entry.second, entry.first);
    return points;
}

std::size_t Guide::usualSteps() const {
    std::size_t steps = 0;
    for (std::size_t axis = 0; axis < space_.axes().size(); ++axis)
        steps += std::min<std::size_t>(space_.order(axis).values.size() - 1,
                                       space_.order(axis).numeric ? 2 : noValue);
    return steps;
}

std::vector<const std::vector<Point>*> Guide::openSteps(const Point& from) {
    const auto [entry, isNew] = steps_.try_emplace(from);
    if (isNew)
        entry->second = allowedSteps(space_, from);
    std::vector<const std::vector<Point>*> open;
    for (const auto& step : entry->second)
        if (std::ranges::none_of(step, [&](const Point& at) { return taken_.contains(at); }))
            open.push_back(&step);
    return open;
}

std::size_t Guide::openStepsOfBest() {
    return ranked_.empty() ? 0 : openSteps(ranked_.begin()->second).size();
}

std::optional<Point> Guide::neighbour() {
    std::size_t rank = 0;
    for (const auto& [cost, at] : ranked_) {
        // The runners-up show whether the fastest is a spike, and what lies behind it.
        if (rank == mostLeaders || (rank >= 3 && cost > ranked_.begin()->first * (1 + nearBest)) ||
            (rank > 0 && boundaryPoints_ >= mostBoundaryPoints))
            break;
        if (const auto open = openSteps(at); !open.empty()) {
            boundaryPoints_ += rank > 0 ? 1 : 0;
            const auto& step = *open[random_() % open.size()];
            return step[random_() % step.size()];
        }
        ++rank;
    }
    return std::nullopt;
}

std::optional<Point> Guide::randomPoint() {
    const auto isFree = [&](const Point& at) { return !taken_.contains(at); };
    const auto& known = survey_->points;
    for (int tries = 0; !known.empty() && tries < 16; ++tries)
        if (const Point& at = known[random_() % known.size()]; isFree(at))
            return at;
    if (const auto found = std::ranges::find_if(known, isFree); found != known.end())
        return *found;
    for (int tries = 0; !survey_->complete && tries < 200; ++tries)
        for (const Point& at : drawPoints(space_, 10'000, random_))
            if (isFree(at))
                return at;
    return std::nullopt;
}

/// Some from anywhere, and some that differ from a fast point on a few axes at once.
std::vector<Point> Guide::candidates() {
    constexpr std::size_t wide = 600;
    constexpr std::size_t near = 600;
    constexpr std::size_t top = 8;
    std::vector<Point> points = survey_->complete ? std::vector<Point>() : drawPoints(space_, wide, random_);
    const auto& known = survey_->points;
    for (std::size_t nth = 0; nth < std::min(wide, known.size()); ++nth)
        points.push_back(known[known.size() <= wide ? nth : random_() % known.size()]);

    std::vector<const Point*> parents;
    for (auto one = ranked_.begin(); one != ranked_.end() && parents.size() < top; ++one)
        parents.push_back(&one->second);
    // The last fit's favourites breed too, so that the proposals climb the model's own guesses.
    const auto promise = model_.expectedImprovements();
    std::set<std::pair<float, const Point*>, std::greater<>> favourites;
    for (std::size_t i = 0; i < candidates_.size(); ++i)
        if (!candidates_[i].empty())
            favourites.emplace(promise[i], &candidates_[i]);
    for (auto one = favourites.begin(); one != favourites.end() && points.size() < wide + 64; ++one) {
        points.push_back(*one->second);
        if (parents.size() < 2 * top)
            parents.push_back(one->second);
    }
    Point at;
    for (std::size_t tries = 0, wanted = points.size() + near;
         !parents.empty() && tries < 4 * near && points.size() < wanted; ++tries) {
        at = *parents[random_() % parents.size()];
        for (auto moves = 1 + random_() % 3; moves > 0; --moves) {
            const std::size_t axis = random_() % at.size();
            const ValueOrder& order = space_.order(axis);
            const auto rank = random_() % 2 == 0
                                  ? random_()
                                  : order.ranks[at[axis]] + order.values.size() + random_() % 2 * 2 - 1;
            at[axis] = order.values[rank % order.values.size()];
        }
        if (space_.allows(at))
            points.push_back(at);
    }
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    std::erase_if(points, [&](const Point& one) { return taken_.contains(one); });
    return points;
}

void Guide::refit() {
    refitAt_ = costs_.size() + std::max<std::size_t>(4, costs_.size() / 16);
    // The last number of a row tells this search's own examples from hints.
    const auto describe = [&](const Point& at, bool isHint, std::vector<float>& rows) {
        features_.append(at, rows);
        rows.push_back(isHint ? 1 : 0);
    };
    std::vector<float> examples;
    std::vector<float> targets;
    const auto addAll = [&](const Hints& ranking, std::size_t worked, std::size_t most, bool isHint) {
        const double best = ranking.front().second;
        // How slow the slowest are says little of where the fastest is. Failures count as that slow too.
        const double poor = std::max(ranking[worked * 7 / 10].second, 1.2 * best);
        for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
            if (!isExample(rank, ranking.size(), most))
                continue;
            describe(ranking[rank].first, isHint, examples);
            targets.push_back(static_cast<float>(std::log(best / std::min(ranking[rank].second, poor))));
        }
    };
    Hints own = ranking();
    for (const auto& [at, cost] : costs_)
        if (cost == HUGE_VAL)
            own.emplace_back(at, cost);
    addAll(own, ranked_.size(), mostExamples, false);
    for (const Hints& hints : hints_)
        addAll(hints, hints.size(), mostHintExamples / hints_.size() + 2, true);

    candidates_ = candidates();
    const std::size_t untried = candidates_.size();
    for (const Point& at : taken_)
        if (!costs_.contains(at) && candidates_.size() < untried + mostExpected)
            candidates_.push_back(at);
    std::vector<float> rows;
    for (const Point& at : candidates_)
        describe(at, false, rows);
    model_.fit(examples, targets, rows);
    for (std::size_t out = untried; out < candidates_.size(); ++out) {
        model_.expect(out);
        candidates_[out].clear();
    }
}

std::optional<Point> Guide::explore() {
    for (; !openers_.empty(); openers_.pop_front())
        if (!taken_.contains(openers_.front()))
            return openers_.front();
    if (ranked_.empty() || taken_.size() < randomOpeners || taken_.size() > costs_.size() + 4 * mostExpected)
        return randomPoint();
    if (costs_.size() >= refitAt_)
        refit();
    const auto promise = model_.expectedImprovements();
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < candidates_.size(); ++i)
        if ((!best || promise[i] > promise[*best]) && !candidates_[i].empty() &&
            !taken_.contains(candidates_[i]))
            best = i;
    if (!best)
        return randomPoint();
    model_.expect(*best);
    return std::exchange(candidates_[*best], {});
}

} // namespace plateau
