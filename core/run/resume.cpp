#include "core/run/resume.h"

#include "core/model/shape.h"
#include "core/spec/overrides.h"
#include "core/store/changes.h"
#include "core/support/error.h"
#include "core/support/lists.h"
#include "core/support/text.h"

#include <utility>

namespace plateau {

void refuseResume(const Sweep& earlier, const std::vector<std::string>& changes) {
    throw Error("cannot add to sweep {}, because its build or method changed: {}. Start a new sweep instead "
                "(without --resume)",
                earlier.id, join(changes, "; "));
}

SweepRequest continuedRequest(SweepRequest request, const Sweep& earlier) {
    if (const std::string name = earlier.builds.empty() ? "" : earlier.builds.front().label;
        !name.empty() && !request.label.empty() && name != request.label)
        throw Error(
            "the rows of sweep {} were measured as '{}', and keep that name. Leave out --label to go on "
            "with them, or --resume to start a sweep of '{}'",
            earlier.id, name, request.label);
    const SweepRequest& before = earlier.request.value();
    if (!request.cells.empty() && before.cells.empty())
        throw Error("sweep {} covers its whole grid; `plateau next --at` measures single cells of it",
                    earlier.id);
    if (!request.cells.empty())
        addMissing(request.cells, before.cells);

    auto axes = before.axes;
    for (Axis& axis : request.axes) {
        const auto known = findAxis(axes, axis.name);
        auto& values = (known ? axes[*known] : axes.emplace_back(Axis{axis.name, {}})).values;
        // Any other sweep's grid keeps its earlier values by itself.
        if (!earlier.isProgram())
            values.clear();
        addMissing(values, axis.values);
    }
    request.axes = std::move(axes);
    // --search by itself lifts an earlier budget.
    if (!request.search)
        std::tie(request.search, request.budget) = std::tie(before.search, before.budget);
    const auto inherit = [&]<typename Field>(Field SweepRequest::*field) {
        if (request.*field == Field())
            request.*field = before.*field;
    };
    std::apply([&](auto... fields) { (inherit(fields), ...); },
               std::tuple(&SweepRequest::command, &SweepRequest::folder, &SweepRequest::kernels,
                          &SweepRequest::shapes, &SweepRequest::timeout, &SweepRequest::cache,
                          &SweepRequest::scope, &SweepRequest::rounds, &SweepRequest::binary,
                          &SweepRequest::profile, &SweepRequest::energy, &SweepRequest::against,
                          &SweepRequest::label, &SweepRequest::device, &SweepRequest::jobs,
                          &SweepRequest::seed, &SweepRequest::place));
    return request;
}

void adoptGrid(Spec& spec, const Sweep& earlier, bool takesNewValues) {
    if (axisNames(spec.axes) != axisNames(earlier.axes))
        refuseResume(earlier,
                     {fmt::format("the axes were {} and are now {}", joinAsList(axisNames(earlier.axes)),
                                  joinAsList(axisNames(spec.axes)))});
    for (std::size_t axis = 0; axis < spec.axes.size(); ++axis) {
        const auto own = std::exchange(spec.axes[axis].values, earlier.axes[axis].values);
        if (takesNewValues)
            addMissing(spec.axes[axis].values, own);
    }

    auto shapes = earlier.space.shapes;
    if (shapes.empty() || shapes.front().empty()) {
        if (!spec.shapeName(0).empty())
            refuseResume(earlier, {fmt::format("it had no shape, and now has {}", spec.shapeName(0))});
        return;
    }
    for (const std::string& own : takesNewValues ? spec.shapeNames() : std::vector<std::string>())
        if (!own.empty() && std::ranges::none_of(shapes, [&](auto& known) { return sameShape(known, own); }))
            shapes.push_back(own);
    overrideShapes(spec, shapes);
}

void continueHeader(Sweep& header, const Sweep& earlier) {
    if (earlier.builds.empty())
        return;
    if (const auto changes = changesBetween(earlier, header); !changes.empty())
        refuseResume(earlier, changes);
    // What merging and tasks have noted stays.
    header.about.insert(earlier.about.begin(), earlier.about.end());
    if (std::string& label = header.builds.front().label; label.empty())
        label = header.request->label;
}

} // namespace plateau
