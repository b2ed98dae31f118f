#pragma once

#include "core/space/evaluator.h"

namespace plateau {

class KeyIndex;

/// The most points that anything steps through one by one.
inline constexpr std::size_t maxListedPoints = 1'000'000;

/// An axis keeps its values in the order given, which need not be by size. A rank is a place by size.
struct ValueOrder {
    bool numeric = false;
    /// By rank, and by value.
    std::vector<std::uint32_t> values;
    std::vector<std::uint32_t> ranks;
};

/// The configurations of one shape that a build allows. It holds no list of them, so it may be of any size.
/// One thread may use it and its copies at a time.
class Space {
public:
    /// `sizes` has one for each of the constraints' dimensions.
    explicit Space(std::vector<Axis> axes, const Constraints& constraints = {},
                   std::vector<double> sizes = {}, const DeviceProperties& properties = {});
    /// Allows just these.
    Space(std::vector<Axis> axes, std::span<const Point> points);

    const ValueOrder& order(std::size_t axis) const { return orders_[axis]; }
    const std::vector<Axis>& axes() const { return evaluator_->axes(); }
    /// How many points the axes make, allowed or not.
    double size() const;

    /// Throws Error, naming the point, where a constraint is no number there.
    bool allows(const Point& at) const;
    /// The position of the first constraint that does not hold.
    std::optional<std::size_t> brokenAt(const Point& at) const;
    /// Why a point that breaks this one is not run.
    std::string reason(std::size_t constraint) const;

    /// Whether some constraint can be decided once the axes up to this one have their values, and no sooner.
    bool decidesAt(std::size_t axis) const { return !decidedAt_[axis].empty(); }
    /// The first of those that does not hold.
    std::optional<std::size_t> brokenUpTo(const Point& at, std::size_t axis) const;

    /// Steps through all points from that of zeros, with the last axis changing fastest. False past the last.
    bool advance(Point& at) const;

private:
    std::shared_ptr<Evaluator> evaluator_;
    std::vector<ValueOrder> orders_;
    std::shared_ptr<const KeyIndex> listed_;
    std::vector<std::vector<std::size_t>> decidedAt_;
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
