#include "core/model/known_facts.h"

#include "core/support/numbers.h"

#include <fmt/core.h>

namespace plateau {
namespace {

constexpr std::string_view propertyPrefix = "property ";

} // namespace

std::string sideOf(const Group& group) {
    const auto found = group.other.find(side::key);
    return found == group.other.end() ? "" : found->second;
}

bool ranCommand(const Sweep& sweep) {
    return sweep.aboutText("backend") == "command";
}

bool canMeasureMore(const Sweep& sweep) {
    return sweep.id != 0 && sweep.state != SweepState::imported && sweep.aboutText("content").empty();
}

bool ranOnCard(const Sweep& sweep) {
    return sweep.about.contains(std::string(propertyPrefix) + "sm_count");
}

DeviceProperties deviceProperties(const Sweep& sweep) {
    DeviceProperties properties;
    for (const auto& [key, text] : sweep.about)
        if (const auto number = parseNumber(text); number && key.starts_with(propertyPrefix))
            properties[key.substr(propertyPrefix.size())] = *number;
    return properties;
}

void setDeviceProperties(Sweep& sweep, const DeviceProperties& properties) {
    for (const auto& [name, number] : properties)
        sweep.about[std::string(propertyPrefix) + name] = formatExact(number);
}

void storeList(Sweep& sweep, std::string_view name, const std::vector<std::string>& texts) {
    for (std::size_t i = 0; i < texts.size(); ++i)
        sweep.about[fmt::format("{} {}", name, i)] = texts[i];
}

std::vector<std::string> storedList(const Sweep& sweep, std::string_view name) {
    std::vector<std::string> texts;
    while (sweep.about.contains(fmt::format("{} {}", name, texts.size())))
        texts.push_back(sweep.aboutText(fmt::format("{} {}", name, texts.size())));
    return texts;
}

} // namespace plateau
