// What a scene's legend lists.

#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/legend.h"
#include "ui/plots/heatmap/heatmap.h"

#include <QPainter>

#include <algorithm>

namespace plateau::ui {
namespace {

template <typename Test>
bool anyCell(const Scene& scene, const Test& test) {
    for (std::size_t cell = 0; cell < scene.grid().size(); ++cell)
        if (test(cell))
            return true;
    return false;
}

void addMarksKey(const Scene& scene, std::vector<LegendEntry>& entries) {
    const auto anyWith = [&](Role role) {
        return anyCell(scene, [&](auto cell) { return scene.role(cell) == role; });
    };
    const QColor best = scene.scale().name == "slowdown" ? fastestColour() : QColor(0xd9dde4);
    for (const Role role : {Role::firm, Role::borderline})
        if (scene.marks().outlines && anyWith(role))
            entries.push_back(
                outlineEntry(role == Role::firm ? "plateau" : "borderline", role == Role::firm, best));
    if (scene.marks().picks && scene.pickCell())
        entries.push_back({"steadiest pick",
                           [](QPainter& p, const QRectF& r, const Theme&) { drawStar(p, r.center(), 6); }});
    if (scene.marks().picks && anyWith(Role::spike))
        entries.push_back(spikeEntry());
    if (anyCell(scene, [&](auto cell) { return scene.look(cell).tied; }))
        entries.push_back({"fastest or tied", [best](QPainter& p, const QRectF& r, const Theme&) {
                               p.fillRect(r, best);
                               drawDot(p, r.topLeft() + QPointF(4, 4), 2, QColor(mapInk));
                           }});
    if (anyCell(scene, [&](auto cell) { return scene.look(cell).noisy; }))
        entries.push_back({"noisy", [](QPainter& p, const QRectF& r, const Theme& theme) {
                               p.fillRect(r, theme.line);
                               drawNoisy(p, r, 8);
                           }});
}

void addEdgesKey(const Scene& scene, std::vector<LegendEntry>& entries) {
    std::set<EdgeKind> kinds;
    bool footprint = false;
    for (const EdgeMark& mark : scene.edgeMarks()) {
        kinds.insert(mark.kind);
        footprint = footprint || isFootprint(scene, mark);
    }
    const QString limit = qs(formatPercent(cliffLoss));
    const std::array<std::pair<EdgeKind, QString>, 4> labels{{{EdgeKind::slope, "slope, < " + limit},
                                                              {EdgeKind::cliff, "cliff, ≥ " + limit},
                                                              {EdgeKind::wall, "wall, next fails"},
                                                              {EdgeKind::open, "open, untested"}}};
    for (const auto& label : labels)
        if (kinds.contains(label.first))
            entries.push_back(
                {label.second, [kind = label.first](QPainter& p, const QRectF& r, const Theme&) {
                     drawEdgeMark(p, r.center() + QPointF(0, 1), {0, -1}, kind, 15);
                 }});
    if (footprint)
        entries.push_back(
            {"next along " + qs(oneLine(scene.grid().axes()[*scene.panelAxis()].name, 14)),
             [](QPainter& p, const QRectF& r, const Theme& theme) { drawFootprint(p, sidesOf(r), theme); }});
}

void addBlanksKey(const Scene& scene, std::vector<LegendEntry>& entries) {
    const auto& failures = scene.failures();
    const std::array<std::pair<CellKind, QString>, 7> labels{
        {{CellKind::notBuilt, "did not compile"},
         {CellKind::failed, failures.size() == 1 ? qs(statusName(*failures.begin())) : "failed"},
         {CellKind::wrongShape, "wrong shape"},
         {CellKind::pruned, "pruned"},
         {CellKind::hole, "hole, no row"},
         {CellKind::untried, scene.grid().sweep().state == SweepState::running ? "yet to run" : "not tried"},
         {CellKind::measured, scene.scale().unknown}}};
    std::set<CellKind> kinds;
    for (std::size_t cell = 0; cell < scene.grid().size(); ++cell)
        if (!scene.look(cell).colour.isValid())
            kinds.insert(scene.look(cell).kind);
    for (const auto& label : labels)
        if (kinds.contains(label.first))
            entries.push_back(
                {label.second, [kind = label.first](QPainter& p, const QRectF& r, const Theme& theme) {
                     drawBlankCell(p, r, kind, theme);
                     p.setPen(QPen(theme.line, 1));
                     p.drawRect(r.adjusted(-0.5, -0.5, 0.5, 0.5));
                 }});
}

} // namespace

LegendEntry outlineEntry(const QString& label, bool firm, const QColor& fill) {
    return {label, [firm, fill](QPainter& p, const QRectF& r, const Theme& theme) {
                p.fillRect(r, fill);
                drawOutline(p, sidesOf(r.adjusted(1, 0.5, -1, -0.5)), firm, 1.6, theme);
            }};
}

LegendEntry spikeEntry() {
    return {"spike", [](QPainter& p, const QRectF& r, const Theme&) { drawSpike(p, r.center(), 7); }};
}

std::vector<LegendEntry> legendEntries(const Scene& scene) {
    std::vector<LegendEntry> entries;
    for (const Swatch& swatch : scene.scale().swatches)
        entries.push_back(colourEntry(swatch.label, swatch.colour));
    if (anyCell(scene, [&](auto cell) { return scene.look(cell).dimmed; }))
        entries.push_back(colourEntry("outside the brush", dimmedColour()));
    addMarksKey(scene, entries);
    if (anyCell(scene, [&](auto cell) { return scene.grid()[cell].standsIn; }))
        entries.push_back({"other axes move too", [](QPainter& p, const QRectF& r, const Theme& theme) {
                               drawStandIn(p, r.center(), 4, theme.ink);
                           }});
    addEdgesKey(scene, entries);
    addBlanksKey(scene, entries);
    return entries;
}

} // namespace plateau::ui
