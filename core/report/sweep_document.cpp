#include "core/report/sweep_document.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/edges.h"
#include "core/analysis/plateau/warnings.h"
#include "core/model/build_parts.h"
#include "core/model/known_facts.h"
#include "core/report/command_words.h"
#include "core/report/search_summary.h"
#include "core/report/shipment_report.h"
#include "core/report/tables.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {
namespace {

using doc::Heading;
using doc::Paragraph;
using doc::Tone;

constexpr std::size_t mostRowsPrinted = 40;
constexpr std::size_t mostTilesPrinted = 15;
constexpr std::size_t mostCountersPrinted = 5;
constexpr std::size_t mostPlateausPrinted = 3;
/// A report of more groups than this draws only the first of them.
constexpr std::size_t mostGroupsDrawn = 32;

doc::Table overviewTable(const Analysis& analysis) {
    doc::Table table{.header = {"group", "its own list loses", "reading"}, .alignment = "lrl"};
    for (const GroupAnalysis& group : analysis.groups) {
        const auto own = ownList(group.reading);
        table.rows.push_back({groupTitle(*analysis.table, group.grid->groupIndex()),
                              own && own->others > 0 && own->best != nullptr ? formatPercent(own->loss) : "",
                              headline(*group.grid, group.reading)});
    }
    return doc::withoutEmptyColumns(std::move(table));
}

std::size_t subjectOf(const Analysis& analysis, std::size_t group) {
    const auto found = std::ranges::find(analysis.groups, group,
                                         [](const GroupAnalysis& one) { return one.grid->groupIndex(); });
    return found == analysis.groups.end() ? 0 : static_cast<std::size_t>(found - analysis.groups.begin());
}

void addSweepFindings(doc::Document& document, const Analysis& analysis) {
    for (const AcrossShapes& across : acrossShapes(analysis.table, analysis.view)) {
        const Sentences sentences = acrossShapesSentences(across);
        document.add(Heading{joinKnown({std::string(topic::shapes), across.title})}, doc::List{sentences});
        document.add(doc::FigureSlot{"shapes", subjectOf(analysis, across.shapes.front().grid->groupIndex()),
                                     sentences.front()});
        document.add(shapeTable(across, mostTilesPrinted));
    }
    const auto families = matrixFamilies(*analysis.table, analysis.view);
    for (const auto& family : families) {
        for (ShapeMatrix& matrix : family.size() > 1
                                       ? shapeMatrices(analysis.table, analysis.view, family.front())
                                       : std::vector<ShapeMatrix>()) {
            const Shipment shipment = chooseShipment(std::make_shared<const ShapeMatrix>(std::move(matrix)),
                                                     {analysis.view.tolerance});
            addShipment(
                document, shipment,
                joinKnown({std::string(topic::shipment), families.size() > 1 ? shipment.matrix->title : ""}),
                beSureCommand(analysis));
            document.add(doc::FigureSlot{"ship", subjectOf(analysis, family.front()),
                                         "The least worst loss against the number of configurations"});
            document.add(Paragraph{"--format triton, vllm or cpp writes them as code:"});
            document.add(doc::Code{pickCommand(analysis)});
        }
    }
    for (const SizeChart& chart : sizeCharts(analysis.table, analysis.view)) {
        document.add(Heading{joinKnown({std::string(topic::sizes), chart.conditions})});
        document.add(doc::List{sizeChartSentences(chart)});
        document.add(doc::FigureSlot{"sizes", subjectOf(analysis, chart.curves.front().points.front().group),
                                     "Each kernel against " + chart.sizeName});
        document.add(sizeTable(chart, mostRowsPrinted));
    }
}

void addPlateauTables(doc::Document& document, const Grid& grid, const Reading& reading, int level) {
    for (std::size_t i = 0; i < std::min(reading.plateaus.size(), mostPlateausPrinted); ++i)
        document.add(Heading{i > 0 ? fmt::format("Plateau {}", i + 1) : "Plateau", level},
                     configurationTable(grid, reading, reading.plateaus[i],
                                        i > 0 ? mostTilesPrinted : mostRowsPrinted));
    document.add(Heading{"Fast, but on no plateau", level},
                 configurationTable(grid, reading, configurationsApart(reading), mostTilesPrinted));
    document.add(Heading{!reading.plateaus.empty() ? "Edges"
                         : reading.pick != nullptr ? "Edges of the pick"
                                                   : "Edges of the fastest",
                         level},
                 edgeTable(grid, reading));
}

void addEdgeCounters(doc::Document& document, const GroupAnalysis& group, int level) {
    for (const Edge* edge : tellingEdges(group.reading)) {
        if (const Crossing* crossing = profiledCrossing(group.reading, *edge)) {
            doc::Table table = counterTable(*group.grid, {crossing->inside, crossing->outside.configuration},
                                            mostCountersPrinted);
            table.note = "From " + wholeName(*group.grid, *crossing->inside) + ".";
            document.add(Heading{"Counters across " + edgeName(group.grid->terrain(), *edge), level}, table);
        }
    }
}

void addGroup(doc::Document& document, const Analysis& analysis, std::size_t subject) {
    constexpr int level = 2;
    const GroupAnalysis& group = analysis.groups[subject];
    const Grid& grid = *group.grid;
    const auto addFigure = [&](const char* kind, const std::string& description) {
        if (subject < mostGroupsDrawn)
            document.add(doc::FigureSlot{kind, subject, description});
    };
    if (analysis.table->groups().size() > 1)
        document.add(Heading{groupTitle(*analysis.table, grid.groupIndex())});
    document.add(Paragraph{headline(grid, group.reading) + ".", Tone::lead});
    document.add(Paragraph{subline(grid, group.reading)});
    document.add(Paragraph{caption(grid), Tone::aside});
    auto warnings = group.warnings;
    sortByGravity(warnings);
    addWarnings(document, warnings);
    addFigure("overview", headline(grid, group.reading));
    const bool manyAxes = !grid.terrain().fitsOneMap();
    if (manyAxes || !group.reading.plateaus.empty())
        document.add(
            Heading{group.reading.pick != nullptr ? "One step from the pick" : "One step from the fastest",
                    level},
            stepTable(group.reading));
    if (grid.sweep().isSearched() && grid.sweep().request)
        addFigure("progress", "The fastest so far, against time");
    if (manyAxes)
        addFigure("parallel", "Every configuration as a line through its values, with the plateau marked");
    addPlateauTables(document, grid, group.reading, level);
    if (profiledPair(group.reading, nullptr))
        addFigure("counters", "The counters on both sides of the steepest edge");
    addEdgeCounters(document, group, level);
    for (const Finding& finding : groupFindings(group, analysis.view.rules)) {
        if (finding.topic == topic::edges)
            continue;
        document.add(Heading{finding.topic, level}, finding.sentences.size() == 1
                                                        ? doc::Block(Paragraph{finding.sentences.front()})
                                                        : doc::List{finding.sentences});
        document.add(doc::Code{finding.code});
        if (finding.topic == topic::roofline) {
            addFigure("roofline", finding.sentences.front());
            if (const std::string ncu = ncuCommand(grid.terrain(), *group.reading.focus()); !ncu.empty()) {
                document.add(
                    Paragraph{"Nsight Compute profiles it in full, on the machine that measured it:"});
                document.add(doc::Code{ncu});
            }
        }
        if (finding.topic == topic::energy) {
            addFigure("energy", finding.sentences.front());
            document.add(energyTable(grid, readEnergy(group.reading).value()));
        }
        if (finding.topic == topic::blockSizes)
            addFigure("block-size", finding.sentences.front());
        if (finding.topic == topic::axes && manyAxes)
            addFigure("importance", finding.sentences.front());
        if (finding.topic == topic::time)
            addFigure("breakdown", finding.sentences.front());
    }
    document.add(Heading{"Not measured", level}, failureTable(grid));
    const auto steps = nextSteps(group);
    if (!steps.empty())
        document.add(Heading{"What to do next", level});
    for (const Step& step : steps) {
        document.add(Paragraph{step.sentence});
        document.add(doc::Code{nextCommand(analysis, group, step) +
                               (canMeasureMore(grid.sweep()) ? "" : " -- YOUR-BENCHMARK")});
    }
}

/// In place of a part for each group.
void addBriefly(doc::Document& document, const Analysis& analysis) {
    doc::Table table{.header = {"group", "not measured", "first reason"}, .alignment = "lll"};
    for (const GroupAnalysis& group : analysis.groups) {
        const std::string title = groupTitle(*analysis.table, group.grid->groupIndex());
        for (const FailureTally& tally : tallyFailures(*group.grid))
            if (tally.status == Status::wrongResult || tally.status == Status::crashed ||
                tally.status == Status::timedOut)
                table.rows.push_back({title, fmt::format("{} {}", tally.count, statusName(tally.status)),
                                      oneLine(tally.reason)});
    }
    document.add(Heading{"Wrong results, crashes and hangs"}, table);
    document.add(Paragraph{
        "`plateau report` has a part for each group, with its warnings; --where chooses among them."});
}

void addCommands(doc::Document& document, const Analysis& analysis) {
    const Sweep& sweep = analysis.table->sweep();
    if (sweep.space.recorded)
        return;
    document.add(Heading{"To reproduce"});
    if (const std::string run = runCommand(sweep); !run.empty()) {
        const std::string& folder = sweep.request->folder;
        document.add(Paragraph{folder.empty() ? "Measure the grid again:"
                                              : "Measure the grid again, from " + folder + ":"});
        document.add(doc::Code{run});
    }
    document.add(Paragraph{"Read the same rows again; --html FILE or --markdown FILE writes this report:"});
    document.add(doc::Code{reportCommand(analysis)});
}

} // namespace

doc::Table provenanceTable(const Sweep& sweep) {
    doc::Table table{.alignment = "ll"};
    const auto add = [&](const std::string& label, const std::string& text) {
        const std::vector<std::string> row{label, oneLine(text, 1000)};
        if (!text.empty() && std::ranges::count(table.rows, row) == 0)
            table.rows.push_back(row);
    };
    for (const Group& group : sweep.groups)
        add("device", group.device);
    if (table.rows.empty())
        add("device", sweep.about.contains("device") ? sweep.aboutText("device") : "not recorded");
    for (const char* key : {"driver", "host", "backend", "reference", "constraints", "file", "format"})
        add(key, sweep.aboutText(key));
    add("spec", sweep.request ? sweep.request->spec : "");
    // A file that is only being read has no date of its own.
    if (sweep.id != 0)
        add(sweep.planned ? "measured" : "imported", sweep.createdAt);
    if (sweep.builds.empty())
        add("build", "not recorded");
    for (const Build& build : sweep.builds) {
        table.rows.push_back({"build", joinKnown({build.label, build.hash})});
        add("commit", build.commit);
        std::size_t files = 0;
        for (const auto& [name, text] : build.parts)
            if (part::fileOf(name).empty() || ++files <= mostTilesPrinted)
                add(name, text);
        if (files > mostTilesPrinted)
            add("other files", formatCount(files - mostTilesPrinted));
    }
    return table;
}

void addWarnings(doc::Document& document, const std::vector<Warning>& warnings) {
    for (const Warning& warning : warnings)
        document.add(
            Paragraph{warning.message, warning.code.ends_with("assumed") ? Tone::note : Tone::warning});
}

doc::Document sweepDocument(const Analysis& analysis, std::size_t mostGroups) {
    const ConfigurationTable& table = *analysis.table;
    const std::string kernel = table.groups().size() == 1 ? table.groups().front().group.kernel : "";
    doc::Document document{.title = table.sweep().name,
                           .subtitle =
                               joinKnown({kernel == table.sweep().name ? "" : kernel, countsText(table)})};
    if (const std::string note = table.sweep().aboutText(noteKey); !note.empty())
        document.add(Paragraph{"Note: " + note});
    if (table.sweep().isSearched())
        document.add(Paragraph{searchSentence(table)});
    auto warnings = analysis.warnings;
    std::stable_partition(warnings.begin(), warnings.end(),
                          [](const Warning& one) { return one.code == "assumed"; });
    addWarnings(document, warnings);
    if (analysis.groups.size() > 1)
        document.add(Heading{"Summary"}, overviewTable(analysis));
    const bool brief = analysis.groups.size() > mostGroups;
    if (analysis.groups.size() > mostGroupsDrawn && !brief)
        document.add(Paragraph{
            fmt::format("Only the first {} groups are drawn. Choose others with --where.", mostGroupsDrawn),
            Tone::aside});
    const bool findingsFirst = analysis.groups.size() > 1;
    if (findingsFirst)
        addSweepFindings(document, analysis);
    if (brief)
        addBriefly(document, analysis);
    for (std::size_t subject = 0; !brief && subject < analysis.groups.size(); ++subject)
        addGroup(document, analysis, subject);
    if (!findingsFirst)
        addSweepFindings(document, analysis);
    document.add(Heading{"Machine and build"}, provenanceTable(table.sweep()));
    addCommands(document, analysis);
    return document;
}

} // namespace plateau
