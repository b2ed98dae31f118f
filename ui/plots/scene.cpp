#include "ui/plots/scene.h"

#include "core/analysis/data/cell_names.h"
#include "core/support/text.h"
#include "ui/plots/scene_findings.h"

#include <algorithm>
#include <numeric>

namespace plateau::ui {
namespace {

/// Across, up and from panel to panel.
std::array<std::optional<std::size_t>, 3> placeAxes(const Grid& grid, const Arrangement& wanted) {
    const auto& axes = grid.axes();
    std::vector<std::size_t> free(axes.size());
    std::iota(free.begin(), free.end(), 0U);
    // Tiles read as a matrix does, M up and N across, unless that would squeeze a far longer axis.
    const auto isFarLonger = [&](std::size_t axis) {
        return axes[axis].values.size() > std::max<std::size_t>(32, 2 * axes[1].values.size());
    };
    if (cellNoun(grid) == "tile" && std::ranges::none_of(free, isFarLonger))
        std::swap(free[0], free[1]);
    else
        std::ranges::stable_sort(free, std::greater(), [&](auto axis) { return axes[axis].values.size(); });

    std::array<std::optional<std::size_t>, 3> places;
    const std::array names{&wanted.x, &wanted.y, &wanted.panels};
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const auto named = std::ranges::find_if(
            free, [&](auto axis) { return equalsIgnoringCase(axes[axis].name, *names.at(i)); });
        if (named != free.end()) {
            places.at(i) = *named;
            free.erase(named);
        }
    }
    auto next = free.begin();
    for (std::size_t i = 0; i < axes.size(); ++i)
        if (!places.at(i))
            places.at(i) = *next++;
    return places;
}

} // namespace

Arrangement chooseArrangement(const Grid& grid, const Arrangement& wanted) {
    const auto places = placeAxes(grid, wanted);
    const auto name = [&](std::optional<std::size_t> axis) { return axis ? grid.axes()[*axis].name : ""; };
    return {name(places[0]), name(places[1]), name(places[2])};
}

Arrangement Arrangement::fromAxes(const std::vector<std::string>& names) {
    if (names.size() < 2)
        return {.x = names.empty() ? "" : names[0]};
    return {.x = names[1], .y = names[0], .panels = names.size() > 2 ? names[2] : ""};
}

Scene::Scene(GroupAnalysis analysis, const SceneOptions& options, const Scene* earlier)
    : analysis_(std::move(analysis)), scale_(colourScale(analysis_, options.colour)),
      rules_(checkRules(analysis_)) {
    if (earlier != nullptr && looksLike(*earlier)) {
        looks_ = earlier->looks_;
        failures_ = earlier->failures_;
    }
    build(options.arrangement);
}

Scene::Scene(GroupAnalysis analysis, const Arrangement& wanted, Colouring colouring)
    : Scene(std::move(analysis), {wanted, std::string(colouringName(colouring))}) {}

Scene::Scene(GroupAnalysis analysis, const Arrangement& wanted, ColourScale scale, MapMarks marks)
    : analysis_(std::move(analysis)), scale_(std::move(scale)), marks_(marks) {
    build(wanted);
}

View Scene::view() const {
    View result = grid().view();
    result.tolerance = reading().tolerance;
    return result;
}

void Scene::build(const Arrangement& wanted) {
    findings_ = std::make_shared<SceneFindings>();
    std::tie(x_, y_, panel_) = std::tuple_cat(placeAxes(grid(), wanted));
    if (!looks_) {
        std::vector<CellLook> looks;
        looks.reserve(grid().size());
        for (std::size_t cell = 0; cell < grid().size(); ++cell) {
            looks.push_back(lookOf(cell));
            if (looks.back().kind == CellKind::failed)
                failures_.insert(grid()[cell].state == CellState::failed ? grid()[cell].configuration->status
                                                                         : Status::failed);
        }
        looks_ = std::make_shared<const std::vector<CellLook>>(std::move(looks));
    }
    markEdges();
}

bool Scene::looksLike(const Scene& other) const {
    // Only the bands' colours follow the tolerance itself.
    return &grid() == &other.grid() && scale_.name == other.scale_.name &&
           scale_.name != colouringName(Colouring::bands) && reading().sawtooth == other.reading().sawtooth &&
           reading().yardstick == other.reading().yardstick;
}

Arrangement Scene::arrangement() const {
    const auto name = [&](std::optional<std::size_t> axis) { return axis ? grid().axes()[*axis].name : ""; };
    return {name(x_), name(y_), name(panel_)};
}

CellKind Scene::kindOf(std::size_t cell) const {
    const Configuration* configuration = grid()[cell].configuration;
    if (configuration == nullptr) {
        // While a sweep runs, a gap is only a cell that is yet to come.
        const bool hole = reading().roles[cell] == Role::hole && grid().sweep().state != SweepState::running;
        return hole ? CellKind::hole : CellKind::untried;
    }
    switch (configuration->status) {
    case Status::ok: return CellKind::measured;
    case Status::pruned: return CellKind::pruned;
    case Status::wrongShape: return CellKind::wrongShape;
    case Status::compileFailed: return CellKind::notBuilt;
    default: return CellKind::failed;
    }
}

CellLook Scene::lookOf(std::size_t cell) const {
    const CellKind kind = scale_.kind ? scale_.kind(cell) : kindOf(cell);
    if (kind != CellKind::measured)
        return {kind};
    const bool marked = marks_.spreads && grid()[cell].state == CellState::measured;
    return {kind, marked && reading().tiesWithFastest(grid(), cell),
            marked && reading().isNoisy(grid(), cell), scale_.colour(cell)};
}

void Scene::markEdges() {
    if (!marks_.edges || reading().edges.empty() || reading().verdict == Verdict::flat)
        return;
    const Terrain terrain(grid(), reading().sawtooth);
    const auto cells = reading().plateaus.empty() ? std::vector{*reading().best} : reading().plateaus.front();
    for (const Edge& edge : reading().edges) {
        if (length(edge.axis) < 2)
            continue;
        for (const auto cell : cells) {
            EdgeMark mark{cell, edge.axis, edge.side, EdgeKind::open,
                          terrain.neighbour(cell, edge.axis, edge.side)};
            if (mark.beyond && reading().onPlateau(*mark.beyond))
                continue;
            if (mark.beyond && terrain.state(*mark.beyond) == CellState::failed)
                mark.kind = EdgeKind::wall;
            else if (mark.beyond)
                mark.kind = reading().loss(grid(), *mark.beyond) < cliffLoss - roundingSlack
                                ? EdgeKind::slope
                                : EdgeKind::cliff;
            // Half-way through a sweep, every side is open only because its cells are yet to come.
            if (grid().sweep().state != SweepState::running ||
                (mark.beyond && look(*mark.beyond).kind != CellKind::untried))
                edgeMarks_.push_back(mark);
        }
    }
}

std::size_t Scene::length(std::optional<std::size_t> axis) const {
    return axis ? grid().axes()[*axis].values.size() : 1;
}

std::size_t Scene::cellAt(const Place& place) const {
    const auto along = [&](std::optional<std::size_t> axis, std::size_t at) {
        return axis ? at * grid().stride(*axis) : 0;
    };
    return along(x_, place.column) + along(y_, place.row) + along(panel_, place.panel);
}

Place Scene::placeOf(std::size_t cell) const {
    const auto on = [&](std::optional<std::size_t> axis) {
        return axis ? grid().coordinate(cell, *axis) : 0;
    };
    return {on(panel_), on(x_), on(y_)};
}

std::optional<std::size_t> Scene::find(const std::vector<Pin>& settings) const {
    std::size_t cell = 0;
    for (std::size_t axis = 0; axis < grid().axes().size(); ++axis) {
        const GridAxis& shown = grid().axes()[axis];
        const auto setting = std::ranges::find(settings, shown.name, &Pin::name);
        if (setting == settings.end())
            return std::nullopt;
        const auto value = std::ranges::find(shown.values, setting->value);
        if (value == shown.values.end())
            return std::nullopt;
        cell = grid().moved(cell, axis, static_cast<std::size_t>(value - shown.values.begin()));
    }
    return cell;
}

std::optional<std::size_t> Scene::focus() const {
    if (reading().best)
        return reading().pick ? reading().pick : reading().best;
    for (std::size_t cell = 0; cell < grid().size(); ++cell)
        if (grid()[cell].state != CellState::untried)
            return cell;
    return std::nullopt;
}

} // namespace plateau::ui
