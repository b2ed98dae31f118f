#pragma once

#include "core/space/evaluator.h"

#include <random>

namespace plateau {

/// The most points that anything steps through one by one.
inline constexpr std::size_t maxListedPoints = 1'000'000;

/// The configurations of one shape that a build allows. It holds no list of them, so it may be of any size.
/// One thread may use it at a time.
class Space {
public:
    /// `sizes` has one for each of the constraints' dimensions.
    explicit Space(std::vector<Axis> axes, const Constraints& constraints = {},
                   std::vector<double> sizes = {}, const DeviceProperties& properties = {});

    const std::vector<Axis>& axes() const { return evaluator_->axes(); }
    /// How many points the axes make, allowed or not.
    double size() const;

    /// Throws Error, naming the point, where a constraint is no number there.
    bool allows(const Point& at) const { return !brokenAt(at); }
    /// The position of the first constraint that does not hold.
    std::optional<std::size_t> brokenAt(const Point& at) const;
    /// Why a point that breaks this one is not run.
    std::string reason(std::size_t constraint) const;

    /// Any allowed point, each as likely as another. Empty if a million draws find none.
    std::optional<Point> randomPoint(std::mt19937_64& random) const;
    /// The allowed points that differ on one axis: by one step in size, or by another word.
    std::vector<Point> neighbours(const Point& at) const;

    /// Steps through all points from that of zeros, with the last axis changing fastest. False past the last.
    bool advance(Point& at) const;

private:
    std::unique_ptr<Evaluator> evaluator_;
    std::vector<Expression> conditions_;
    std::vector<double> sizes_;
};

/// Where `Space::advance` reaches the point.
double positionOf(const std::vector<Axis>& axes, const Point& at);

/// How far the point lies from the middle of the grid.
double remoteness(const std::vector<Axis>& axes, const Point& at);

/// The point with these values. An axis of one value needs none. Throws Error where the grid lacks it.
Point pointOf(const std::vector<Axis>& axes, const std::vector<Pin>& settings);

} // namespace plateau
