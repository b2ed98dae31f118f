#include "core/analysis/data/group_names.h"

#include "core/model/known_facts.h"
#include "core/model/shape.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

std::string buildName(const Sweep& sweep, const Group& group) {
    const Build* build = sweep.buildOf(group);
    return build != nullptr && !build->label.empty() ? build->label : group.build.substr(0, 8);
}

/// "first build (fast)".
std::string sideText(const Sweep& sweep, const Group& group, const std::string& which) {
    const std::string name = buildName(sweep, group);
    return which + (which == side::control ? "" : " build") + (name.empty() ? "" : " (" + name + ")");
}

} // namespace

std::vector<std::pair<std::string, std::string>> groupKey(const Group& group) {
    std::vector<std::pair<std::string, std::string>> key{{"kernel", group.kernel}, {"shape", group.shape},
                                                         {"device", group.device}, {"build", group.build},
                                                         {"scope", group.scope},   {"cache", group.cache}};
    key.insert(key.end(), group.other.begin(), group.other.end());
    std::erase_if(key, [](const auto& entry) { return entry.second.empty(); });
    return key;
}

std::string shapeText(const Group& group) {
    const auto dimensions = parseShape(group.shape);
    if (dimensions.size() == 1 && dimensions.front().name.empty() && !group.dimensions.empty())
        return group.dimensions + " = " + group.shape;
    return dimensions.size() > 1 && dimensions.front().name.empty() ? replaceAll(group.shape, "x", "×")
                                                                    : group.shape;
}

std::string buildText(const Sweep& sweep, const Group& group) {
    const std::string name = buildName(sweep, group);
    return name.empty() ? "" : "build " + name;
}

std::string timingText(const Group& group) {
    const std::string timing = group.scope.empty() ? "" : group.scope + " time";
    return group.cache.empty() ? timing : timing + (timing.empty() ? "" : ", ") + group.cache + " cache";
}

KeyEntries sharedKey(const std::vector<const Group*>& groups) {
    KeyEntries shared = groups.empty() ? KeyEntries() : groupKey(*groups.front());
    for (const Group* group : groups)
        std::erase_if(shared, [key = groupKey(*group)](const auto& entry) {
            return std::ranges::count(key, entry) == 0;
        });
    return shared;
}

std::string titleAmong(const Sweep& sweep, const Group& own, const KeyEntries& shared) {
    const auto which = own.other.find(side::key);
    const bool isSide =
        which != own.other.end() &&
        (which->second == side::first || which->second == side::second || which->second == side::control);
    std::vector<std::string> pieces{own.kernel};
    for (const auto& entry : groupKey(own)) {
        if (entry.first == "kernel" || std::ranges::count(shared, entry) > 0)
            continue;
        if (entry.first == "shape")
            pieces.push_back(shapeText(own));
        else if (entry.first == "build")
            pieces.push_back(isSide ? "" : buildText(sweep, own));
        else if (isSide && entry.first == side::key)
            pieces.push_back(sideText(sweep, own, entry.second));
        else
            pieces.push_back(own.other.contains(entry.first) ? entry.first + " = " + entry.second
                                                             : entry.second);
    }
    return joinKnown(pieces);
}

std::string groupTitle(const ConfigurationTable& table, std::size_t group) {
    const std::string title = titleAmong(table.sweep(), table.groups()[group].group, table.sharedKey());
    return title.empty() ? table.sweep().name : title;
}

std::string joinKnown(std::vector<std::string> pieces) {
    std::erase(pieces, "");
    return join(pieces, " · ");
}

} // namespace plateau
