#include "core/space/steps.h"

#include <algorithm>

namespace plateau {
namespace {

/// How many values a step passes over alone, and how far each axis moves where several must.
constexpr std::uint32_t farthestAlone = 64;
constexpr std::uint32_t farthestTogether = 3;
constexpr int looksForAStep = 4000;

/// A value, and how many steps away it is.
using ValueMove = std::pair<std::uint32_t, std::uint32_t>;

/// Nearest first.
std::vector<ValueMove> movesWithin(const ValueOrder& order, std::uint32_t value, std::uint32_t low,
                                   std::uint32_t high, std::size_t most) {
    const std::uint32_t own = order.ranks[value];
    const std::uint32_t first = own < low ? low - own : own > high ? own - high : 1;
    std::vector<ValueMove> moves;
    for (std::uint32_t away = first; away < first + most; ++away)
        for (const std::uint32_t rank : {own - away, own + away}) // Below zero, it wraps out of the range.
            if (rank >= low && rank <= high)
                moves.emplace_back(order.values[rank], order.numeric ? away : 1);
    return moves;
}

class StandIns {
public:
    StandIns(const Space& space, Point from, std::size_t axis, std::vector<ValueMove> own)
        : space_(space), at_(std::move(from)), axis_(axis), own_(std::move(own)), moves_(at_.size()) {
        for (std::size_t other = 0; other < at_.size(); ++other)
            if (const ValueOrder& order = space.order(other); other != axis)
                moves_[other] =
                    movesWithin(order, at_[other], 0, static_cast<std::uint32_t>(order.values.size() - 1),
                                order.numeric ? farthestTogether : 16);
    }

    std::vector<Point> find() {
        for (std::size_t others = 1; others < at_.size() && found_.empty(); ++others)
            move(0, others, 0);
        return std::move(found_);
    }

private:
    void move(std::size_t first, std::size_t others, std::uint32_t steps) {
        if (others == 0)
            return look(steps);
        for (std::size_t other = first; other + others <= at_.size() && looksLeft_ > 0; ++other) {
            const std::uint32_t kept = at_[other];
            for (const auto& [value, away] : moves_[other]) {
                at_[other] = value;
                move(other + 1, others - 1, steps + away);
            }
            at_[other] = kept;
        }
    }

    void look(std::uint32_t steps) {
        for (const auto& [value, away] : own_) {
            at_[axis_] = value;
            if (steps + away > fewest_ || --looksLeft_ < 0 || !space_.allows(at_))
                continue;
            if (steps + away < fewest_)
                found_.clear();
            fewest_ = steps + away;
            found_.push_back(at_);
        }
    }

    const Space& space_;
    Point at_;
    std::size_t axis_;
    std::vector<ValueMove> own_;
    std::vector<std::vector<ValueMove>> moves_;
    std::vector<Point> found_;
    std::uint32_t fewest_ = noValue;
    int looksLeft_ = looksForAStep;
};

} // namespace

std::vector<Point> nearestAllowed(const Space& space, const Point& from, std::size_t axis, std::uint32_t low,
                                  std::uint32_t high) {
    auto moves = movesWithin(space.order(axis), from[axis], low, high, farthestAlone);
    Point at = from;
    for (const ValueMove& one : moves) {
        at[axis] = one.first;
        if (space.allows(at))
            return {at};
    }
    moves.resize(std::min<std::size_t>(moves.size(), farthestTogether));
    return StandIns(space, from, axis, std::move(moves)).find();
}

std::vector<std::vector<Point>> allowedSteps(const Space& space, const Point& from) {
    std::vector<std::vector<Point>> steps;
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
        const ValueOrder& order = space.order(axis);
        const std::uint32_t own = order.ranks[from[axis]];
        const auto last = static_cast<std::uint32_t>(order.values.size() - 1);
        if (order.numeric && own > 0)
            steps.push_back(nearestAllowed(space, from, axis, 0, own - 1));
        if (order.numeric && own < last)
            steps.push_back(nearestAllowed(space, from, axis, own + 1, last));
        for (std::uint32_t word = 0; !order.numeric && word <= last; ++word)
            if (word != own)
                steps.push_back(nearestAllowed(space, from, axis, word, word));
    }
    std::erase(steps, std::vector<Point>());
    return steps;
}

} // namespace plateau
