#include "core/compare/output.h"

#include "core/analysis/data/cell_names.h"
#include "core/compare/phrases.h"
#include "core/compare/source_diff.h"
#include "core/compare/tables.h"
#include "core/report/sweep_document.h"
#include "core/report/text_table.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

constexpr std::size_t mostPairsDrawn = 12;

struct Depth {
    std::size_t rows;
    std::size_t groups;
    bool full;
};

std::size_t changesIn(const Tally& tally) {
    return tally[Change::slower] + tally[Change::newlyFails] + tally[Change::faster] +
           tally[Change::newlyWorks];
}

void addCellTables(doc::Document& document, const GroupComparison& group, const Depth& depth, int level) {
    const bool decided = changesIn(group.tally) + group.tally[Change::same] > 0;
    for (const Change change : {Change::newlyFails, Change::slower, Change::faster, Change::newlyWorks,
                                Change::unclear, Change::same, Change::onlyFirst, Change::onlySecond}) {
        const bool minor = change == Change::same || change == Change::onlyFirst ||
                           change == Change::onlySecond || (change == Change::unclear && decided);
        // A few cells are listed whatever their verdicts.
        if (minor && group.cells.size() > depth.rows && (!depth.full || change == Change::same))
            continue;
        const std::string name(changeName(change));
        document.add({toUpper(name.substr(0, 1)) + name.substr(1), level},
                     changeTable(group, change, minor ? std::min<std::size_t>(depth.rows, 12) : depth.rows));
    }
}

void addGroupPart(doc::Document& document, const Comparison& comparison, std::size_t index,
                  const Depth& depth, bool drawn) {
    const GroupComparison& group = comparison.groups[index];
    const bool several = comparison.groups.size() > 1;
    const int level = several ? 2 : 1;
    if (several) {
        document.add(doc::Heading{group.title});
        document.add(doc::Paragraph{
            comparisonHeadline(group) + "." +
            (group.shippedChange ? " " + tallyHeadline(group.tally, wholeNoun(group.grid(0))) + "." : "")});
    }
    document.add(doc::Paragraph{std::string(trim(picksSentence(group) + " " + plateauSentence(group)))});
    if (drawn && group.grid(0).size() > 1)
        document.add(doc::FigureSlot{
            .kind = "overview",
            .subject = index,
            .description = "Both builds' heatmaps, the change in each cell, and slices through both"});
    else
        document.add(doc::Paragraph{comparisonCaption(comparison, group), doc::Tone::aside});
    document.add({"Why", level}, doc::List{whySentences(group)});
    addCellTables(document, group, depth, level);
    if (depth.full || (!several && group.cells.size() > depth.rows))
        document.add({"Plateaus", level}, plateausTable(group, depth.rows));
    if (depth.full) {
        document.add({"Edges", level}, edgesTable(group));
        document.add({"Not measured", level}, failuresTable(group));
    }
}

/// At most `lines` lines in all.
void addSourceDiffs(doc::Document& document, const Comparison& comparison, std::size_t lines) {
    for (const auto& [title, hunks] : diffSources(comparison)) {
        std::size_t end = 0;
        for (; end < hunks.size() && lines > 0; --lines)
            end = std::min(hunks.find('\n', end), hunks.size() - 1) + 1;
        const auto left =
            static_cast<std::size_t>(std::ranges::count(std::string_view(hunks).substr(end), '\n'));
        document.add(
            doc::Paragraph{fmt::format("In {}, minus is the first build and plus the second{}:", title,
                                       left > 0 ? ", but for " + formatCount(left, "more line") : "")});
        document.add(doc::Code{hunks.substr(0, end > 0 ? end - 1 : 0)});
    }
}

void addRunCommands(doc::Document& document, const Comparison& comparison) {
    for (const auto side : bothBuilds) {
        if (comparison.runCommands.at(side).empty() || (side == 1 && comparison.together))
            continue;
        const std::string& folder = comparison.requests.at(side)->folder;
        const Grid& grid = comparison.groups.front().grid(side);
        const Build* build = comparison.together ? nullptr : grid.sweep().buildOf(grid.group());
        document.add(doc::Paragraph{
            fmt::format("Measure {} again{}{}:",
                        comparison.together ? "both builds" : fmt::format("the {} build", ordinalOf.at(side)),
                        folder.empty() ? "" : ", from " + folder,
                        build == nullptr || build->commit.empty()
                            ? ""
                            : ", with its sources as they were on commit " + build->commit.substr(0, 12))});
        document.add(doc::Code{comparison.runCommands.at(side)});
    }
}

/// What the files were assumed to say, or else the other warnings.
std::vector<Warning> warningsOf(const Comparison& comparison, bool assumed) {
    auto warnings = comparison.warnings;
    std::erase_if(warnings, [&](const Warning& one) { return (one.code == "assumed") != assumed; });
    return warnings;
}

doc::Document comparisonDocument(const Comparison& comparison, const std::optional<Gate>& gate,
                                 const Depth& depth) {
    const bool several = comparison.groups.size() > 1;
    doc::Document document{.title = fmt::format("{} against {}", comparison.names[1], comparison.names[0])};
    const GroupComparison& first = comparison.groups.front();
    const std::string counts =
        tallyHeadline(comparison.tally, several ? "cell" : wholeNoun(first.grid(0))) + ".";
    const bool pickLeads = !several && first.shippedChange;
    document.add(doc::Paragraph{pickLeads ? comparisonHeadline(first) + "." : counts, doc::Tone::lead});
    document.add(doc::Paragraph{
        std::string(trim((pickLeads ? counts + " " : "") + tallySentence(comparison, comparison.tally) + " " +
                         controlSentence(comparison)))});
    addWarnings(document, warningsOf(comparison, true));
    if (gate)
        document.add(doc::Paragraph{gateSentence(*gate), gate->outcome == GateOutcome::passed
                                                             ? doc::Tone::plain
                                                             : doc::Tone::warning});
    if (several)
        document.add(groupsTable(comparison));

    std::vector<std::size_t> told;
    for (std::size_t index = 0; index < comparison.groups.size(); ++index)
        if (depth.full || !several || changesIn(comparison.groups[index].tally) > 0 ||
            (index == 0 && comparison.tally[Change::same] == 0))
            told.push_back(index);
    std::stable_partition(told.begin(), told.end(), [&](auto index) {
        const Tally& tally = comparison.groups[index].tally;
        return tally[Change::slower] + tally[Change::newlyFails] > 0;
    });
    for (std::size_t nth = 0; nth < std::min(told.size(), depth.groups); ++nth)
        addGroupPart(document, comparison, told[nth], depth, depth.full && nth < mostPairsDrawn);
    if (told.size() > depth.groups)
        document.add(doc::Paragraph{fmt::format("Left out: {}, which --where picks.",
                                                formatCount(told.size() - depth.groups, "more group")),
                                    doc::Tone::aside});

    document.add(doc::Heading{"What differs"});
    document.add(differencesTable(comparison));
    addSourceDiffs(document, comparison, depth.full ? 400 : 40);
    document.add(doc::Paragraph{unrecordedSentence(comparison), doc::Tone::aside});
    return document;
}

void addWarningList(doc::Document& document, const Comparison& comparison) {
    doc::List list;
    for (const Warning& warning : warningsOf(comparison, false))
        list.items.push_back(warning.message);
    document.add({"Warnings and notes"}, list);
}

constexpr Depth summaryDepth{.rows = 8, .groups = 6, .full = false};

} // namespace

doc::Document comparisonSummary(const Comparison& comparison, const std::optional<Gate>& gate) {
    doc::Document document = comparisonDocument(comparison, gate, summaryDepth);
    addWarningList(document, comparison);
    return document;
}

doc::Document comparisonReport(const Comparison& comparison, const std::optional<Gate>& gate,
                               const std::string& command) {
    doc::Document document = comparisonDocument(comparison, gate, {.rows = 30, .groups = 100, .full = true});
    addWarningList(document, comparison);
    document.add({"Machine and build"}, originsTable(comparison));
    document.add(doc::Heading{"To reproduce this"});
    addRunCommands(document, comparison);
    document.add(doc::Paragraph{"Compare the same rows again:"});
    document.add(doc::Code{command});
    return document;
}

std::string textOfCell(const Comparison& comparison, const GroupComparison& group, const ComparedCell& cell) {
    std::vector<std::vector<std::string>> rows{{"", comparison.names[0], comparison.names[1]}};
    for (const auto& [what, values] : sideBySide(group, cell))
        rows.push_back({what, values[0], values[1]});
    const std::string reason = verdictReason(group, cell);
    return oneLine(fmt::format("{}: {}{}{}.", comparedName(group, cell), changeName(cell.change),
                               cell.judgement ? ", " + changeInTime(*cell.judgement) : "",
                               reason.empty() ? "" : " (" + reason + ")"),
                   2000) +
           "\n\n" + textTable(rows, "lll");
}

std::string textComparison(const Comparison& comparison, const std::optional<Gate>& gate) {
    doc::Document document = comparisonDocument(comparison, std::nullopt, summaryDepth);
    addWarnings(document, warningsOf(comparison, false));
    // The verdict comes first, and the gate last, where a CI log is read from.
    document.title.clear();
    document.add(doc::Paragraph{gate ? gateSentence(*gate) : ""});
    return doc::text(document);
}

} // namespace plateau
