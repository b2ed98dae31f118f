#include "ui/plots/export/captions.h"

#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"

#include <QStringList>

#include <fmt/core.h>

#include <algorithm>

namespace plateau::ui {
namespace {

QString joinedCaption(const Sweep& sweep, std::vector<std::string> pieces, std::vector<std::string> more) {
    if (sweep.state != SweepState::finished && sweep.state != SweepState::imported)
        pieces.emplace_back("sweep incomplete");
    std::ranges::move(more, std::back_inserter(pieces));
    std::erase(pieces, "");
    // A title says which of several groups this is, and the rest may say some of that again.
    QStringList parts = qs(join(pieces, " · ")).split(" · ");
    parts.removeDuplicates();
    return parts.join(" · ");
}

} // namespace

QString groupCaption(const Grid& grid, std::vector<std::string> more) {
    return joinedCaption(grid.sweep(), {oneLine(groupTitle(grid.table(), grid.groupIndex())), caption(grid)},
                         std::move(more));
}

QString groupsCaption(const std::vector<GroupAnalysis>& shapes, std::vector<std::string> more) {
    std::vector<std::size_t> groups;
    std::vector<Summary> summaries;
    for (const GroupAnalysis& shape : shapes) {
        const Grid& grid = *shape.grid;
        groups.push_back(grid.groupIndex());
        for (std::size_t cell = 0; cell < grid.size(); ++cell)
            if (grid[cell].state == CellState::measured)
                summaries.push_back(grid[cell].configuration->summary);
    }
    const Grid& first = *shapes.front().grid;
    return groupsCaption(first, groups, summaries, std::move(more));
}

QString groupsCaption(const Grid& own, const std::vector<std::size_t>& groups,
                      const std::vector<Summary>& summaries, std::vector<std::string> more) {
    const Sweep& sweep = own.sweep();
    const auto distinct = [&](const auto& textOf) {
        std::vector<std::string> texts;
        for (const std::size_t group : groups)
            if (std::string text = oneLine(textOf(own.table().groups()[group].group));
                !text.empty() && std::ranges::count(texts, text) == 0)
                texts.push_back(std::move(text));
        return texts;
    };
    const auto kernels = distinct([](const Group& group) { return group.kernel; });
    const auto shapes = distinct(shapeText);
    std::vector<std::string> pieces{
        kernels.size() == 1 ? kernels.front() : oneLine(sweep.name),
        joinAsList(distinct([](const Group& group) { return group.device; })),
        shapes.size() > 3
            ? fmt::format("{} shapes from {} to {}", shapes.size(), shapes.front(), shapes.back())
            : joinAsList(shapes),
        joinAsList(distinct([&](const Group& group) { return buildText(sweep, group); })),
        joinAsList(distinct(timingText)),
        repeatsText(summaries)};
    for (const Pin& pin : own.terrain().pins())
        pieces.push_back(pin.name + " = " + pin.value.text());
    for (const QString& part : qs(caption(own)).split(" · "))
        if (part.endsWith(" unverified") || part.endsWith(" agree with each other"))
            more.push_back(part.toStdString());
    return joinedCaption(sweep, std::move(pieces), std::move(more));
}

} // namespace plateau::ui
