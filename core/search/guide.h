#pragma once

#include "core/search/features.h"
#include "core/search/gaussian_process.h"
#include "core/search/search.h"
#include "core/space/survey.h"

#include <deque>
#include <map>
#include <set>

namespace plateau {

/// How many tries without a gain show that the best has stopped moving, in a space that allows so many.
std::size_t patienceFor(double space);

/// What a search knows of one kernel of one build, and where it would look next. It proposes no point of
/// `taken`, which has those that were tried or are being tried.
class Guide {
public:
    Guide(Space space, std::shared_ptr<const Survey> survey, const std::vector<Hints>& hints,
          const std::set<Point>& taken, std::uint64_t seed);

    /// Less is better, and a failure costs HUGE_VAL. It replaces what was known of the point.
    void learn(const Point& at, double cost);
    /// As if the best had just been found, or as if long ago.
    void setPatience(bool fresh) { giveUpAt_ = costs_.size() + (fresh ? patienceFor(survey_->count) : 0); }

    /// A point that may be faster than any so far. Empty where no untried one can be found.
    std::optional<Point> explore();
    /// An untried neighbour of the fastest, or else of the others near the best.
    std::optional<Point> neighbour();

    /// How many more it will explore if the best does not move.
    std::size_t patienceLeft() const { return giveUpAt_ - std::min(giveUpAt_, costs_.size()); }
    /// How many neighbours a configuration has, and how many of the fastest's are untried.
    std::size_t usualSteps() const;
    std::size_t openStepsOfBest();
    /// What worked, fastest first.
    Hints ranking() const;

private:
    void refit();
    std::vector<Point> candidates();
    std::optional<Point> randomPoint();
    /// The candidates for the steps from there that have not been taken.
    std::vector<const std::vector<Point>*> openSteps(const Point& from);

    Space space_;
    std::shared_ptr<const Survey> survey_;
    const std::set<Point>& taken_;
    std::mt19937_64 random_;
    Features features_;
    std::vector<Hints> hints_;
    /// The first points to try.
    std::deque<Point> openers_;

    std::map<Point, double> costs_;
    std::set<std::pair<double, Point>> ranked_;
    std::map<Point, std::vector<std::vector<Point>>> steps_;
    double costAtLastGain_ = HUGE_VAL;
    std::size_t giveUpAt_;
    std::size_t boundaryPoints_ = 0;

    GaussianProcess model_;
    std::size_t refitAt_ = 0;
    /// Those of the model; one that it has proposed is empty.
    std::vector<Point> candidates_;
};

} // namespace plateau
