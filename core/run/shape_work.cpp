#include "core/run/shape_work.h"

#include "core/model/shape.h"
#include "core/search/list_search.h"
#include "core/search/shard_share.h"
#include "core/support/error.h"

#include <algorithm>

namespace plateau {
namespace {

TimingSpec timingFor(const Spec& spec, bool paired, const std::set<Point>& again, const Sweep& earlier) {
    TimingSpec timing = spec.timing;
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

RetryPolicy retryPolicyOf(const RunOptions& options, const Spec& spec) {
    return {.everyFailure = options.retryFailed || !options.again.empty(), .timeout = spec.timing.timeout};
}

ShapeWork workOn(std::size_t shape, const std::vector<BuildVariant>& variants, const RunOptions& options,
                 const Sweep& earlier) {
    Plan& plan = *variants.front().plan;
    const Spec& spec = plan.spec();
    ShapeWork work{.task = {.shape = shape,
                            .retry = retryPolicyOf(options, spec),
                            .baselines = options.again.empty() && !options.explain}};
    for (const BuildVariant& variant : variants)
        work.task.spaces.push_back(variant.plan->space(shape));

    std::set<Point> again;
    for (const auto& settings : options.again)
        again.insert(pointOf(spec.axes, settings));
    work.task.timing = timingFor(spec, variants.size() > 1, again, earlier);

    auto points = allowedPoints(variants, shape);
    if (!again.empty()) {
        const bool here = options.againShape.empty() || spec.shapes.size() == 1 ||
                          sameShape(spec.shapeName(shape), options.againShape);
        std::erase_if(points, [&](const Point& at) { return !here || !again.contains(at); });
        if (const Space& space = work.task.spaces.front(); here && points.empty() && spec.shapes.size() == 1)
            if (const auto broken = space.brokenAt(*again.begin()))
                throw Error("that cell cannot be measured: it {}", space.reason(*broken));
        work.task.afresh = again;
    } else if (const Shard& shard = options.request.shard; shard.count > 1) {
        const auto launched = [&](const Point& at) {
            return work.task.spaces.front().allows(at) && !plan.remainder({shape, at});
        };
        Share share = dealShare(spec.axes, points, shape, shard, launched);
        points = std::move(share.points);
        if (options.basis)
            work.task.afresh = {share.common.begin(), share.common.end()};
    } else {
        work.pruned = plan.configurations() / spec.shapes.size() - points.size();
    }
    work.search = std::make_unique<ListSearch>(std::move(points));
    return work;
}

} // namespace plateau
