#include "app/gui/commands.h"
#include "app/gui/qt_start.h"
#include "app/source_flags.h"
#include "core/report/wording.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "ui/plots/figure_export.h"

#include <QApplication>

#include <cstdio>

namespace plateau::gui {
namespace {

template <typename Enum, std::size_t Count>
void addChoiceFlag(Flags& flags, const char* name, const EnumNames<Enum, Count>& names, Enum& target) {
    const auto choose = [&names, &target](const std::string& text) {
        const auto value = names.parse(text);
        if (!value)
            throw Error("must be {}, not '{}'", names.choices(), text);
        target = *value;
    };
    flags.handle(name, "KIND", choose, fmt::format("{}; {} by default", names.choices(), names(target)));
}

/// Groups are never pooled, so a figure shows one: the largest, as in the window.
const GroupAnalysis& groupToDraw(const Analysis& analysis, const std::string& source) {
    if (analysis.groups.empty())
        throw Error("{} has no rows to draw", source);
    const auto& group = *std::ranges::max_element(analysis.groups, {}, [](const GroupAnalysis& one) {
        return one.grid->source().configurations.size();
    });
    if (analysis.groups.size() > 1)
        std::fprintf(stderr, "plateau: drawing %s, one of %zu groups; choose another with --where\n",
                     oneLine(groupTitle(*analysis.digest, group.grid->groupIndex())).c_str(),
                     analysis.groups.size());
    return group;
}

} // namespace

int plotCommand(const std::vector<std::string>& arguments) {
    Flags flags("plateau plot", "Draws a sweep to a file. It needs no display.");
    SourceFlags input;
    std::string output;
    ui::ExportOptions options;
    ui::Colouring colouring = ui::Colouring::slowdown;
    input.addTo(flags);
    flags.text("-o,--output", "FILE", output, "The figure: .png, .svg or .pdf");
    flags.require("--output");
    addChoiceFlag(flags, "--view", ui::figureKindName, options.kind);
    addChoiceFlag(flags, "--color,--colour", ui::colouringName, colouring);
    flags.handle(
        "--size", "WxH", [&](const std::string& text) { ui::parsePageSize(text, options.page); },
        "In pixels, as in 1600x900");
    if (!flags.parse(arguments))
        return exitDone;

    const ui::FigureFormat format = ui::figureFormatOf(output);
    const Analysis analysis = input.analyse();
    const auto scene = std::make_shared<const ui::Scene>(
        groupToDraw(analysis, input.source), ui::Arrangement::fromAxes(input.view.axes), colouring);
    const auto application = startOffscreen();
    writeFile(output, ui::renderFigure(scene, options, format));
    return exitDone;
}

} // namespace plateau::gui
