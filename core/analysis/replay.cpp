#include "core/analysis/replay.h"

#include "core/search/plateau_search.h"
#include "core/support/error.h"

#include <algorithm>

namespace plateau {

Replay::Replay(std::shared_ptr<const Terrain> recorded) : recorded_(std::move(recorded)) {
    if (recorded_->ranking().empty())
        throw Error("there is nothing to search: no configuration was measured");
    std::vector<Axis> axes;
    for (std::size_t axis = 0; axis < recorded_->sweep().axes.size(); ++axis) {
        const GridAxis& own = recorded_->axis(axis);
        if (own.indices == std::vector{noValue})
            continue;
        axes_.push_back(axis);
        axes.push_back({own.name, own.values});
    }
    std::vector<std::pair<Point, const Configuration*>> entries;
    for (const Configuration* one : recorded_->all())
        if (stateOf(one) != CellState::skipped)
            entries.emplace_back(pointOf(*one), one);
    std::ranges::sort(entries);
    std::vector<Point> points;
    for (auto& [at, one] : entries) {
        points.push_back(std::move(at));
        configurations_.push_back(one);
    }
    space_ = std::make_shared<const Space>(std::move(axes), points);
    survey_ = std::make_shared<const Survey>(surveyOf(std::move(points)));
}

Point Replay::pointOf(const Configuration& configuration) const {
    Point at;
    at.reserve(axes_.size());
    for (const auto axis : axes_)
        at.push_back(recorded_->coordinate(configuration, axis));
    return at;
}

Replay::Outcome Replay::search(const ReplayOptions& options) const {
    PlateauSearch search(
        {.spaces = {{*space_, survey_}}, .seed = options.seed, .budget = {.cells = options.cells}});
    Outcome outcome;
    for (std::deque<Point> out;; out.pop_front()) {
        while (const auto at = out.size() < options.jobs ? search.ask() : std::nullopt)
            out.push_back(*at);
        if (out.empty())
            break;
        const auto place = std::ranges::lower_bound(survey_->points, out.front()) - survey_->points.begin();
        const Configuration& one =
            *outcome.tried.emplace_back(configurations_.at(static_cast<std::size_t>(place)));
        search.tell(out.front(), one.status == Status::ok ? Costs{{.cost = recorded_->cost(one)}} : Costs());
    }
    outcome.stop = search.stop();
    return outcome;
}

Sweep Replay::sweepOf(const Outcome& outcome) const {
    const Sweep& whole = recorded_->sweep();
    Sweep sweep{.name = whole.name,
                .axes = space_->axes(),
                .builds = whole.builds,
                .groups = {recorded_->group()},
                .about = whole.about,
                .space = {.searches = {{recorded_->group().askedShape,
                                        {.space = survey_->count, .stop = outcome.stop}}},
                          .recorded = space_}};
    for (const Configuration* one : outcome.tried) {
        for (const auto index : recorded_->table().repeats(*one)) {
            Row& row = sweep.rows.emplace_back(whole.rows[index]);
            row.at = pointOf(*one);
            row.group = 0;
        }
    }
    return sweep;
}

std::optional<double> Replay::lossOf(std::span<const Configuration* const> tried) const {
    std::optional<double> least;
    for (const Configuration* one : tried)
        if (one->status == Status::ok)
            least = std::min(least.value_or(HUGE_VAL),
                             recorded_->cost(*one) / recorded_->cost(*recorded_->ranking().front()) - 1);
    return least;
}

std::size_t Replay::nearBest(std::span<const Configuration* const> tried, double tolerance) const {
    const double limit = recorded_->cost(*recorded_->ranking().front()) * (1 + tolerance);
    return static_cast<std::size_t>(std::ranges::count_if(tried, [&](const Configuration* one) {
        return one->status == Status::ok && recorded_->cost(*one) <= limit;
    }));
}

} // namespace plateau
