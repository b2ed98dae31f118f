#include "app/compare_flags.h"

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
        throw Error("must be a per cent above 0 and up to 100, or {}, not '{}'", kinds.choices(), oneLine(text));
}

bool statesItsUnit(const Source& source, ImportOptions options) {
    options.unit.clear();
    const auto sweep = source.isDatabase ? nullptr : previewImport(source.file, options).sweep;
    return sweep && std::ranges::none_of(sweep->groups, [](const Group& group) { return group.metric.unit.empty(); });
}

} // namespace

void addCompareFlags(Flags& flags, CompareOptions& options, ImportOptions& importOptions) {
    using Text = const std::string&;
    flags.number("--floor", "PERCENT", 0, 100, [&](double percent) { options.rule.floor = percent / 100; },
                 "The least change that counts; 1 by default");
    flags.remove("--spread");
    flags.handle("--spread", "PERCENT|iqr|range|stdev", [&](Text text) { takeSpread(text, options.rule, importOptions); },
                 "How much repeats vary, for rows with no spread; or what a file's spread column holds", true);
    flags.handle("--ignore", "COLUMN", [&](Text text) { options.ignored.push_back(text); },
                 "Pair cells without this column, because it is the very change", true);
    flags.handle("--pair", "NAME=NAME", [&](Text text) {
            const auto names = split(text, '=');
            if (names.size() != 2)
                throw Error("'{}' is not NAME=NAME, as in threads=block_size", oneLine(text));
            options.aliases.push_back({names[0], names[1]});
        },
        "The two sweeps' names for one axis", true);
    flags.toggle("--force", options.force, "Compare different shapes or timing scopes");
}

Comparison compareSources(const std::vector<std::string>& sources, const ImportOptions& importOptions,
                          const CompareOptions& options) {
    if (sources.empty() || sources.size() > 2)
        throw Error("two SOURCEs are compared, not {}", sources.size());
    const Both<Source> parsed{parseSource(sources.front()), parseSource(sources.back())};
    Both<ImportOptions> each{importOptions, importOptions};
    // Where only one file lacks a unit, --unit is meant for that one.
    if (!importOptions.unit.empty()) {
        const Both<bool> stated{statesItsUnit(parsed[0], importOptions), statesItsUnit(parsed[1], importOptions)};
        if (stated[0] != stated[1] && !parsed[0].isDatabase && !parsed[1].isDatabase)
            each.at(stated[0] ? 0 : 1).unit.clear();
    }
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
