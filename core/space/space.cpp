#include "core/space/space.h"

#include "core/support/error.h"
#include "core/support/key_index.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace plateau {
namespace {

ValueOrder orderOf(const Axis& axis) {
    ValueOrder order{.numeric = std::ranges::all_of(axis.values, &Value::isNumber),
                     .values = std::vector<std::uint32_t>(axis.values.size())};
    std::iota(order.values.begin(), order.values.end(), 0U);
    if (order.numeric)
        std::ranges::sort(order.values, {}, [&](auto value) { return axis.values[value].number(); });
    order.ranks.resize(order.values.size());
    for (std::uint32_t rank = 0; rank < order.values.size(); ++rank)
        order.ranks[order.values[rank]] = rank;
    return order;
}

std::uint64_t keyOfPoint(const Point& at) {
    std::uint64_t key = 0;
    for (const auto value : at)
        key = std::rotl((key + value + 1) * 0xd6e8feb86659fd93, 29);
    return key;
}

} // namespace

Space::Space(std::vector<Axis> axes, const Constraints& constraints, std::vector<double> sizes,
             const DeviceProperties& properties)
    : evaluator_(std::make_shared<Evaluator>(std::move(axes), constraints, properties)),
      decidedAt_(std::max<std::size_t>(this->axes().size(), 1)), conditions_(constraints.conditions),
      sizes_(std::move(sizes)) {
    std::ranges::transform(this->axes(), std::back_inserter(orders_), orderOf);
    for (std::size_t i = 0; i < conditions_.size(); ++i)
        decidedAt_[evaluator_->lastAxisOf(conditions_[i]).value_or(0)].push_back(i);
}

Space::Space(std::vector<Axis> axes, std::span<const Point> points) : Space(std::move(axes)) {
    auto index = std::make_shared<KeyIndex>(points.size());
    for (const Point& at : points)
        index->add(keyOfPoint(at), 0);
    listed_ = std::move(index);
}

bool Space::allows(const Point& at) const {
    return listed_ ? listed_->find(keyOfPoint(at)) != KeyIndex::none : conditions_.empty() || !brokenAt(at);
}

double Space::size() const {
    double points = 1;
    for (const Axis& axis : axes())
        points *= static_cast<double>(axis.values.size());
    return points;
}

std::optional<std::size_t> Space::brokenAt(const Point& at) const {
    evaluator_->select(sizes_, at);
    for (std::size_t i = 0; i < conditions_.size(); ++i)
        if (evaluator_->number(conditions_[i]) == 0)
            return i;
    return std::nullopt;
}

std::string Space::reason(std::size_t constraint) const {
    return "breaks the constraint " + conditions_.at(constraint).text;
}

std::optional<std::size_t> Space::brokenUpTo(const Point& at, std::size_t axis) const {
    evaluator_->select(sizes_, at);
    // One that is no number here may be guarded by another, which is decided later.
    for (const auto i : decidedAt_[axis])
        if (evaluator_->anyNumber(conditions_[i]) == 0)
            return i;
    return std::nullopt;
}

bool Space::advance(Point& at) const {
    for (auto axis = at.size(); axis-- > 0; at[axis] = 0)
        if (++at[axis] < axes()[axis].values.size())
            return true;
    return false;
}

double positionOf(const std::vector<Axis>& axes, const Point& at) {
    double position = 0;
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        position = position * static_cast<double>(axes[axis].values.size()) + at[axis];
    return position;
}

double remoteness(const std::vector<Axis>& axes, const Point& at) {
    double distance = 0;
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        distance += std::abs((at[axis] + 0.5) / static_cast<double>(axes[axis].values.size()) - 0.5);
    return distance;
}

Point pointOf(const std::vector<Axis>& axes, const std::vector<Pin>& settings) {
    Point at(axes.size(), noValue);
    for (const auto& [name, value] : settings) {
        const auto axis = findAxis(axes, name);
        if (!axis)
            throw Error("there is no axis {}; the axes are {}", name, joinAsList(axisNames(axes)));
        const auto& values = axes[*axis].values;
        const auto found = std::ranges::find(values, value);
        if (found == values.end())
            throw Error("the grid has no {} = {}", axes[*axis].name, value.text());
        at[*axis] = static_cast<std::uint32_t>(found - values.begin());
    }
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (at[axis] == noValue && axes[axis].values.size() > 1)
            throw Error("one of the cells to measure has no value for {}", axes[axis].name);
        at[axis] = at[axis] == noValue ? 0 : at[axis];
    }
    return at;
}

} // namespace plateau
