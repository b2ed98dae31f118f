#include "core/model/known_facts.h"

#include "core/support/numbers.h"

namespace plateau {
namespace {

constexpr std::string_view propertyPrefix = "property ";

} // namespace

std::optional<double> numberFact(const Facts& facts, std::string_view name) {
    for (const auto& [key, value] : facts.extras)
        if (key == name && value.isNumber())
            return value.number();
    return std::nullopt;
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

} // namespace plateau
