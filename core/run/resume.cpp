#include "core/run/resume.h"

#include "core/model/shape.h"
#include "core/run/build_pair.h"
#include "core/run/identity.h"
#include "core/spec/overrides.h"
#include "core/store/changes.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {

void refuseResume(const Sweep& earlier, const std::vector<std::string>& changes) {
    throw Error("cannot add to sweep {}, because its build or method changed: {}. Start a new sweep instead "
                "(without --resume)",
                earlier.id, join(changes, "; "));
}

void adoptGrid(Spec& spec, const Sweep& earlier, bool takesNewValues) {
    if (axisNames(spec.axes) != axisNames(earlier.axes))
        refuseResume(earlier,
                     {fmt::format("the axes were {} and are now {}", joinAsList(axisNames(earlier.axes)),
                                  joinAsList(axisNames(spec.axes)))});
    // The spec's own values only count where the earlier run used them too.
    const auto overriddenBefore = split(earlier.aboutText("overridden"), ',');
    const auto takesNew = [&](const std::string& name) {
        return takesNewValues &&
               (spec.overridden.contains(name) || std::ranges::count(overriddenBefore, name) == 0);
    };
    for (std::size_t axis = 0; axis < spec.axes.size(); ++axis) {
        auto values = earlier.axes[axis].values;
        if (takesNew(spec.axes[axis].name))
            addMissing(values, spec.axes[axis].values);
        spec.axes[axis].values = values;
    }

    const std::string shapes = earlier.aboutText("shapes");
    const bool takesShapes = takesNew("shape");
    if (spec.backend == Backend::command) {
        const std::string now =
            spec.dimensions.empty() ? spec.command.shape : formatShape(spec.shapes.front());
        if (takesShapes && !sameShape(now, shapes))
            refuseResume(earlier, {fmt::format("the shape changed from '{}' to '{}'", shapes, now)});
    }
    if (!shapes.empty()) {
        const auto own = spec.shapes;
        overrideShapes(spec, spec.backend == Backend::command ? std::vector{shapes} : split(shapes, ';'));
        if (takesShapes)
            addMissing(spec.shapes, own);
    }
    spec.overridden.insert(overriddenBefore.begin(), overriddenBefore.end());
    spec.overridden.erase("");
}

void checkUnchanged(const Sweep& earlier, const Sweep& header) {
    if (const auto changes = changesBetween(earlier, header); !changes.empty())
        refuseResume(earlier, changes);
}

RunRequest storedRequest(const std::filesystem::path& database, const Sweep& earlier) {
    RunRequest request{.spec = specOf(earlier),
                       .database = database,
                       .device = static_cast<int>(parseNumber(earlier.aboutText("device index")).value_or(0)),
                       .resume = true,
                       .sweep = earlier.id,
                       .against = storedSecondBuild(earlier),
                       .place = storedPlacement(earlier),
                       .shard = storedShard(earlier)};
    adoptGrid(request.spec, earlier, false);
    return request;
}

RunRequest resumeRequest(const std::filesystem::path& database, std::int64_t sweep) {
    const Sweep earlier = loadSweep(database, sweep);
    RunRequest request = storedRequest(database, earlier);
    request.spec = specOf(earlier);
    adoptGrid(request.spec, earlier);
    return request;
}

} // namespace plateau
