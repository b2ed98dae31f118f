#include "app/compare_flags.h"
#include "app/gui/commands.h"
#include "app/gui/qt_start.h"
#include "app/source_flags.h"
#include "core/model/known_facts.h"
#include "core/report/wording.h"
#include "core/store/source.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "ui/compare/comparison_chart.h"
#include "ui/plots/export/plot_flags.h"

#include <QApplication>

#include <cstdio>

namespace plateau::gui {
namespace {

template <typename Enum, std::size_t Count>
void addChoiceFlag(Flags& flags, const char* name, const EnumNames<Enum, Count>& names, Enum& target) {
    const auto choose = [&names, &target](const std::string& text) {
        const auto value = names.parse(text);
        if (!value)
            throw Error("must be {}, not '{}'", names.choices(), oneLine(text));
        target = *value;
    };
    flags.handle(name, "KIND", choose, fmt::format("{}; {} by default", names.choices(), names(target)));
}

/// What to draw. Those that name axes and cells are checked once the sweep is read.
struct FigureFlags {
    std::string output;
    ui::ExportOptions options;
    std::optional<std::size_t> group;
    std::string across;
    std::string up;
    std::string colour;
    std::string at;
    std::string zoom;
    std::string brush;

    void addTo(Flags& flags) {
        ui::PageOptions& page = options.page;
        flags.text("-o,--output", "FILE", output, "The figure: .png, .svg or .pdf");
        flags.require("--output");
        addChoiceFlag(flags, "--view", ui::figureKindName, options.kind);
        flags.count(
            "--group", 1, [this](int number) { group = number - 1; },
            "Which of several groups; the largest by default");
        flags.text("--across", "AXIS", across, "The axis that goes across each heatmap");
        flags.text("--up", "AXIS", up, "The axis that goes up");
        flags.text("--color,--colour", "NAME", colour,
                   "slowdown, spread, bands, or a stored fact such as registers");
        flags.text("--at", "NAME=VALUE,…", at,
                   "The configuration that maps and slices go through; the steadiest pick by default");
        flags.text("--brush", "NAME=FROM:TO,…", brush,
                   "The ranges to mark, of axes or of the loss in per cent");
        flags.text("--zoom", "NAME=FROM:TO,…", zoom, "The part of each heatmap to show");
        flags.toggle("--whole-range", options.wholeRange, "Scale curves to every point, not to the plateau");
        addChoiceFlag(flags, "--preset", ui::presetName, page.preset);
        flags.handle(
            "--size", "WxH", [&page](const std::string& text) { ui::parsePageSize(text, page); },
            "In pixels, as in 1600x900, or on paper, as in 85x60mm, 7x4in or 85mm");
        flags.number(
            "--dpi", "DPI", ui::leastDpi, ui::mostDpi, [&page](double dpi) { page.dpi = qRound(dpi); },
            "The resolution of a PNG");
        flags.text("--title", "TEXT", page.title, "A headline of your own");
    }
};

/// Runs `work`, and puts the flag's name in front of its Error.
template <typename Work>
auto forFlag(const char* flag, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error("{}: {}", flag, error.what());
    }
}

/// Groups are never pooled, so a figure shows one: the largest, as in the window.
const GroupAnalysis& groupToDraw(const Analysis& analysis, const FigureFlags& figure,
                                 const std::string& source) {
    if (analysis.groups.empty())
        throw Error("{} has no rows to draw", source);
    const auto indexOf = [](const GroupAnalysis& one) { return one.grid->groupIndex(); };
    const auto numbered = [&](const GroupAnalysis& one) {
        return fmt::format("{} ({})", indexOf(one) + 1,
                           oneLine(groupTitle(*analysis.table, indexOf(one)), 80));
    };
    if (figure.group) {
        if (const auto found = std::ranges::find(analysis.groups, *figure.group, indexOf);
            found != analysis.groups.end())
            return *found;
        std::vector<std::string> choices;
        std::ranges::transform(analysis.groups, std::back_inserter(choices), numbered);
        throw Error("--group: there is no group {}; this view has {}", *figure.group + 1,
                    oneLine(joinAsList(choices), 600));
    }
    const auto& group = *std::ranges::max_element(analysis.groups, {}, [](const GroupAnalysis& one) {
        return one.grid->terrain().source().configurations.size();
    });
    if (analysis.groups.size() > 1 &&
        (figure.options.kind <= ui::FigureKind::blockSize || figure.options.kind >= ui::FigureKind::parallel))
        std::fprintf(stderr,
                     "plateau: drawing group %s, one of %zu; choose another with --where or --group\n",
                     numbered(group).c_str(), analysis.groups.size());
    return group;
}

ui::Arrangement arrangementOf(const Grid& grid, const View& view, const FigureFlags& figure) {
    if (figure.across.empty() && figure.up.empty())
        return ui::Arrangement::fromAxes(view.axes);
    for (const auto& wanted : {std::pair("--across", figure.across), std::pair("--up", figure.up)})
        if (!wanted.second.empty())
            forFlag(wanted.first, [&] { return ui::shownAxis(grid, wanted.second); });
    if (equalsIgnoringCase(figure.across, figure.up))
        throw Error("--across and --up name the same axis");
    return {.x = figure.across, .y = figure.up};
}

std::string colourOf(const Grid& grid, const std::string& wanted) {
    const auto names = ui::colourNames(grid);
    auto found = std::ranges::find(names, wanted);
    if (found == names.end())
        found = std::ranges::find_if(names, [&](const std::string& name) {
            return wanted.empty() || equalsIgnoringCase(name, wanted) ||
                   equalsIgnoringCase(ui::colourTitle(name), wanted);
        });
    if (found == names.end())
        throw Error("--colour: these rows have no '{}'; they can be coloured by {}", oneLine(wanted),
                    oneLine(joinAsList(names), 600));
    return *found;
}

std::unique_ptr<ui::Chart> sweepChart(const Analysis& analysis, FigureFlags figure,
                                      const std::string& source) {
    const GroupAnalysis& group = groupToDraw(analysis, figure, source);
    const auto scene = std::make_shared<const ui::Scene>(
        group, ui::SceneOptions{
                   arrangementOf(*group.grid, analysis.view, figure), colourOf(*group.grid, figure.colour),
                   forFlag("--brush", [&] { return ui::parseBrush(group.grid->terrain(), figure.brush); })});
    if (!figure.at.empty())
        figure.options.through =
            forFlag("--at", [&] { return ui::parsePoint(scene->terrain(), scene->focus(), figure.at); });
    if (!figure.zoom.empty())
        figure.options.zoom = forFlag("--zoom", [&] { return ui::parseZoom(*scene, figure.zoom); });
    return ui::exportChart(scene, figure.options);
}

std::unique_ptr<ui::Chart> comparedChart(Comparison compared, const FigureFlags& figure) {
    if (!figure.colour.empty() || !figure.zoom.empty() || !figure.brush.empty())
        throw Error("a comparison takes neither --colour nor --zoom, nor --brush");
    const auto comparison = std::make_shared<const Comparison>(std::move(compared));
    const std::size_t group = figure.group.value_or(0);
    if (group >= comparison->groups.size())
        throw Error("--group: there is no group {}; this comparison has {}", group + 1,
                    comparison->groups.size());
    if (!figure.group && comparison->groups.size() > 1)
        std::fprintf(stderr,
                     "plateau: drawing group 1 (%s), one of %zu; choose another with --where or --group\n",
                     oneLine(comparison->groups[0].title).c_str(), comparison->groups.size());
    const auto scene = std::make_shared<const ui::ComparisonScene>(
        comparison, group,
        arrangementOf(comparison->groups[group].grid(0), comparison->options.view, figure));
    ui::ComparisonLook look{.kind = figure.options.kind, .wholeRange = figure.options.wholeRange};
    if (!figure.at.empty())
        look.through = forFlag("--at", [&] {
            return ui::parsePoint(scene->geometry().terrain(), scene->group().focus().point, figure.at);
        });
    return std::make_unique<ui::ComparisonChart>(scene, look);
}

/// Two builds measured together are compared, unless the flags ask for what only one of them can show.
bool showsBothSides(const Analysis& analysis, const FigureFlags& figure) {
    const auto isOn = [&](const char* wanted) {
        return std::ranges::any_of(analysis.groups, [&](const GroupAnalysis& group) {
            const auto& other = group.grid->group().other;
            return other.contains(side::key) && other.at(side::key) == wanted;
        });
    };
    return isOn(side::first) && isOn(side::second) && !figure.group && figure.colour.empty() &&
           figure.zoom.empty() && figure.brush.empty() && figure.options.kind <= ui::FigureKind::slices;
}

} // namespace

int plotCommand(const std::vector<std::string>& arguments) {
    Flags flags("plateau plot", "Draws a sweep, or the comparison of two, to a file. It needs no display.");
    SourceFlags input;
    std::string second;
    FigureFlags figure;
    CompareOptions comparing;
    input.addTo(flags);
    flags.text("SECOND", "", second, "Another SOURCE, to compare with the first");
    figure.addTo(flags);
    addCompareFlags(flags, comparing, input.options);
    if (!flags.parse(arguments))
        return exitDone;

    const ui::FigureFormat format = ui::figureFormatOf(figure.output);
    checkNotSource(figure.output, {parseSource(input.source).file, parseSource(second).file});
    const Analysis analysis = second.empty() ? input.analyse() : Analysis();
    if (second.empty() && !showsBothSides(analysis, figure)) {
        flags.refuse({"--floor", "--ignore", "--pair", "--force"}, "only applies to a comparison");
        if (comparing.rule.statedSpread)
            throw Error("--spread PERCENT only applies to a comparison");
    } else {
        flags.refuse({"--rule", "--size-axis"}, "does not apply to a comparison");
    }
    const auto application = startOffscreen();
    comparing.view = input.view;
    const auto chart =
        second.empty() && !showsBothSides(analysis, figure)
            ? sweepChart(analysis, figure, input.source)
            : comparedChart(compareSources({input.source, second.empty() ? input.source : second},
                                           input.options, comparing),
                            figure);
    writeFile(figure.output, ui::renderFigure(*chart, figure.options.page, format));
    return exitDone;
}

} // namespace plateau::gui
