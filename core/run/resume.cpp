#include "core/run/resume.h"

#include "core/model/shape.h"
#include "core/run/identity.h"
#include "core/spec/overrides.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

using Texts = std::map<std::string, std::string>;

void listChanges(const Texts& before, const Texts& after, std::vector<std::string>& changes) {
    Texts all = before;
    all.insert(after.begin(), after.end());
    for (const auto& entry : all) {
        const std::string& name = entry.first;
        const std::string was = before.contains(name) ? before.at(name) : "";
        const std::string is = after.contains(name) ? after.at(name) : "";
        if (was == is)
            continue;
        if (name.starts_with("file "))
            changes.push_back(name.substr(5) + (was.empty()  ? " is new"
                                                : is.empty() ? " is no longer used"
                                                             : " was edited"));
        else
            changes.push_back(fmt::format("{} changed from '{}' to '{}'", name, oneLine(was), oneLine(is)));
    }
}

Texts methodOf(const Sweep& sweep) {
    Texts method;
    for (const char* name :
         {"backend", "device", "arguments", "reference", "scope", "cache", "constraints", "binary"})
        method[name] = sweep.aboutText(name);
    return method;
}

[[noreturn]] void refuseResume(const Sweep& earlier, const std::vector<std::string>& changes) {
    throw Error("cannot resume sweep {}, because its build or method changed: {}. Leave out --resume to "
                "start a new sweep",
                earlier.id, join(changes, "; "));
}

template <typename Item>
void addMissing(std::vector<Item>& items, const std::vector<Item>& more) {
    for (const auto& item : more)
        if (std::ranges::count(items, item) == 0)
            items.push_back(item);
}

} // namespace

void adoptGrid(Spec& spec, const Sweep& earlier) {
    if (axisNames(spec.axes) != axisNames(earlier.axes))
        refuseResume(earlier,
                     {fmt::format("the axes were {} and are now {}", joinAsList(axisNames(earlier.axes)),
                                  joinAsList(axisNames(spec.axes)))});
    // The spec's own values only count where the earlier run used them too.
    const auto overriddenBefore = split(earlier.aboutText("overridden"), ',');
    const auto takesNew = [&](const std::string& name) {
        return spec.overridden.contains(name) || std::ranges::count(overriddenBefore, name) == 0;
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
    std::vector<std::string> changes;
    listChanges(earlier.builds.empty() ? Texts{} : earlier.builds.front().parts, header.builds.front().parts,
                changes);
    listChanges(methodOf(earlier), methodOf(header), changes);
    for (const auto& group : earlier.groups)
        for (const auto& now : header.groups)
            if (changes.empty() && group.shape == now.shape && group.askedShape == now.askedShape &&
                group != now)
                changes.emplace_back("the spec's name, dimensions or [work] were edited");
    if (!changes.empty())
        refuseResume(earlier, changes);
}

RunRequest resumeRequest(const std::filesystem::path& database, std::int64_t sweep) {
    const Sweep earlier = loadSweep(database, sweep);
    RunRequest request{.spec = specOf(earlier),
                       .database = database,
                       .device = static_cast<int>(parseNumber(earlier.aboutText("device index")).value_or(0)),
                       .resume = true,
                       .sweep = earlier.id};
    adoptGrid(request.spec, earlier);
    return request;
}

} // namespace plateau
