#include "app/compare_flags.h"

#include "app/import_flags.h"
#include "app/view_flags.h"
#include "core/compare/output.h"
#include "core/report/command_words.h"
#include "core/store/source.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

void takeSpread(const std::string& text, VerdictRule& rule, ImportOptions& importOptions) {
    constexpr EnumNames<SpreadKind, 3> kinds{{"iqr", "range", "stdev"}};
    const auto percent = parseNumber(trim(text.ends_with('%') ? text.substr(0, text.size() - 1) : text));
    if (const auto kind = kinds.parse(toLower(text)))
        importOptions.spreadKind = kind;
    else if (percent && *percent > 0 && *percent <= 100)
        rule.statedSpread = *percent / 100;
    else
        throw Error("must be a per cent above 0 and up to 100, or {}, not '{}'", kinds.choices(),
                    oneLine(text));
}

bool statesItsUnit(const Source& source, ImportOptions options) {
    options.unit.clear();
    const auto sweep = source.isDatabase ? nullptr : previewImport(source.file, options).sweep;
    return sweep &&
           std::ranges::none_of(sweep->groups, [](const Group& group) { return group.metric.unit.empty(); });
}

} // namespace

void addCompareFlags(Flags& flags, CompareOptions& options, ImportOptions& importOptions) {
    using Text = const std::string&;
    flags.number(
        "--floor", "PERCENT", 0, 100, [&](double percent) { options.rule.floor = percent / 100; },
        "The least change that counts; 1 by default");
    flags.remove("--spread");
    flags.handle(
        "--spread", "PERCENT|iqr|range|stdev",
        [&](Text text) { takeSpread(text, options.rule, importOptions); },
        "How much repeats vary, for rows with no spread; or what a file's spread column holds", true);
    flags.handle(
        "--ignore", "COLUMN", [&](Text text) { options.ignored.push_back(text); },
        "Pair cells without this column, because it is the very change", true);
    flags.handle(
        "--pair", "NAME=NAME",
        [&](Text text) {
            const auto names = split(text, '=');
            if (names.size() != 2)
                throw Error("'{}' is not NAME=NAME, as in threads=block_size", oneLine(text));
            options.aliases.push_back({names[0], names[1]});
        },
        "The two sweeps' names for one axis", true);
    flags.toggle("--force", options.force, "Compare different shapes or timing scopes");
}

void CompareFlags::addTo(Flags& flags) {
    flags.texts("SOURCE", "", sources,
                "Two sweeps or files of results, or one sweep that measured two builds together");
    flags.require("SOURCE");
    flags.toggle("--fail-on-regression", gated,
                 "Exit with 1 on a slower cell or a new failure, and with 3 if nothing is decided or a sweep "
                 "is unfinished");
    flags.toggle("--only-plateau", plateauOnly, "Gate only on the first build's plateau");
    flags.toggle("--json", json, "Print JSON for scripts");
    flags.handle(
        "--diff", "NAME=VALUE,…",
        [&](const std::string& text) {
            diff = true;
            for (const auto& piece : split(text, ','))
                options.view.pins.push_back(parsePin(piece));
        },
        "Show one cell side by side, with a diff of its disassembly");
    addViewFlags(flags, options.view);
    addImportFlags(flags, importOptions);
    addCompareFlags(flags, options, importOptions);
}

std::optional<Gate> CompareFlags::gate(const Comparison& comparison) const {
    return gated ? std::optional(applyGate(comparison, plateauOnly)) : std::nullopt;
}

doc::Document CompareFlags::report(const Comparison& comparison) const {
    Words words = compareCommandWords(sources, importOptions, options);
    words.insert(words.begin(), {"plateau", "compare"});
    if (gated)
        words.emplace_back("--fail-on-regression");
    if (plateauOnly)
        words.emplace_back("--only-plateau");
    return comparisonReport(comparison, gate(comparison), shellLine(words));
}

Comparison compareSources(const std::vector<std::string>& sources, const ImportOptions& importOptions,
                          const CompareOptions& options) {
    if (sources.empty() || sources.size() > 2)
        throw Error("two SOURCEs are compared, not {}", sources.size());
    const Both<Source> parsed{parseSource(sources.front()), parseSource(sources.back())};
    Both<ImportOptions> each{importOptions, importOptions};
    // Where only one file lacks a unit, --unit is meant for that one.
    if (!importOptions.unit.empty()) {
        const Both<bool> stated{statesItsUnit(parsed[0], importOptions),
                                statesItsUnit(parsed[1], importOptions)};
        if (stated[0] != stated[1] && !parsed[0].isDatabase && !parsed[1].isDatabase)
            each.at(stated[0] ? 0 : 1).unit.clear();
    }
    // Beside a database, the import flags are for the file.
    for (const auto side : bothBuilds)
        if (parsed.at(side).isDatabase && !parsed.at(1 - side).isDatabase)
            each.at(side) = {.higherIsBetter = importOptions.higherIsBetter};
    const auto load = [&](std::size_t side) {
        each.at(side).metric = columnForMetric(options.view.metric);
        return std::make_shared<const Sweep>(loadSource(parsed.at(side), each.at(side)));
    };
    const auto first = load(0);
    if (sources.size() == 1 && !hasTwoSides(*first))
        throw Error("{} did not measure two builds together, so a second SOURCE is needed", sources.front());
    return compareSweeps(first, sources.size() == 1 ? first : load(1), options);
}

} // namespace plateau
