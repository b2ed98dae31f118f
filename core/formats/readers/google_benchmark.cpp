// Google Benchmark's JSON. The arguments are inside each name, and repeats and aggregates are further rows.

#include "core/formats/readers/reader.h"

#include "core/formats/readers/template_name.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace plateau::formats {
namespace {

struct BenchmarkName {
    std::string family;
    std::vector<std::pair<std::string, std::string>> arguments;
};

/// "Fixture/gemm/64/bk:8/min_time:0.1/manual_time" is the family "Fixture/gemm" with two arguments.
BenchmarkName parseBenchmarkName(std::string_view text) {
    BenchmarkName name;
    for (const auto& part : split(text, '/')) {
        const auto colon = part.rfind(':');
        const bool isNamed = colon != std::string::npos && colon > 0 && part[colon - 1] != ':' &&
                             part.find('<') == std::string::npos;
        const std::string key =
            isNamed ? part.substr(0, colon) : fmt::format("arg{}", name.arguments.size() + 1);
        const std::string value = isNamed ? part.substr(colon + 1) : part;
        // Old versions write 8192 as 8k.
        const auto scaled = value.ends_with('k') || value.ends_with('M')
                                ? parseNumber(value.substr(0, value.size() - 1))
                                : std::nullopt;
        if (name.family.empty())
            name.family = part;
        else if (isOneOf(part, "manual_time real_time process_time") ||
                 isOneOf(key, "min_time min_warmup_time iterations repeats"))
            continue;
        else if (isNamed || scaled || parseNumber(value) || !name.arguments.empty())
            name.arguments.emplace_back(
                key, scaled ? formatExact(*scaled * (value.ends_with('k') ? 1 << 10 : 1 << 20)) : value);
        else
            name.family += "/" + part;
    }
    return name;
}

/// The rows that share a name.
struct BenchmarkRuns {
    BenchmarkName name;
    std::vector<Json> repeats;
    std::map<std::string, Json> aggregates;
};

std::vector<BenchmarkRuns> collectRuns(const Json& benchmarks) {
    std::vector<BenchmarkRuns> all;
    std::map<std::string, std::size_t> places;
    for (const Json& row : benchmarks.items()) {
        std::string name = row["run_name"].orElse(row["name"]).text();
        std::string aggregate = row["aggregate_name"].text();
        // Before version 1.5, only a suffix marks an aggregate.
        if (const auto bar = name.rfind('_');
            !row["run_type"] && bar != std::string::npos &&
            isOneOf(name.substr(bar + 1), "mean median stddev cv BigO RMS")) {
            aggregate = name.substr(bar + 1);
            name.erase(bar);
        }
        if (isOneOf(aggregate, "BigO RMS"))
            continue;
        const auto [place, added] = places.try_emplace(name, all.size());
        if (added)
            all.push_back({parseBenchmarkName(name)});
        if (aggregate.empty())
            all[place->second].repeats.push_back(row);
        else
            all[place->second].aggregates[aggregate] = row;
    }
    return all;
}

/// Tiles are often template arguments. Where nothing else is swept, they become the axes.
void liftTemplates(std::vector<BenchmarkRuns>& all) {
    std::map<std::string, std::set<std::string>> families;
    std::map<std::string, std::size_t> counts;
    for (const auto& runs : all) {
        families[splitTemplate(runs.name.family).base].insert(runs.name.family);
        ++counts[splitTemplate(runs.name.family).base];
    }
    for (auto& runs : all) {
        const TemplateName parts = splitTemplate(runs.name.family);
        if (counts[parts.base] < 2 || counts[parts.base] != families[parts.base].size() ||
            !runs.name.family.ends_with('>'))
            continue;
        runs.name.family = parts.base;
        for (std::size_t i = 0; i < parts.arguments.size(); ++i)
            runs.name.arguments.emplace_back(fmt::format("template{}", i + 1), parts.arguments[i]);
    }
}

void addBenchmarkRow(Table& table, const BenchmarkName& name, const Json& row) {
    table.set("family", ColumnRole::kernel, name.family);
    for (const auto& [key, value] : name.arguments)
        table.set(key, ColumnRole::axis, value);
    const std::string unit = row["time_unit"] ? row["time_unit"].text() : "ns";
    const auto withUnit = [&](const Json& time) {
        return time.number() ? time.text() + " " + unit : time.text();
    };
    table.set("real_time", ColumnRole::metric, withUnit(row["real_time"]));
    table.set("cpu_time", ColumnRole::result, withUnit(row["cpu_time"]));
    table.set("status", ColumnRole::status,
              row["error_occurred"].isTrue() ? "failed"
              : row["skipped"].isTrue()      ? "pruned"
                                             : "");
    table.set("error_message", ColumnRole::reason, row["error_message"].orElse(row["skip_message"]).text());
    for (const auto& [key, value] : row.members()) {
        const auto isThis = [wanted = key](const auto& argument) { return argument.first == wanted; };
        if (value.kind() == Json::Kind::number && std::ranges::none_of(name.arguments, isThis) &&
            !isOneOf(key, "family_index per_family_instance_index repetitions repetition_index threads "
                          "iterations real_time cpu_time"))
            table.set(key, ColumnRole::result, value.text());
    }
}

void readGoogleBenchmark(Import& import) {
    Table& table = import.table;
    table.spreadKind = SpreadKind::standardDeviation;
    auto all = collectRuns(import.json["benchmarks"]);
    liftTemplates(all);
    for (auto& runs : all) {
        for (const Json& row : runs.repeats) {
            addBenchmarkRow(table, runs.name, row);
            table.endRow();
        }
        // --benchmark_report_aggregates_only leaves nothing else.
        const Json middle = runs.aggregates["median"].orElse(runs.aggregates["mean"]);
        if (runs.repeats.empty() && middle) {
            addBenchmarkRow(table, runs.name, middle);
            if (const Json spread = runs.aggregates["stddev"]; spread["real_time"].number())
                table.set("stddev", ColumnRole::spread,
                          spread["real_time"].text() + " " +
                              (spread["time_unit"] ? spread["time_unit"].text() : "ns"));
            table.set("repetitions", ColumnRole::reps, middle["repetitions"].text());
            table.endRow();
        }
    }
    table.assumptions.emplace_back("Took real_time as the measurement, and every argument as an axis "
                                   "although some may be problem sizes.");
}

bool isGoogleBenchmark(const Import& import) {
    const Json benchmarks = import.json["benchmarks"];
    return benchmarks.isArray() && (import.json["context"].isObject() || benchmarks.front()["real_time"]);
}

} // namespace

const Reader googleBenchmarkReader{ImportFormat::googleBenchmark, isGoogleBenchmark, readGoogleBenchmark};

} // namespace plateau::formats
