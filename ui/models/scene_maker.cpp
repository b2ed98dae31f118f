#include "ui/models/scene_maker.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/warnings.h"

#include <algorithm>

namespace plateau::ui {
namespace {

std::size_t largestGroup(const ConfigurationTable& table) {
    const auto groups = viewedGroups(table, {});
    const auto size = [&](std::size_t group) { return table.groups()[group].configurations.size(); };
    return groups.empty() ? 0 : std::ranges::max(groups, {}, size);
}

Point selectionIn(const Reading& reading, const SceneRequest& request) {
    const Terrain& terrain = *reading.terrain;
    Point at = focusOf(reading);
    if (const auto picked = withSettings(terrain.sweep(), at, request.picked);
        picked && std::ranges::none_of(terrain.freeAxes(), [&](auto axis) {
            return terrain.coordinateOf(axis, (*picked)[axis]) == noValue;
        }))
        for (const auto axis : terrain.freeAxes())
            at[axis] = (*picked)[axis];
    const Configuration* own = terrain.find(at);
    if (request.brushMoves) {
        const auto held = brushedConfigurations(reading, request.choices.brush);
        const auto isHeld = [&](const Configuration* one) {
            return one != nullptr && held[terrain.indexOf(*one)] != 0;
        };
        if (const auto fastest = std::ranges::find_if(terrain.ranking(), isHeld);
            !isHeld(own) && fastest != terrain.ranking().end())
            own = *fastest;
    }
    return own != nullptr ? terrain.pointOf(*own) : at;
}

} // namespace

FigureKind kindToDraw(const Scene& scene, const Choices& choices) {
    return choices.kind && supports(scene, *choices.kind) ? *choices.kind : fittingKind(scene);
}

Showing makeScene(const SceneRequest& request) {
    const auto& [table, choices, picked, brushMoves, earlier] = request;
    const View& view = choices.view;
    const std::size_t group =
        std::min(choices.group.value_or(largestGroup(*table)), table->groups().size() - 1);
    View before = earlier ? earlier->view() : View();
    const bool sameTerrain = earlier && &earlier->grid().table() == table.get() &&
                             earlier->grid().groupIndex() == group &&
                             std::tie(before.pins, before.metric, before.elements) ==
                                 std::tie(view.pins, view.metric, view.elements);
    const bool sameReading = sameTerrain && before.tolerance == view.tolerance;
    before.tolerance = view.tolerance;

    const auto terrain =
        sameTerrain ? earlier->grid().sharedTerrain() : std::make_shared<const Terrain>(table, group, view);
    GroupAnalysis analysis{.reading =
                               sameReading ? earlier->reading() : readTerrain(terrain, view.tolerance)};
    Point selection = selectionIn(analysis.reading, request);
    analysis.grid = sameTerrain && before == view && earlier->grid().passesThrough(selection)
                        ? earlier->analysis().grid
                        : std::make_shared<const Grid>(terrain, view, selection);
    analysis.warnings = sameReading && before == view ? earlier->analysis().warnings
                                                      : readingWarnings(*analysis.grid, analysis.reading);
    auto scene = std::make_shared<const Scene>(
        std::move(analysis), SceneOptions{choices.arrangement, choices.colour, choices.brush}, earlier.get());
    prepareFigure(*scene, kindToDraw(*scene, choices));
    return {std::move(scene), std::move(selection)};
}

} // namespace plateau::ui
