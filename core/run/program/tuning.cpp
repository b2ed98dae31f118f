#include "core/run/program/tuning.h"

#include "core/model/shape.h"
#include "core/space/space.h"
#include "core/support/error.h"
#include "core/support/lists.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

/// The one option that configurations mostly leave unset, and its value then.
constexpr const char* maxnreg = "maxnreg";
constexpr const char* unset = "None";
constexpr std::size_t mostPrunedPoints = 200'000;

/// Triton's true is Python's True too.
Value asTritonHasIt(const Value& value) {
    return value.text() == "True" || value.text() == "False" ? Value::word(toLower(value.text())) : value;
}

bool namesMaxnreg(const std::vector<Pin>& cell) {
    return std::ranges::any_of(cell, [](const Pin& pin) { return equalsIgnoringCase(pin.name, maxnreg); });
}

/// "float16" where all are that, else as in "int64x3/int32".
std::string typesText(const std::vector<std::string>& types) {
    std::vector<std::string> runs;
    for (auto first = types.begin(); first != types.end();) {
        const auto last = std::find_if(first, types.end(), [&](const auto& type) { return type != *first; });
        runs.push_back(last - first == 1 ? *first : fmt::format("{}x{}", *first, last - first));
        first = last;
    }
    return runs.size() == 1 ? types.front() : join(runs, "/");
}

class TuningMaker {
public:
    TuningMaker(const std::vector<protocol::Reached>& reached, const RunOptions& options,
                const Sweep& earlier)
        : reached_(reached), options_(options), earlier_(earlier), tuning_{.group = groupAt(reached.front())},
          index_(own_) {}

    Tuning make(const Pruning& pruning) {
        nameAxes();
        std::vector<std::vector<Point>> dropped;
        for (const protocol::Reached& one : reached_) {
            tuning_.builds.push_back({tuning_.group.other, pointsOf(one, one.kept)});
            dropped.push_back(pointsOf(one, one.pruned));
        }
        widen();
        const std::vector<Point> named = takeNamed();
        takeEarlier();
        tuning_.axes = own_.axes;
        tuning_.earlier.axes = own_.axes;
        for (std::size_t build = 0; build < reached_.size(); ++build)
            settle(build, named, dropped[build], pruning);
        return std::move(tuning_);
    }

private:
    void nameAxes() {
        for (const protocol::Reached& one : reached_)
            for (const std::string& name : one.axes)
                index_.axis(name);
        const auto known = findAxis(earlier_.axes, maxnreg);
        const auto hasIt = [&](const Row& row) {
            return row.at[known.value_or(0)] != noValue && isOwn(earlier_.groups[row.group]);
        };
        if (findAxis(options_.request.axes, maxnreg) ||
            std::ranges::any_of(options_.request.cells, namesMaxnreg) ||
            (known && std::ranges::any_of(earlier_.rows, hasIt)))
            index_.axis(maxnreg);
    }

    bool isOwn(const Group& group) const {
        return group.kernel == tuning_.group.kernel && group.askedShape == tuning_.group.askedShape &&
               tuningOf(group) == tuningOf(tuning_.group);
    }

    /// An axis that `at` leaves open can only be `maxnreg`.
    Point completed(Point at) {
        for (std::size_t axis = 0; axis < at.size(); ++axis)
            if (at[axis] == noValue)
                at[axis] = index_.value(axis, Value::word(unset));
        return at;
    }

    std::vector<Point> pointsOf(const protocol::Reached& reached,
                                const std::vector<std::vector<std::string>>& cells) {
        std::vector<Point> points;
        for (const auto& texts : cells) {
            Point at(own_.axes.size(), noValue);
            for (std::size_t place = 0; place < texts.size(); ++place) {
                const std::size_t axis = index_.axis(reached.axes.at(place));
                at[axis] = index_.value(axis, Value::parse(texts[place]));
            }
            points.push_back(completed(std::move(at)));
        }
        std::ranges::sort(points);
        return points;
    }

    void widen() {
        tuning_.widened = options_.request.search;
        for (const Axis& more : options_.request.axes) {
            const auto axis = findAxis(own_.axes, more.name);
            tuning_.widened = tuning_.widened || (axis && options_.request.cells.empty());
            for (const Value& value : axis ? more.values : std::vector<Value>())
                index_.value(*axis, asTritonHasIt(value));
        }
    }

    /// Those that are of this kernel: they give each of its axes that varies, and no other.
    std::vector<Point> takeNamed() {
        auto cells = options_.again.empty() ? options_.request.cells : std::vector<std::vector<Pin>>();
        for (const auto& [part, own] : options_.again)
            if (part.empty() || part == tuningOf(tuning_.group))
                addMissing(cells, own);
        std::vector<Point> points;
        for (auto& cell : cells) {
            const auto isGiven = [&](const Axis& axis) {
                return axis.values.size() == 1 || std::ranges::any_of(cell, [&](const Pin& pin) {
                           return equalsIgnoringCase(pin.name, axis.name);
                       });
            };
            if (!std::ranges::all_of(own_.axes, isGiven) || !std::ranges::all_of(cell, [&](const Pin& pin) {
                    return findAxis(own_.axes, pin.name).has_value();
                }))
                continue;
            Point& at = points.emplace_back(own_.axes.size());
            for (const Pin& pin : std::exchange(cell, {})) {
                const std::size_t axis = findAxis(own_.axes, pin.name).value_or(0);
                at[axis] = index_.value(axis, asTritonHasIt(pin.value));
            }
            for (std::size_t axis = 0; axis < at.size(); ++axis)
                cell.push_back({own_.axes[axis].name, own_.axes[axis].values[at[axis]]});
            tuning_.named.push_back(std::move(cell));
        }
        return points;
    }

    void takeEarlier() {
        Sweep& own = tuning_.earlier;
        own = {.id = earlier_.id,
               .state = earlier_.state,
               .groups = earlier_.groups,
               .about = earlier_.about,
               .request = earlier_.request};
        const std::string part = tuningOf(tuning_.group);
        if (earlier_.space.searches.contains(part) && earlier_.space.grids.contains(part) &&
            earlier_.space.grids.at(part) == own_.axes)
            own.space.searches[tuning_.group.askedShape] = earlier_.space.searches.at(part);
        std::vector<bool> isOwnGroup;
        for (const Group& group : earlier_.groups)
            isOwnGroup.push_back(isOwn(group));
        for (const Row& row : earlier_.rows) {
            if (!isOwnGroup[row.group])
                continue;
            Point at(own_.axes.size(), noValue);
            for (std::size_t axis = 0; axis < at.size(); ++axis)
                if (const auto stored = findAxis(earlier_.axes, own_.axes[axis].name);
                    stored && row.at[*stored] != noValue)
                    at[axis] = index_.value(axis, earlier_.axes[*stored].values[row.at[*stored]]);
            own.rows.emplace_back(row).at = completed(std::move(at));
        }
    }

    std::vector<Point> everyPoint() const {
        const Space space(own_.axes);
        if (space.size() > mostPrunedPoints)
            throw Error("the axes of {} make over {} configurations, which is too many to put to its "
                        "early_config_prune; give them fewer values",
                        tuning_.group.kernel, formatCount(mostPrunedPoints));
        std::vector<Point> points{Point(own_.axes.size())};
        for (Point at = points.front(); space.advance(at);)
            points.push_back(at);
        return points;
    }

    void settle(std::size_t build, const std::vector<Point>& named, const std::vector<Point>& dropped,
                const Pruning& pruning) {
        TuningSpec& spec = tuning_.builds[build];
        std::vector<Point>& pruned = tuning_.pruned.emplace_back();
        const bool onlyNamed = !options_.again.empty() || !options_.request.cells.empty();
        if (tuning_.widened && !reached_[build].prunes)
            return;
        std::vector<Point> points = onlyNamed ? named : tuning_.widened ? everyPoint() : dropped;
        if (!onlyNamed && !tuning_.widened)
            for (const TuningSpec& one : tuning_.builds)
                addMissing(points, one.own);
        protocol::Prune question{axisNames(own_.axes)};
        for (const Point& at : reached_[build].prunes ? points : std::vector<Point>()) {
            auto& texts = question.cells.emplace_back();
            for (std::size_t axis = 0; axis < at.size(); ++axis)
                texts.push_back(own_.axes[axis].values[at[axis]].text());
        }
        const bool asks = !question.cells.empty() &&
                          (onlyNamed || points.size() > dropped.size() + spec.own.size() || tuning_.widened);
        const auto allowed = asks ? pruning(build, question) : std::vector(points.size(), true);
        std::vector<Point>& kept = spec.allowed.emplace();
        for (std::size_t place = 0; place < points.size(); ++place) {
            const bool isDropped =
                !tuning_.widened && !onlyNamed && std::ranges::binary_search(dropped, points[place]);
            const bool stays =
                std::ranges::binary_search(spec.own, points[place]) || (allowed.at(place) && !isDropped);
            (stays ? kept : pruned).push_back(points[place]);
        }
    }

    const std::vector<protocol::Reached>& reached_;
    const RunOptions& options_;
    const Sweep& earlier_;
    Tuning tuning_;
    /// Holds the axes while they grow.
    Sweep own_;
    SweepIndex index_;
};

} // namespace

Group groupAt(const protocol::Reached& reached) {
    Group group{.kernel = oneLine(reached.kernel)};
    std::vector<std::string> dimensions;
    std::vector<double> sizes;
    for (const auto& [name, text] : reached.key) {
        if (const auto size = parseNumber(text); size && formatExact(*size) == text && isWhole(*size)) {
            dimensions.push_back(name);
            sizes.push_back(*size);
        } else {
            group.other[name == side::key ? name + "_" : name] = text;
        }
    }
    group.askedShape = formatShape(sizes);
    group.dimensions = join(dimensions, ",");
    if (!reached.types.empty())
        group.other["dtypes"] = typesText(reached.types);
    return group;
}

void Tuning::applyTo(Spec& spec, std::size_t build) const {
    spec.name = group.kernel;
    spec.axes = axes;
    spec.dimensions = group.dimensions.empty() ? std::vector<std::string>() : split(group.dimensions, ',');
    spec.shapes = {{}};
    for (const Dimension& dimension : parseShape(group.askedShape))
        spec.shapes.front().push_back(dimension.size);
    spec.tuning = builds.at(build);
}

bool haveSameAxes(const std::vector<protocol::Reached>& reached) {
    const auto parameters = [](const protocol::Reached& one) {
        std::set<std::string> names(one.axes.begin(), one.axes.end());
        names.erase(maxnreg);
        return names;
    };
    return parameters(reached.front()) == parameters(reached.back());
}

Tuning tuningAt(const std::vector<protocol::Reached>& reached, const RunOptions& options,
                const Sweep& earlier, const Pruning& pruning) {
    return TuningMaker(reached, options, earlier).make(pruning);
}

} // namespace plateau
