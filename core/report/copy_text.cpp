#include "core/report/copy_text.h"

#include "core/analysis/data/cell_names.h"
#include "core/formats/table/formula_guard.h"
#include "core/report/cell_facts.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {
namespace {

std::string tabbedLine(std::vector<std::string> entries) {
    for (std::string& entry : entries) {
        entry = formats::guardFormula(oneLine(entry, entry.size()));
        if (entry.find('"') != std::string::npos)
            entry = '"' + replaceAll(entry, "\"", "\"\"") + '"';
    }
    return join(entries, "\t") + "\n";
}

std::string pythonString(const std::string& text) {
    return '"' + replaceAll(replaceAll(oneLine(text, text.size()), "\\", "\\\\"), "\"", "\\\"") + '"';
}

std::string pythonValue(const Value& value) {
    if (value.isNumber())
        return formatExact(value.number());
    const std::string word = toLower(value.text());
    return word == "true" ? "True" : word == "false" ? "False" : pythonString(value.text());
}

/// The argument of `triton.Config` that an axis stands for; empty for one of the kernel's own.
std::string tritonOption(const std::string& axis) {
    const std::string name = toLower(axis);
    if (name == "warps" || name == "stages")
        return "num_" + name;
    return name == "num_warps" || name == "num_stages" || name == "num_ctas" || name == "maxnreg" ? name : "";
}

} // namespace

std::string plateauAsTable(const Reading& reading) {
    if (reading.plateaus.empty())
        return "";
    const Terrain& terrain = *reading.terrain;
    const std::string unit = terrain.metric().unit.empty() ? "" : " " + terrain.metric().unit;
    std::vector<std::string> header = axisNames(terrain.sweep().axes);
    header.insert(header.end(), {"median" + unit, "spread" + unit, "reps", "loss %", "standing"});
    std::string table = tabbedLine(header);
    for (const Configuration* one : reading.plateaus.front()) {
        std::vector<std::string> row(terrain.sweep().axes.size());
        for (const Pin& setting : settingsOf(terrain, *one))
            row[*findAxis(terrain.sweep().axes, setting.name)] = setting.value.text();
        const Summary summary = terrain.summary(*one);
        row.insert(row.end(), {formatSignificant(summary.median, 6),
                               summary.spread ? formatSignificant(*summary.spread, 3) : "",
                               summary.reps > 0 ? std::to_string(summary.reps) : "",
                               formatFixed(100 * reading.loss(*one), 2), standingOf(reading, *one)});
        table += tabbedLine(row);
    }
    return table;
}

std::string plateauAsTriton(const Reading& reading) {
    if (reading.plateaus.empty())
        return "";
    const Terrain& terrain = *reading.terrain;
    const Scale scale = scaleOf(terrain);
    std::string list = "[\n";
    for (const Configuration* one : reading.plateaus.front()) {
        std::vector<std::string> parameters;
        std::string options;
        for (const auto& [name, value] : settingsOf(terrain, *one)) {
            if (const std::string option = tritonOption(name);
                option.empty() || options.find(option) != std::string::npos)
                parameters.push_back(pythonString(macroName(terrain.sweep(), name)) + ": " +
                                     pythonValue(value));
            else
                options += fmt::format(", {}={}", option, pythonValue(value));
        }
        list +=
            fmt::format("    triton.Config({{{}}}{}),  # {}; {}\n", join(parameters, ", "), options,
                        oneLine(medianWithSpread(terrain.summary(*one), scale)), standingOf(reading, *one));
    }
    return list + "]\n";
}

} // namespace plateau
