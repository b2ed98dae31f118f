#include "core/model/row.h"

#include <algorithm>

namespace plateau {

bool Facts::outputAgreed() const {
    return std::ranges::any_of(notes, [](const auto& note) { return note.first == crossCheckNote; });
}

const Measurement* Facts::measurement(std::string_view name) const {
    for (const Measurement& one : measurements)
        if (one.metric.name == name)
            return &one;
    return nullptr;
}

std::optional<double> Facts::measured(std::string_view name) const {
    const Measurement* one = measurement(name);
    return one != nullptr ? std::optional(one->value) : std::nullopt;
}

void Facts::addSamples(const Metric& metric, std::vector<double> values) {
    if (values.empty())
        return;
    auto known =
        std::ranges::find_if(measurements, [&](auto& one) { return one.metric.name == metric.name; });
    if (known == measurements.end())
        known = measurements.insert(known, {metric});
    else if (known->samples.empty())
        values.insert(values.begin(), known->value);
    else
        values.insert(values.begin(), known->samples.begin(), known->samples.end());
    known->value = median(values);
    if (values.size() > 1)
        known->samples = std::move(values);
}

void Facts::measure(std::string_view name, std::optional<double> value) {
    if (!value)
        return;
    std::erase_if(measurements, [&](const Measurement& one) { return one.metric.name == name; });
    measurements.push_back({metricNamed(name), *value});
}

const Facts& Row::facts() const {
    static const Facts nothing;
    return details ? *details : nothing;
}

std::string Facts::note(std::string_view name) const {
    const auto found = std::ranges::find(notes, name, &std::pair<std::string, std::string>::first);
    return found == notes.end() ? "" : found->second;
}

} // namespace plateau
