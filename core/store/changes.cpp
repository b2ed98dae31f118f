#include "core/store/changes.h"

#include "core/model/build_parts.h"
#include "core/model/known_facts.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/core.h>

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
        if (was == is || (part::isOptional(name) && (!before.contains(name) || !after.contains(name))))
            continue;
        if (name == part::installed)
            changes.emplace_back("installed headers, libraries or packages that it reads have changed");
        else if (!part::fileOf(name).empty())
            changes.push_back(part::fileOf(name) + (was.empty()  ? " is new"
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

} // namespace

std::vector<std::string> changesBetween(const Build& earlier, const Build& later) {
    std::vector<std::string> changes;
    listChanges(earlier.parts, later.parts, changes);
    return changes;
}

std::vector<std::string> changesBetween(const Sweep& earlier, const Sweep& later) {
    std::vector<std::string> changes;
    if (earlier.builds.size() != later.builds.size())
        changes.push_back(fmt::format("it had {} and would now have {}",
                                      formatCount(earlier.builds.size(), "build"), later.builds.size()));
    for (std::size_t i = 0; i < std::min(earlier.builds.size(), later.builds.size()); ++i)
        listChanges(earlier.builds[i].parts, later.builds[i].parts, changes);
    if (storedList(earlier, sideLabelsKey).size() != storedList(later, sideLabelsKey).size())
        changes.emplace_back("one measures two builds together, and the other does not");
    listChanges(methodOf(earlier), methodOf(later), changes);
    if (changes.empty() && !std::ranges::equal(earlier.builds, later.builds, {}, &Build::hash, &Build::hash))
        changes.emplace_back("its build has another hash");
    // A command's groups are whatever it prints.
    if (ranCommand(earlier))
        return changes;
    for (const auto& group : earlier.groups)
        for (const auto& now : later.groups)
            if (changes.empty() && group.shape == now.shape && group.askedShape == now.askedShape &&
                group.other == now.other && group != now)
                changes.emplace_back("the spec's name, dimensions or [work] were edited");
    return changes;
}

} // namespace plateau
