#include "core/space/survey.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr double usualLooks = 1'200'000;
constexpr std::size_t mostLooks = 20'000'000;
constexpr double mostSurveyedPoints = 300'000;
constexpr std::size_t enoughPoints = 2000;
/// Of an axis with more values, so many random ones stand for all.
constexpr std::uint32_t mostValuesTried = 32;

/// Gives the axes their values one by one, and decides each constraint as early as it can.
class Descent {
public:
    explicit Descent(const Space& space) : space_(space), at_(space.axes().size()) {}

    /// One random way down. The product of the choices that it had is, on average, the number of allowed
    /// points (Knuth, 1975), and likewise for the work of listing them.
    void draw(std::mt19937_64& random) {
        ++draws;
        ++looks;
        double weight = 1;
        for (std::size_t axis = 0; axis < at_.size(); ++axis) {
            const auto count = static_cast<std::uint32_t>(space_.axes()[axis].values.size());
            weight *= count;
            listingLooks += space_.decidesAt(axis) ? weight : 0;
            const std::uint32_t tries = space_.decidesAt(axis) ? std::min(count, mostValuesTried) : 1;
            fitting_.clear();
            for (std::uint32_t nth = 0; nth < tries; ++nth) {
                at_[axis] = tries == count ? nth : static_cast<std::uint32_t>(random() % count);
                if (fits(axis))
                    fitting_.push_back(at_[axis]);
            }
            if (fitting_.empty())
                return;
            weight *= static_cast<double>(fitting_.size()) / tries;
            at_[axis] = fitting_[random() % fitting_.size()];
        }
        if (space_.allows(at_)) {
            points.push_back(at_);
            weights += weight;
        }
    }

    /// False if it took more than `limit` looks, or found too many.
    bool list(std::size_t axis, double limit) {
        if (axis == at_.size()) {
            points.push_back(at_);
            return static_cast<double>(points.size()) <= mostSurveyedPoints;
        }
        for (at_[axis] = 0; at_[axis] < space_.axes()[axis].values.size(); ++at_[axis])
            if (static_cast<double>(looks) > limit || (fits(axis) && !list(axis + 1, limit)))
                return false;
        at_[axis] = 0;
        return true;
    }

    std::vector<Point> points;
    std::size_t looks = 0;
    std::size_t obstacle = 0;
    /// The next two are sums over the draws.
    double draws = 0;
    double weights = 0;
    double listingLooks = 0;

private:
    bool fits(std::size_t axis) {
        if (!space_.decidesAt(axis))
            return true;
        ++looks;
        const auto broken = space_.brokenUpTo(at_, axis);
        if (broken && std::pair(axis, *broken) >= deepest_) {
            deepest_ = {axis, *broken};
            obstacle = *broken;
        }
        return !broken;
    }

    const Space& space_;
    Point at_;
    std::vector<std::uint32_t> fitting_;
    std::pair<std::size_t, std::size_t> deepest_;
};

} // namespace

Survey surveyOf(std::vector<Point> points) {
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    const auto count = static_cast<double>(points.size());
    return {.points = std::move(points), .complete = true, .count = count};
}

Survey surveyOf(const Space& space, double share) {
    const double limit = usualLooks * share;
    std::mt19937_64 random(1);
    Descent drawn(space);
    const auto drawUntil = [&](std::size_t points, double looks) {
        while (drawn.points.size() < points && static_cast<double>(drawn.looks) < looks)
            drawn.draw(random);
    };
    drawUntil(enoughPoints, limit / 16);
    if (drawn.listingLooks <= drawn.draws * (drawn.points.empty() ? mostLooks : limit) &&
        drawn.weights <= drawn.draws * mostSurveyedPoints * share) {
        if (Descent listed(space); listed.list(0, drawn.points.empty() ? mostLooks : 2 * limit)) {
            Survey whole = surveyOf(std::move(listed.points));
            whole.obstacle = listed.obstacle;
            return whole;
        }
    }
    drawUntil(enoughPoints, limit);
    drawUntil(1, mostLooks);
    Survey survey = surveyOf(std::move(drawn.points));
    survey.complete = false;
    survey.estimated = drawn.listingLooks > 0;
    survey.count =
        survey.estimated ? std::max(survey.count, std::round(drawn.weights / drawn.draws)) : space.size();
    survey.obstacle = drawn.obstacle;
    return survey;
}

std::vector<Point> drawPoints(const Space& space, std::size_t looks, std::mt19937_64& random) {
    Descent drawn(space);
    while (drawn.looks < looks)
        drawn.draw(random);
    return std::move(drawn.points);
}

} // namespace plateau
