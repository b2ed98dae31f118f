#include "app/commands/commands.h"
#include "app/compare_flags.h"

#include "app/report_flags.h"
#include "core/compare/disassembly.h"
#include "core/compare/output.h"
#include "core/store/source.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau::commands {
namespace {

constexpr int exitGateFailed = 1;
constexpr int exitGateUndecided = 3;

std::string cellWithCode(const Comparison& comparison, const std::vector<std::string>& sources) {
    std::size_t count = 0;
    for (const GroupComparison& each : comparison.groups)
        count += each.cells.size();
    if (count != 1)
        throw Error("--diff needs one cell, and these values leave {}; name every axis that varies{}",
                    formatCount(count), comparison.groups.size() > 1 ? ", and the shape or kernel" : "");
    const GroupComparison& group = comparison.groups.front();
    const ComparedCell& cell = group.cells.front();
    const auto databaseOf = [](const std::string& text) {
        const Source source = parseSource(text);
        return source.isDatabase ? source.file : std::filesystem::path();
    };
    const CodeDiff diff = diffStoredCode({databaseOf(sources.front()), databaseOf(sources.back())},
                                         {group.factsOf(cell, 0).codeHash, group.factsOf(cell, 1).codeHash});
    std::string text = fmt::format("{}\n{}\n", textOfCell(comparison, group, cell), diff.summary);
    if (!diff.hunks.empty())
        text += fmt::format("\n--- {}\n+++ {}\n{}", comparison.names[0], comparison.names[1], diff.hunks);
    return text;
}

/// A --markdown with no file after it means standard output.
Arguments withMarkdownTarget(Arguments arguments) {
    const auto flag = std::ranges::find(arguments, "--markdown");
    if (flag != arguments.end() && (flag + 1 == arguments.end() || flag[1].starts_with("--")))
        *flag = "--markdown=-";
    return arguments;
}

} // namespace

int compare(const Arguments& arguments) {
    CompareFlags asked;
    bool markdown = false;
    Flags flags("plateau compare",
                "Says what got faster or slower in the second SOURCE, and whether the plateau moved.");
    asked.addTo(flags);
    ReportFlags files{.markdownToOutput = &markdown};
    files.addTo(flags);
    const Arguments spelt = withMarkdownTarget(arguments);
    if (!flags.parse(spelt))
        return exitDone;
    flags.refuse({"--rule", "--size-axis"}, "does not apply to a comparison");
    files.checkSources(asked.sources);
    if (asked.plateauOnly && !asked.gated)
        throw Error("--only-plateau narrows --fail-on-regression, which is missing");
    if (std::ranges::count(std::array{asked.json, asked.diff, markdown}, true) > 1)
        throw Error("only one of --json, --diff and --markdown can have standard output");

    const Comparison comparison = asked.compare();
    const auto gate = asked.gate(comparison);
    if (files.any())
        files.write("compare-report", spelt, [&] { return asked.report(comparison); });
    printResult(asked.json   ? jsonComparison(comparison, gate)
                : asked.diff ? cellWithCode(comparison, asked.sources)
                : markdown   ? doc::markdown(comparisonSummary(comparison, gate), "summary.md").back().bytes
                             : textComparison(comparison, gate));
    if (!gate || gate->outcome == GateOutcome::passed)
        return exitDone;
    return gate->outcome == GateOutcome::failed ? exitGateFailed : exitGateUndecided;
}

} // namespace plateau::commands
