#include "core/compare/fairness.h"

#include "core/model/build_parts.h"
#include "core/model/known_facts.h"
#include "core/model/shape.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

using Particulars = std::map<std::string, std::string>;

const Build* buildOfSide(const GroupSource& side) {
    return side.table->sweep().buildOf(side.group->group);
}

std::string partOf(const GroupSource& side, const std::string& name) {
    const Build* build = buildOfSide(side);
    return build != nullptr && build->parts.contains(name) ? build->parts.at(name) : "";
}

template <typename Visit>
void forEachFacts(const GroupSource& side, const Visit& visit) {
    for (const Configuration& configuration : side.group->configurations)
        if (configuration.status == Status::ok)
            visit(side.table->row(configuration).facts());
}

std::optional<double> medianClock(const GroupSource& side, std::optional<double> Conditions::*clock) {
    std::vector<double> readings;
    forEachFacts(side, [&](const Facts& facts) {
        for (const Conditions& conditions : facts.conditions)
            if (conditions.*clock)
                readings.push_back(*(conditions.*clock));
    });
    return readings.empty() ? std::nullopt : std::optional(median(std::move(readings)));
}

/// Empty where no sample's conditions are known.
std::string throttling(const GroupSource& side) {
    double all = 0;
    double throttled = 0;
    forEachFacts(side, [&](const Facts& facts) {
        for (const Conditions& conditions : facts.conditions) {
            all += conditions.smClockMhz ? 1 : 0;
            throttled += conditions.throttle.empty() ? 0 : 1;
        }
    });
    // In tenths, so that a few samples more or less are no difference.
    return all == 0 ? "" : formatPercent(std::round(10 * throttled / all) / 10) + " of samples";
}

/// What is known of how one side was measured. Only what both know can be said to differ.
Particulars circumstances(const GroupSource& side) {
    const Sweep& sweep = side.table->sweep();
    const Group& group = side.group->group;
    Particulars known{{"kernel", group.kernel}, {"shape", group.shape},
                      {"device", group.device}, {"timing scope", group.scope},
                      {"cache", group.cache},   {"throttling", throttling(side)}};
    known.insert(group.other.begin(), group.other.end());
    known.erase("side");
    for (const char* name : {"driver", "host", "arguments", "reference"})
        known[name] = sweep.aboutText(name);
    if (const Build* build = buildOfSide(side))
        known["commit"] = build->commit.substr(0, 12);
    forEachFacts(side, [&](const Facts& facts) { known.try_emplace("card", facts.deviceId); });
    std::erase_if(known, [](const auto& entry) { return entry.second.empty(); });
    return known;
}

std::string valueList(const std::vector<Value>& values) {
    return values.empty() ? "no such axis" : oneLine(joinValues(values, ", "), 60);
}

} // namespace

bool codeTellsAll(const GroupPair& pair) {
    const Both<Particulars> known{circumstances(pair.sides[0]), circumstances(pair.sides[1])};
    for (const char* name : {"shape", "device", "timing scope", "cache", "driver", "arguments"})
        if (known[0].contains(name) != known[1].contains(name) ||
            (known[0].contains(name) && known[0].at(name) != known[1].at(name)))
            return false;
    for (const char* name : {"entry", "arguments"})
        if (partOf(pair.sides[0], name) != partOf(pair.sides[1], name))
            return false;
    // The code's hash covers neither the libraries that it calls nor its data.
    for (const GroupSource& side : pair.sides)
        for (const auto& entry : buildOfSide(side) != nullptr ? buildOfSide(side)->parts : Particulars())
            if (const std::string file = part::fileOf(entry.first);
                (file.find(".so") != std::string::npos || file.ends_with(".npy") ||
                 entry.first == part::installed) &&
                partOf(pair.sides[0], entry.first) != partOf(pair.sides[1], entry.first) &&
                (!file.empty() || !partOf(pair.sides[0], entry.first).empty()))
                return false;
    // A command's hash is of one file, and says nothing of its script, its libraries or its environment.
    return !partOf(pair.sides[0], "entry").empty();
}

void listDifferences(const GroupPair& pair, const MatchedCells& matched, Comparison& comparison) {
    const auto add = [&](const std::string& what, const std::string& first, const std::string& second) {
        const Difference difference{what, {first, second}};
        // Each group has clocks of its own, and one line says enough.
        if (first != second && std::ranges::count(comparison.differences, what, &Difference::what) == 0)
            comparison.differences.push_back(difference);
    };

    const Both<const Build*> builds{buildOfSide(pair.sides[0]), buildOfSide(pair.sides[1])};
    if (builds[0] != nullptr && builds[1] != nullptr && !builds[0]->parts.empty() &&
        !builds[1]->parts.empty()) {
        Particulars parts = builds[0]->parts;
        parts.insert(builds[1]->parts.begin(), builds[1]->parts.end());
        for (const auto& entry : parts) {
            const auto spell = [&](std::size_t side) {
                const std::string text = partOf(pair.sides.at(side), entry.first);
                return text.empty() ? "none"
                       : !part::fileOf(entry.first).empty() || entry.first == part::installed
                           ? "hash " + text.substr(0, 8)
                           : text;
            };
            if (!part::isOptional(entry.first) || (spell(0) != "none" && spell(1) != "none"))
                add(entry.first, spell(0), spell(1));
        }
    } else if (!pair.sides[0].group->group.build.empty() && !pair.sides[1].group->group.build.empty()) {
        add("build", pair.sides[0].group->group.build, pair.sides[1].group->group.build);
    }

    const Particulars second = circumstances(pair.sides[1]);
    for (const auto& [name, value] : circumstances(pair.sides[0]))
        if (second.contains(name) && (name != "shape" || !sameShape(value, second.at(name))))
            add(name, value, second.at(name));
    for (const auto& [name, clock] :
         {std::pair{"SM clock", &Conditions::smClockMhz}, {"memory clock", &Conditions::memoryClockMhz}}) {
        const Both<std::optional<double>> speeds{medianClock(pair.sides[0], clock),
                                                 medianClock(pair.sides[1], clock)};
        if (speeds[0] && speeds[1] && std::abs(*speeds[1] - *speeds[0]) > *speeds[0] * defaultFloor / 2)
            add(name, formatFixed(*speeds[0], 0) + " MHz", formatFixed(*speeds[1], 0) + " MHz");
    }
    for (const auto& [name, values] : matched.setAside)
        add(name, valueList(values[0]), valueList(values[1]));
}

void describeSides(const GroupPair& pair, Comparison& comparison) {
    std::vector<Both<std::string>> choices(5);
    for (const auto side : bothBuilds) {
        const GroupSource& source = pair.sides.at(side);
        const Sweep& sweep = source.table->sweep();
        const Build* build = buildOfSide(source);
        choices[0].at(side) = build != nullptr ? build->label : "";
        // Two revisions that come to one build share its label.
        if (const auto labels = storedList(sweep, sideLabelsKey);
            comparison.together && sweep.builds.size() == 1 && pair.sides[0].table == pair.sides[1].table &&
            labels.size() == 2)
            choices[0].at(side) = labels.at(side);
        choices[1].at(side) = comparison.together ? source.group->group.kernel : sweep.name;
        choices[2].at(side) =
            sweep.id > 0 ? fmt::format("{} #{}", sweep.name, sweep.id) : sweep.aboutText("file");
        choices[3].at(side) = build != nullptr ? "build " + build->hash.substr(0, 8) : "";
        choices[4].at(side) =
            (choices[0].at(side).empty() ? sweep.name : choices[0].at(side)) + (side == 0 ? "" : " again");
    }
    comparison.names =
        *std::ranges::find_if(choices.begin(), choices.end() - 1, [](const Both<std::string>& names) {
            return !names[0].empty() && !names[1].empty() && names[0] != names[1];
        });
    for (auto& name : comparison.names)
        name = oneLine(name, 100);

    const auto lacks = [&](const auto& knows) { return !knows(pair.sides[0]) || !knows(pair.sides[1]); };
    auto& unrecorded = comparison.unrecorded;
    if (lacks([](const GroupSource& side) { return !partOf(side, "compiler").empty(); }))
        unrecorded = {"flags", "compiler"};
    if (lacks([](const GroupSource& side) {
            return buildOfSide(side) != nullptr && !buildOfSide(side)->parts.empty();
        }))
        unrecorded.insert(unrecorded.begin(), "source");
    if (comparison.together)
        return;
    for (const char* name : {"device", "shape", "timing scope"})
        if (lacks([&](const GroupSource& side) { return circumstances(side).contains(name); }))
            unrecorded.emplace_back(name);
    // A CPU has neither, as far as Plateau knows.
    if (pair.sides[0].table->sweep().aboutText("backend") == "cpu")
        return;
    if (lacks([](const GroupSource& side) { return circumstances(side).contains("driver"); }))
        unrecorded.emplace_back("driver");
    if (lacks([](const GroupSource& side) { return medianClock(side, &Conditions::smClockMhz).has_value(); }))
        unrecorded.emplace_back("clocks");
}

} // namespace plateau
