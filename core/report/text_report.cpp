#include "core/report/report.h"

#include "core/report/command_words.h"
#include "core/report/tables.h"
#include "core/report/text_table.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {
namespace {

constexpr std::size_t mostCellsListed = 24;
constexpr std::size_t mostTilesListed = 10;
constexpr std::size_t mostPlateausListed = 3;

std::string printable(std::string_view text) {
    return oneLine(text, 4000) + "\n";
}

std::string indented(const Sentences& sentences) {
    std::string text;
    for (const std::string& sentence : sentences)
        text += "  " + printable(sentence);
    return text;
}

std::string tableText(doc::Table table) {
    if (table.rows.empty())
        return "";
    if (!table.header.empty())
        table.rows.insert(table.rows.begin(), table.header);
    return textTable(table.rows, table.alignment) + (table.note.empty() ? "" : indented({table.note}));
}

std::string section(std::string_view title, const std::string& body) {
    return body.empty() ? "" : "\n" + printable(title) + body;
}

std::string plateauTables(const Grid& grid, const Reading& reading) {
    std::string text;
    for (std::size_t i = 0; i < std::min(reading.plateaus.size(), mostPlateausListed); ++i)
        text += section(i > 0 ? fmt::format("Plateau {}", i + 1) : "Plateau",
                        tableText(cellTable(grid, reading, reading.plateaus[i], mostCellsListed)));
    return text + section("Fast, but on no plateau",
                          tableText(cellTable(grid, reading, cellsApart(reading), mostCellsListed)));
}

std::string edgeLines(const Grid& grid, const Reading& reading) {
    doc::Table table{.alignment = "llll"};
    for (const auto& edge : reading.edges) {
        const std::string cause = edgeCauseText(grid, edge);
        const bool reasonOnly = edge.kind == EdgeKind::wall && cause.starts_with(edgeDetail(grid, edge));
        table.rows.push_back(
            {edgeName(grid, edge), std::string(edgeKindName(edge.kind)), edgeDetail(grid, edge),
             reasonOnly ? cause.substr(std::min(cause.size(), edgeDetail(grid, edge).size() + 1)) : cause});
    }
    return section(reading.plateaus.empty() ? "Edges of the fastest" : "Edges", tableText(table));
}

std::string stepLines(const Analysis& analysis, const GroupAnalysis& group) {
    std::string text;
    for (const Step& step : nextSteps(group))
        text += indented({step.sentence}) + "    " + printable(nextCommand(analysis, group, step));
    return section("What to do next", text);
}

std::string warningLines(const std::vector<Warning>& warnings) {
    std::string text;
    for (const auto& warning : warnings)
        text += (warning.code == "assumed" ? "Note: " : "Warning: ") + printable(warning.message);
    return text.empty() ? "" : "\n" + text;
}

std::string groupText(const Analysis& analysis, const GroupAnalysis& group) {
    const Grid& grid = *group.grid;
    std::string text;
    if (const std::string line = caption(grid); !line.empty())
        text += printable(line);
    text += "\n" + printable(headline(grid, group.reading) + ".");
    if (const std::string line = subline(grid, group.reading); !line.empty())
        text += printable(line);
    text += plateauTables(grid, group.reading) + edgeLines(grid, group.reading);
    for (const Finding& finding : groupFindings(group, analysis.view.rules))
        if (finding.topic != topic::edges)
            text += section(finding.topic, indented(finding.sentences));
    return text + section("Not measured", tableText(failureTable(grid))) + stepLines(analysis, group) +
           warningLines(group.warnings);
}

} // namespace

std::string textReport(const Analysis& analysis) {
    const ConfigurationTable& configurationTable = *analysis.table;
    std::string text = printable(configurationTable.sweep().name + ": " + countsText(configurationTable));
    for (const auto& group : analysis.groups) {
        if (configurationTable.groups().size() > 1)
            text += "\n== " + printable(groupTitle(configurationTable, group.grid->groupIndex()));
        text += groupText(analysis, group);
    }
    for (const AcrossShapes& across : acrossShapes(analysis.table, analysis.view))
        text +=
            section(fmt::format("== {}", topic::shapes), indented(acrossShapesSentences(across)) + "\n" +
                                                             tableText(tileTable(across, mostTilesListed)));
    for (const SizeChart& chart : sizeCharts(analysis.table, analysis.view))
        text += section("== " + joinKnown({std::string(topic::sizes), chart.conditions}),
                        indented(sizeChartSentences(chart)) + "\n" +
                            tableText(sizeTable(chart, mostCellsListed)));
    return text + warningLines(analysis.warnings);
}

} // namespace plateau
