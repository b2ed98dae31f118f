#include "core/formats/sweep_json.h"

#include "core/formats/input/encoding.h"
#include "core/formats/limits.h"
#include "core/model/format1.h"
#include "core/model/plan_json.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau::formats {
namespace {

void readInto(std::string& text, const Json& json) {
    text = json.text();
}

void readInto(std::optional<double>& number, const Json& json) {
    number = json.number();
}

void readInto(bool& flag, const Json& json) {
    flag = json.isTrue();
}

template <typename Owner, typename... Lists>
Owner readFields(const Json& object, const Lists&... lists) {
    Owner owner;
    const auto readList = [&](const auto& fields) {
        for (const auto& [key, member] : fields)
            readInto(owner.*member, object[key]);
    };
    (readList(lists), ...);
    return owner;
}

std::map<std::string, std::string> readTexts(const Json& object) {
    std::map<std::string, std::string> texts;
    for (const auto& [name, text] : object.members())
        texts.emplace(name, text.text());
    return texts;
}

Value readValue(const Json& json) {
    if (json.kind() == Json::Kind::number)
        return Value(*json.number());
    return json.isObject() ? Value::parse(json["number"].text()) : Value::word(json.text());
}

template <typename Enum, std::size_t Count>
Enum readEnum(const EnumNames<Enum, Count>& names, const Json& json, std::string_view field) {
    const auto value = names.parse(json.text());
    if (!value)
        throw Error("its {} is '{}', not {}", field, oneLine(json.text(), 40), names.choices());
    return *value;
}

double readFigure(const Json& json, bool isOk) {
    const auto number = json.number();
    if (isOk && !(number > 0))
        throw Error("it is ok, but '{}' is no figure above zero", oneLine(json.text(), 40));
    return number.value_or(0);
}

Metric readMetric(const Json& json) {
    return {json["name"].text(), json["unit"].text(), json["higher_is_better"].isTrue()};
}

Facts readFacts(const Json& json) {
    auto facts = readFields<Facts>(json, factTexts, factFlags);
    facts.attempt = static_cast<int>(std::clamp(json["attempt"].number().value_or(0), 0.0, 1e6));
    for (const Json& conditions : json["conditions"].items())
        facts.conditions.push_back(readFields<Conditions>(conditions, conditionTexts, conditionNumbers));
    for (const KnownMeasurement& known : knownMeasurements)
        facts.measure(known.name, known.hasColumn ? json[known.name].number() : std::nullopt);
    for (const Json& extra : json["extras"].items()) {
        const auto parts = extra.items();
        if (parts.size() < 2)
            continue;
        const Metric metric = parts.size() > 2 ? readMetric(parts[2]) : metricNamed(parts[0].text());
        std::vector<double> samples;
        if (parts[1].kind() == Json::Kind::array)
            for (const Json& sample : parts[1].items())
                samples.push_back(readFigure(sample, false));
        else if (const Value value = readValue(parts[1]); value.isNumber())
            samples = {value.number()};
        else
            facts.notes.emplace_back(parts[0].text(), value.text());
        facts.addSamples(metric, std::move(samples));
    }
    return facts;
}

Row readRow(const Json& json, const Sweep& sweep, SweepIndex& index) {
    Row row{.status = readEnum(statusName, json["status"], "status")};
    const auto at = json["at"].items();
    if (at.size() != sweep.axes.size())
        throw Error("it has {} for {} axes", formatCount(at.size(), "value"), sweep.axes.size());
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        row.at.push_back(at[axis] ? index.value(axis, readValue(at[axis])) : noValue);
    const double group = json["group"].number().value_or(-1);
    if (!isWhole(group) || group < 0 || group >= static_cast<double>(sweep.groups.size()))
        throw Error("there is no group '{}'", oneLine(json["group"].text(), 40));
    row.group = static_cast<std::uint32_t>(group);

    const bool isOk = row.status == Status::ok;
    for (const Json& sample : json["samples"].items())
        row.samples.push_back(readFigure(sample, isOk));
    if (const Json given = json["given"])
        row.given =
            Summary{readFigure(given["median"], isOk), given["spread"].number(),
                    readEnum(spreadKindName, given["kind"], "kind of spread"),
                    static_cast<std::uint32_t>(std::clamp(given["reps"].number().value_or(0), 0.0, 4e9))};
    if (row.given && row.given->spread.value_or(0) < 0)
        throw Error("its spread is negative");
    if (Facts facts = readFacts(json); facts != Facts()) {
        if (!facts.conditions.empty() && facts.conditions.size() != row.samples.size())
            throw Error("it has conditions for {}, not {}", formatCount(facts.conditions.size(), "sample"),
                        row.samples.size());
        row.details = std::make_shared<const Facts>(std::move(facts));
    }
    return row;
}

Group readGroup(const Json& json, const ImportOptions& options) {
    auto group = readFields<Group>(json, groupTexts, groupNumbers);
    group.other = readTexts(json["other"]);
    group.metric = readMetric(json["metric"]);
    if (!options.shape.empty())
        group.askedShape = validUtf8(options.shape);
    return group;
}

} // namespace

bool isSweepJson(const Json& root) {
    return static_cast<bool>(root["plateau_sweep"]);
}

Sweep readSweepJson(const Json& root, const ImportOptions& options) {
    const auto version = root["plateau_sweep"].number();
    if (version < 1.0 || version > static_cast<double>(sweepJsonVersion))
        throw Error("a newer Plateau wrote it (version {} of the format, not {}); update this one",
                    oneLine(root["plateau_sweep"].text(), 20), sweepJsonVersion);
    if (options != ImportOptions{.format = options.format,
                                 .metric = options.metric,
                                 .unit = options.unit,
                                 .higherIsBetter = options.higherIsBetter,
                                 .shape = options.shape})
        throw Error("Plateau's own JSON says what everything is, so only --shape can correct it");
    if (root["axes"].items().size() > maxAxes || root["groups"].items().size() > maxGroups)
        throw Error("it has more than the limit of {} axes or {} groups", maxAxes, formatCount(maxGroups));

    Sweep sweep{.name = root["name"].text(),
                .createdAt = root["created_at"].text(),
                .state = readEnum(sweepStateName, root["state"], "state"),
                .planned = root["planned"].isTrue(),
                .about = readTexts(root["about"])};
    // Nothing is measuring into a copy.
    if (sweep.state == SweepState::running || sweep.state == SweepState::interrupted)
        sweep.state = SweepState::stopped;
    for (const Json& warning : root["warnings"].items())
        sweep.warnings.push_back({warning["code"].text(), warning["message"].text()});
    for (const Json& build : root["builds"].items()) {
        sweep.builds.push_back(readFields<Build>(build, buildTexts));
        sweep.builds.back().parts = readTexts(build["parts"]);
    }
    for (const Json& group : root["groups"].items())
        sweep.groups.push_back(readGroup(group, options));

    SweepIndex index(sweep);
    for (const Json& axis : root["axes"].items()) {
        const std::size_t place = index.axis(axis["name"].text());
        for (const Json& value : axis["values"].items())
            index.value(place, readValue(value));
    }
    if (version == 1) {
        liftRequestFromAbout(sweep);
    } else if (root["request"]) {
        sweep.request = parseRequestJson(root["request"].source());
        sweep.space = parseSpaceJson(root["space"].source());
    }
    for (const auto& [shape, fraction] : root["drift"].members())
        sweep.drift.emplace(shape, std::max(fraction.number().value_or(0), 0.0));
    for (const Json& row : root["rows"].items()) {
        try {
            sweep.rows.push_back(readRow(row, sweep, index));
        } catch (const Error& error) {
            throw Error("row {}: {}; export the sweep again", sweep.rows.size() + 1, error.what());
        }
    }
    return sweep;
}

} // namespace plateau::formats
