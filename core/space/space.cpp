#include "core/space/space.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {

Space::Space(std::vector<Axis> axes, const Constraints& constraints, std::vector<double> sizes,
             const DeviceProperties& properties)
    : evaluator_(std::make_unique<Evaluator>(std::move(axes), constraints, properties)),
      conditions_(constraints.conditions), sizes_(std::move(sizes)) {}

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

std::optional<Point> Space::randomPoint(std::mt19937_64& random) const {
    Point at(axes().size());
    for (int draw = 0; draw < 1'000'000; ++draw) {
        for (std::size_t axis = 0; axis < at.size(); ++axis)
            at[axis] = static_cast<std::uint32_t>(random() % axes()[axis].values.size());
        if (allows(at))
            return at;
    }
    return std::nullopt;
}

std::vector<Point> Space::neighbours(const Point& at) const {
    std::vector<Point> found;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
        const auto add = [&](std::optional<std::uint32_t> value) {
            Point next = at;
            next[axis] = value.value_or(at[axis]);
            if (next != at && allows(next))
                found.push_back(std::move(next));
        };
        // An axis keeps its values in the order given, which need not be by size.
        const auto& values = axes()[axis].values;
        const bool numeric = std::ranges::all_of(values, &Value::isNumber);
        std::optional<std::uint32_t> below;
        std::optional<std::uint32_t> above;
        for (std::uint32_t i = 0; i < values.size(); ++i) {
            if (!numeric)
                add(i);
            else if (values[i] < values[at[axis]] && (!below || values[*below] < values[i]))
                below = i;
            else if (values[at[axis]] < values[i] && (!above || values[i] < values[*above]))
                above = i;
        }
        add(below);
        add(above);
    }
    return found;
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
