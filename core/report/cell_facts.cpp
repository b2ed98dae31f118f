#include "core/report/cell_facts.h"

#include "core/analysis/data/axis_roles.h"
#include "core/analysis/data/cell_names.h"
#include "core/model/known_facts.h"
#include "core/report/counter_wording.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {
namespace {

using FactList = std::vector<LabelledText>;

void addMeasurement(const Terrain& terrain, const Reading& reading, const Configuration& configuration,
                    FactList& list) {
    const Summary summary = terrain.summary(configuration);
    const Scale scale = scaleOf(terrain);
    list.push_back({"median", scale.withUnit(summary.median)});
    if (summary.spread)
        list.push_back({fmt::format("spread ({})", spreadKindName(summary.kind)),
                        fmt::format("{} ({})", scale.spreadWithUnit(*summary.spread),
                                    formatPercent(summary.relativeSpread().value_or(0)))});
    else
        list.push_back({"spread", "unknown"});
    if (summary.reps > 0)
        list.push_back({"samples", formatCount(summary.reps)});
    if (reading.yardstick != nullptr && &configuration != reading.yardstick) {
        const bool tie = ties(summary, terrain.summary(*reading.yardstick));
        list.push_back(
            {"against the fastest", formatLoss(reading.loss(configuration)) + (tie ? ", a tie" : "")});
    }

    const Group& group = terrain.group();
    const double ms = configuration.summary.median;
    if (group.flops && group.metric.unit == "ms") {
        const double giga = *group.flops / ms * 1e-6;
        list.push_back({"throughput", giga >= 1000 ? formatSignificant(giga / 1000, 3) + " TFLOP/s"
                                                   : formatSignificant(giga, 3) + " GFLOP/s"});
    }
    if (group.bytes && group.metric.unit == "ms")
        list.push_back({"bandwidth", formatSignificant(*group.bytes / ms * 1e-6, 3) + " GB/s"});
}

void addConditions(const std::vector<Conditions>& conditions, FactList& list) {
    const auto addRange = [&](const char* label, std::optional<double> Conditions::*field, const char* unit) {
        std::vector<double> values;
        for (const auto& one : conditions)
            if (one.*field)
                values.push_back(*(one.*field));
        if (values.empty())
            return;
        const std::string least = formatFixed(std::ranges::min(values), 0);
        const std::string greatest = formatFixed(std::ranges::max(values), 0);
        list.push_back({label, fmt::format("{}{} {}", least, least == greatest ? "" : "–" + greatest, unit)});
    };
    addRange("SM clock", &Conditions::smClockMhz, "MHz");
    addRange("temperature", &Conditions::temperatureC, "°C");
    addRange("power", &Conditions::powerW, "W");
    const auto isThrottled = [](const Conditions& one) { return !one.throttle.empty(); };
    if (const auto first = std::ranges::find_if(conditions, isThrottled); first != conditions.end())
        list.push_back(
            {"throttled", fmt::format("{} of {}: {}", std::ranges::count_if(conditions, isThrottled),
                                      conditions.size(), first->throttle)});
}

FactList outcomeFacts(const Terrain& terrain, const Reading& reading, const Configuration& configuration) {
    FactList list;

    const Facts& facts = terrain.table().row(configuration).facts();
    if (configuration.status == Status::ok) {
        addMeasurement(terrain, reading, configuration, list);
        if (terrain.sweep().statesVerification() || facts.outputVerified)
            list.push_back({"output", facts.outputVerified   ? "verified"
                                      : facts.outputAgreed() ? "agrees with the others"
                                                             : "unverified"});
        if (terrain.sweep().statesVerification() && !facts.buildVerified)
            list.push_back({"build", "unverified"});
        if (configuration.failedOnce()) {
            const Row& failure = terrain.sweep().rows[configuration.earlierFailure];
            list.push_back(
                {"failed once", fmt::format("{}: {}", statusName(failure.status), failure.facts().reason)});
        }
    } else if (const std::string reason = terrain.table().reason(configuration); !reason.empty()) {
        list.push_back({"reason", reason});
    }
    return list;
}

void appendFacts(FactList& list, const FactList& more) {
    list.insert(list.end(), more.begin(), more.end());
}

std::string measurementText(const Measurement& one) {
    const std::string& unit = one.metric.unit;
    if (one.metric.name == energyName && one.samples.size() > 1) {
        auto bursts = one.samples;
        return medianWithSpread(summarise(bursts), Scale(one.value, unit));
    }
    if (unit == "B")
        return formatBytes(one.value);
    if (unit == fractionUnit)
        return formatPercent(one.value);
    if (unit == "ms")
        return Scale(one.value, unit).withUnit(one.value);
    const std::string exact = formatExact(one.value);
    return (isWhole(one.value) || exact.size() <= 8 ? exact : formatSignificant(one.value, 6)) +
           (unit.empty() || unit == one.metric.name ? "" : " " + unit);
}

} // namespace

std::string standingOf(const Reading& reading, const Point& at) {
    if (const Configuration* configuration = reading.terrain->find(at))
        return standingOf(reading, *configuration);
    return reading.role(at) == Role::hole     ? "no row: a hole"
           : reading.terrain->sweep().request ? "not tried"
                                              : "no row";
}

std::string standingOf(const Reading& reading, const Configuration& configuration) {
    if (configuration.status != Status::ok)
        return std::string(statusName(configuration.status));
    if (&configuration == reading.pick && reading.role(configuration) != Role::borderline)
        return "steadiest pick";
    switch (reading.role(configuration)) {
    case Role::firm: return "on the plateau";
    case Role::borderline: return "borderline";
    case Role::stray: return "fast, but on no plateau";
    case Role::spike: {
        const Spike& spike = *std::ranges::find(reading.spikes, &configuration, &Spike::configuration);
        return spike.confirmed ? "spike, confirmed" : spike.luck ? "spike, luck" : "spike";
    }
    case Role::unread: return "between the sawtooth's multiples";
    default: return "off the plateau";
    }
}

std::vector<LabelledText> rowFacts(const Facts& facts) {
    FactList list;
    FactList others;
    for (const Measurement& one : facts.measurements) {
        const KnownMeasurement known = knownAs(one.metric.name);
        const bool isResource = known.hasColumn && known.unit != "ms";
        const bool isCount = facts.isProfiled() && isCounter(known.name);
        (isResource || known.name == energyName ? list : others)
            .push_back({std::string(known.label),
                        isCount ? formatCounter(known.name, one.value) : measurementText(one)});
    }
    addConditions(facts.conditions, list);
    if (!facts.launch.empty())
        list.push_back({"launch", facts.launch});
    if (!facts.codeHash.empty())
        list.push_back({"machine code", facts.codeHash.substr(0, 12)});
    appendFacts(list, others);
    for (const auto& [name, text] : facts.notes)
        list.push_back({name, text});
    return list;
}

std::vector<LabelledText> configurationFacts(const Reading& reading, const Configuration& configuration) {
    FactList list{{"standing", standingOf(reading, configuration)}};
    appendFacts(list, outcomeFacts(*reading.terrain, reading, configuration));
    appendFacts(list, rowFacts(reading.terrain->table().row(configuration).facts()));
    return list;
}

std::string macroName(const Sweep& sweep, const std::string& axis) {
    // A measured sweep knows its macros. In an imported one, tile sizes are upper-case by custom.
    if (std::string macro = sweep.aboutText("macro " + axis); !macro.empty())
        return macro;
    return !sweep.planned && tileDimension(axis) ? toUpper(axis) : axis;
}

std::string defineFlags(const Sweep& sweep, const Point& at) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : settingsOf(sweep, at))
        flags.push_back(fmt::format("-D{}={}", macroName(sweep, name), value.text()));
    return shellLine(flags);
}

} // namespace plateau
