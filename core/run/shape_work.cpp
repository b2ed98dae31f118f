#include "core/run/shape_work.h"

#include "core/model/shape.h"
#include "core/search/plateau_search.h"
#include "core/search/shard_share.h"
#include "core/support/error.h"

#include <algorithm>

namespace plateau {
namespace {

TimingSpec timingFor(const Spec& spec, bool paired, std::set<Point> again, const Sweep& earlier) {
    TimingSpec timing = spec.timing;
    // A cell that a search left untried is measured as it would have been.
    if (spec.isSearched() && !paired &&
        std::ranges::none_of(earlier.rows, [&](const Row& row) { return again.contains(row.at); })) {
        timing.sparing = true;
        again.clear();
    }
    const auto giveEach = [&](int count) { timing.slowSamples = timing.samples = timing.maxSamples = count; };
    if (!spec.can().timesLaunches) {
        // One process says nothing of how much the next would differ.
        giveEach(paired || !again.empty() ? std::max(spec.command.rounds, 3) : spec.command.rounds);
    } else if (!again.empty()) {
        // More than the first attempt had, so that the fresh samples decide the median.
        int count = 2 * timing.samples + 1;
        for (const Row& row : earlier.rows)
            if (again.contains(row.at))
                count =
                    std::max(count, std::min(static_cast<int>(row.samples.size()), timing.maxSamples) + 2);
        giveEach(count);
    } else if (paired) {
        timing.slowSamples = timing.samples; // A slow cell matters as much as any to a comparison.
    }
    return timing;
}

/// Those that any build allows.
std::vector<Point> allowedPoints(const std::vector<BuildVariant>& variants, std::size_t shape) {
    std::vector<Point> points;
    std::ranges::set_union(variants.front().plan->allowed(shape),
                           variants[variants.size() / 2].plan->allowed(shape), std::back_inserter(points));
    return points;
}

} // namespace

void checkAllowsSomething(const std::vector<BuildVariant>& variants) {
    if (!variants[variants.size() / 2].plan->allowsSomething())
        variants.front().plan->checkAllowsSomething();
}

RetryPolicy retryPolicyOf(const RunOptions& options, const Spec& spec) {
    return {.everyFailure = options.retryFailed || !options.again.empty(), .timeout = spec.timing.timeout};
}

std::set<Point> namedPoints(const CellsByPart& cells, const Spec& spec, std::size_t shape) {
    std::set<Point> points;
    for (const auto& [part, own] : cells)
        if (part.empty() || spec.shapes.size() == 1 || sameShape(spec.shapeName(shape), part))
            for (const auto& settings : own)
                points.insert(pointOf(spec.axes, settings));
    return points;
}

ShapeWork workOn(std::size_t shape, const BuildPair& builds, const std::vector<BuildVariant>& variants,
                 const RunOptions& options, const Sweep& earlier) {
    Plan& plan = *variants.front().plan;
    const Spec& spec = plan.spec();
    ShapeWork work{.task = {.shape = shape,
                            .part = spec.shapeName(shape),
                            .retry = retryPolicyOf(options, spec),
                            .baselines = options.again.empty() && !options.explain}};
    for (const BuildVariant& variant : variants)
        work.task.spaces.push_back(variant.plan->space(shape));

    const std::set<Point> again = namedPoints(options.again, spec, shape);
    work.task.timing = timingFor(spec, variants.size() > 1, again, earlier);

    const Shard& shard = options.request.shard;
    const auto launched = [&](const Point& at) {
        return work.task.spaces.front().allows(at) && !plan.remainder({shape, at});
    };
    if (spec.isSearched() && options.again.empty()) {
        const std::size_t budget = options.request.budget.cells.value_or(SIZE_MAX) / spec.shapes.size();
        for (std::size_t build = 0; build < builds.count(); ++build)
            work.surveys.push_back(variants[build].plan->survey(shape));
        work.task.searched = true;
        work.cells = std::min(budget, usualSearchLength(work.surveys.front()->count));
        // They show whether a card is slower than the others, if the budget can spare them.
        if (shard.count > 1 && budget >= 10) {
            const auto common = dealShare(spec.axes, plan.allowed(shape), shape, shard, launched).common;
            work.task.afresh = {common.begin(), common.end()};
        }
        return work;
    }

    auto points =
        options.again.empty() ? allowedPoints(variants, shape) : std::vector(again.begin(), again.end());
    if (!options.again.empty()) {
        std::erase_if(points, [&](const Point& at) { return !work.task.allows(at); });
        if (const Space& space = work.task.spaces.front();
            !again.empty() && points.empty() && spec.shapes.size() == 1)
            if (const auto broken = space.brokenAt(*again.begin()))
                throw Error("that cell cannot be measured: it {}", space.reason(*broken));
        work.task.afresh = again;
    } else if (shard.count > 1) {
        Share share = dealShare(spec.axes, points, shape, shard, launched);
        points = std::move(share.points);
        if (options.basis)
            work.task.afresh = {share.common.begin(), share.common.end()};
    } else {
        work.pruned = plan.configurations() / spec.shapes.size() - points.size();
    }
    work.surveys.assign(builds.count(), std::make_shared<const Survey>(surveyOf(std::move(points))));
    work.cells = work.surveys.front()->points.size();
    return work;
}

} // namespace plateau
