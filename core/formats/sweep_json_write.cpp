#include "core/formats/sweep_json.h"

#include "core/formats/input/encoding.h"
#include "core/model/plan_json.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace plateau::formats {
namespace {

// The text is put together piece by piece, since a tree of a million rows would take gigabytes.

std::string jsonOf(std::string_view text) {
    return nlohmann::json(validUtf8(std::string(text))).dump();
}

std::string jsonOf(double number) {
    return std::isfinite(number) ? formatExact(number) : "null";
}

/// A number keeps a spelling such as "1.50", which a JSON number would lose.
std::string jsonOf(const Value& value) {
    if (!value.isNumber())
        return jsonOf(value.text());
    return value.text() == formatExact(value.number())
               ? value.text()
               : fmt::format(R"({{"number": {}}})", jsonOf(value.text()));
}

template <typename Range, typename Spell>
std::string jsonArray(const Range& items, Spell spell, std::string_view gap = " ") {
    std::string text = "[";
    for (const auto& item : items)
        text.append(text.size() > 1 ? "," : "")
            .append(text.size() > 1 || gap != " " ? gap : "")
            .append(spell(item));
    return text += "]";
}

/// Leaves out what is empty.
class JsonObject {
public:
    JsonObject& raw(std::string_view key, std::string_view json) {
        if (json != "[]" && json != "{}")
            text_.append(text_.size() > 1 ? ", " : "").append(jsonOf(key)).append(": ").append(json);
        return *this;
    }
    JsonObject& add(std::string_view key, const std::string& text) {
        return text.empty() ? *this : raw(key, jsonOf(text));
    }
    JsonObject& add(std::string_view key, const std::optional<double>& number) {
        return number ? raw(key, jsonOf(*number)) : *this;
    }
    JsonObject& add(std::string_view key, bool flag) { return flag ? raw(key, "true") : *this; }
    JsonObject& add(std::string_view key, const std::map<std::string, std::string>& entries) {
        JsonObject object;
        for (const auto& [name, text] : entries)
            object.raw(name, jsonOf(text));
        return raw(key, object.text());
    }
    template <typename Owner, typename Fields>
    JsonObject& addFields(const Owner& owner, const Fields& fields) {
        for (const auto& [key, member] : fields)
            add(key, owner.*member);
        return *this;
    }
    std::string text() const { return text_ + "}"; }

private:
    std::string text_ = "{";
};

std::string metricJson(const Metric& metric) {
    return JsonObject()
        .add("name", metric.name)
        .add("unit", metric.unit)
        .add("higher_is_better", metric.higherIsBetter)
        .text();
}

/// An extra is a name and a value or its samples, and a metric where the name does not imply it.
void addResults(const Facts& facts, JsonObject& object) {
    std::vector<std::string> extras;
    for (const auto& [metric, value, samples] : facts.measurements) {
        if (knownAs(metric.name).hasColumn)
            object.raw(metric.name, jsonOf(value));
        else
            extras.push_back(fmt::format(
                "[{}, {}{}]", jsonOf(metric.name),
                samples.empty() ? jsonOf(value) : jsonArray(samples, [](double one) { return jsonOf(one); }),
                metric == metricNamed(metric.name) ? "" : ", " + metricJson(metric)));
    }
    for (const auto& [name, text] : facts.notes)
        extras.push_back(fmt::format("[{}, {}]", jsonOf(name), jsonOf(text)));
    object.raw("extras", "[" + join(extras, ", ") + "]");
}

std::string groupJson(const Group& group) {
    return JsonObject()
        .addFields(group, groupTexts)
        .add("other", group.other)
        .raw("metric", metricJson(group.metric))
        .addFields(group, groupNumbers)
        .text();
}

std::string rowJson(const Sweep& sweep, const Row& row) {
    std::size_t axis = 0;
    const auto valueAt = [&](std::uint32_t value) {
        const auto& values = sweep.axes[axis++].values;
        return value == noValue ? "null" : jsonOf(values[value]);
    };
    JsonObject object;
    object.raw("at", jsonArray(row.at, valueAt))
        .raw("group", std::to_string(row.group))
        .raw("status", jsonOf(statusName(row.status)));
    object.raw("samples", jsonArray(row.samples, [](double sample) { return jsonOf(sample); }));
    if (row.given)
        object.raw("given", JsonObject()
                                .raw("median", jsonOf(row.given->median))
                                .add("spread", row.given->spread)
                                .raw("kind", jsonOf(spreadKindName(row.given->kind)))
                                .raw("reps", std::to_string(row.given->reps))
                                .text());
    const Facts& facts = row.facts();
    object.addFields(facts, factTexts).addFields(facts, factFlags);
    if (facts.attempt > 0)
        object.raw("attempt", std::to_string(facts.attempt));
    object.raw("conditions", jsonArray(facts.conditions, [](const Conditions& conditions) {
                   return JsonObject()
                       .addFields(conditions, conditionTexts)
                       .addFields(conditions, conditionNumbers)
                       .text();
               }));
    addResults(facts, object);
    return object.text();
}

} // namespace

std::string writeSweepJson(const Sweep& sweep) {
    // What an import adds is left out, so that exporting it again gives the same file.
    auto about = sweep.about;
    about.erase("content");
    if (sweep.aboutText("format") == formatName(ImportFormat::plateau)) {
        about.erase("format");
        about.erase("file");
    }
    const auto axisJson = [](const Axis& axis) {
        return JsonObject()
            .add("name", axis.name)
            .raw("values", jsonArray(axis.values, [](auto& value) { return jsonOf(value); }))
            .text();
    };
    const auto buildJson = [](const Build& build) {
        return JsonObject().addFields(build, buildTexts).add("parts", build.parts).text();
    };
    const auto warningJson = [](const Warning& warning) {
        return JsonObject().add("code", warning.code).add("message", warning.message).text();
    };

    JsonObject drift;
    for (const auto& [shape, fraction] : sweep.drift)
        drift.raw(shape, jsonOf(fraction));
    std::string text = JsonObject()
                           .raw("plateau_sweep", std::to_string(sweepJsonVersion))
                           .add("name", sweep.name)
                           .add("created_at", sweep.createdAt)
                           .raw("state", jsonOf(sweepStateName(sweep.state)))
                           .add("planned", sweep.planned)
                           .add("about", about)
                           .raw("request", sweep.request ? requestJson(*sweep.request) : "{}")
                           .raw("space", sweep.request ? spaceJson(sweep.space) : "{}")
                           .raw("drift", drift.text())
                           .text();
    text.pop_back();
    constexpr std::string_view line = "\n  ";
    text.append(",\n \"warnings\": ").append(jsonArray(sweep.warnings, warningJson, line));
    text.append(",\n \"axes\": ").append(jsonArray(sweep.axes, axisJson, line));
    text.append(",\n \"builds\": ").append(jsonArray(sweep.builds, buildJson, line));
    text.append(",\n \"groups\": ").append(jsonArray(sweep.groups, groupJson, line));
    text.append(",\n \"rows\": ")
        .append(jsonArray(
            sweep.rows, [&](const Row& row) { return rowJson(sweep, row); }, line));
    return text += "}\n";
}

} // namespace plateau::formats
