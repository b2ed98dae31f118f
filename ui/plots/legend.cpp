#include "ui/plots/legend.h"

#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/glyphs.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

constexpr double legendText = 0.9;
constexpr double swatchEms = 1.5;

QList<QLineF> sidesOf(const QRectF& r) {
    return {{r.topLeft(), r.topRight()},
            {r.topRight(), r.bottomRight()},
            {r.bottomRight(), r.bottomLeft()},
            {r.bottomLeft(), r.topLeft()}};
}

template <typename Test>
bool anyCell(const Scene& scene, const Test& test) {
    for (std::size_t cell = 0; cell < scene.grid().size(); ++cell)
        if (test(cell))
            return true;
    return false;
}

} // namespace

double entryWidth(const LegendEntry& entry) {
    return (swatchEms + 0.5) * em() + textWidth(entry.label, scaledFont(legendText));
}

void drawEntry(QPainter& painter, const QRectF& rect, const LegendEntry& entry, const Theme& theme) {
    const double height = std::round(em() * 0.95);
    entry.swatch(painter,
                 QRectF(std::round(rect.left()), std::round(rect.center().y() - height / 2),
                        std::round(swatchEms * em()), height),
                 theme);
    drawLabel(painter, rect.adjusted((swatchEms + 0.5) * em(), 0, 0, 0), Qt::AlignLeft, entry.label,
              scaledFont(legendText), mix(theme.ink, theme.muted, 0.5));
}

Legend::Legend(const Scene& scene) : scene_(scene) {
    addBands();
    addMarks();
    addEdges();
    addBlanks();
}

bool Legend::hasBar() const {
    return scene_.scale().colouring() != Colouring::bands && scene_.reading().best;
}

void Legend::addBands() {
    if (scene_.scale().colouring() != Colouring::bands)
        return;
    for (const Band band : {Band::tied, Band::level, Band::tenth, Band::quarter, Band::beyond}) {
        const QColor colour = bandColour(band);
        if (anyCell(scene_, [&](auto cell) { return scene_.look(cell).colour == colour; }))
            entries_.push_back(
                {bandLabel(band, scene_.reading()),
                 [colour](QPainter& p, const QRectF& r, const Theme&) { p.fillRect(r, colour); }});
    }
}

void Legend::addMarks() {
    const Reading& reading = scene_.reading();
    const QColor best = scene_.scale().colourAt(0);
    for (const Role role : {Role::firm, Role::borderline})
        if (std::ranges::count(reading.roles, role) > 0)
            entries_.push_back({role == Role::firm ? "plateau" : "borderline",
                                [best, role](QPainter& p, const QRectF& r, const Theme& theme) {
                                    p.fillRect(r, best);
                                    drawOutline(p, sidesOf(r), role == Role::firm, 2, theme);
                                }});
    if (reading.pick)
        entries_.push_back({"steadiest pick",
                            [](QPainter& p, const QRectF& r, const Theme&) { drawStar(p, r.center(), 6); }});
    if (!reading.spikes.empty())
        entries_.push_back(
            {"spike", [](QPainter& p, const QRectF& r, const Theme&) { drawSpike(p, r.center(), 7); }});
    if (anyCell(scene_, [&](auto cell) { return scene_.look(cell).tied; }))
        entries_.push_back({"fastest or tied", [best](QPainter& p, const QRectF& r, const Theme&) {
                                p.fillRect(r, best);
                                drawDot(p, r.topLeft() + QPointF(4, 4), 2, QColor(mapInk));
                            }});
    if (anyCell(scene_, [&](auto cell) { return scene_.look(cell).noisy; }))
        entries_.push_back({"noisy", [](QPainter& p, const QRectF& r, const Theme& theme) {
                                p.fillRect(r, theme.line);
                                drawNoisy(p, r, 8);
                            }});
}

void Legend::addEdges() {
    std::set<EdgeKind> kinds;
    bool footprint = false;
    for (const EdgeMark& mark : scene_.edgeMarks()) {
        kinds.insert(mark.kind);
        footprint = footprint || (mark.axis == scene_.panelAxis() && mark.beyond);
    }
    const QString limit = qs(formatPercent(cliffLoss));
    const std::array<std::pair<EdgeKind, QString>, 4> labels{{{EdgeKind::slope, "slope, < " + limit},
                                                              {EdgeKind::cliff, "cliff, ≥ " + limit},
                                                              {EdgeKind::wall, "wall, next fails"},
                                                              {EdgeKind::open, "open, untested"}}};
    for (const auto& label : labels)
        if (kinds.contains(label.first))
            entries_.push_back(
                {label.second, [kind = label.first](QPainter& p, const QRectF& r, const Theme&) {
                     drawEdgeMark(p, r.center() + QPointF(0, 1), {0, -1}, kind, 15);
                 }});
    if (footprint)
        entries_.push_back(
            {"next along " + qs(oneLine(scene_.grid().axes()[*scene_.panelAxis()].name, 14)),
             [](QPainter& p, const QRectF& r, const Theme& theme) { drawFootprint(p, sidesOf(r), theme); }});
}

void Legend::addBlanks() {
    const auto& failures = scene_.failures();
    const std::array<std::pair<CellKind, QString>, 7> labels{
        {{CellKind::notBuilt, "did not compile"},
         {CellKind::failed, failures.size() == 1 ? qs(statusName(*failures.begin())) : "failed"},
         {CellKind::wrongShape, "wrong shape"},
         {CellKind::pruned, "pruned"},
         {CellKind::hole, "hole, no row"},
         {CellKind::untried, scene_.grid().sweep().state == SweepState::running ? "yet to run" : "not tried"},
         {CellKind::measured, "spread unknown"}}};
    std::set<CellKind> kinds;
    for (std::size_t cell = 0; cell < scene_.grid().size(); ++cell)
        if (!scene_.look(cell).colour.isValid())
            kinds.insert(scene_.look(cell).kind);
    for (const auto& label : labels)
        if (kinds.contains(label.first))
            entries_.push_back(
                {label.second, [kind = label.first](QPainter& p, const QRectF& r, const Theme& theme) {
                     drawBlankCell(p, r, kind, theme);
                     p.setPen(QPen(theme.line, 1));
                     p.drawRect(r.adjusted(-0.5, -0.5, 0.5, 0.5));
                 }});
}

Legend::Flow Legend::flow(double width) const {
    Flow result;
    QPointF origin;
    if (hasBar()) {
        result.bar = QRectF(0, 0, std::min(width, 23.0 * em()), 3.7 * em());
        const bool beside = width > 48 * em();
        origin = beside ? QPointF(result.bar.right() + 2.5 * em(), 0) : QPointF(0, 4.3 * em());
    }
    double widest = 0;
    for (const auto& entry : entries_)
        widest = std::max(widest, entryWidth(entry));
    const double gap = 0.7 * em();
    const double pitch = std::round(1.5 * em());
    const auto columns = static_cast<std::size_t>(std::max(1.0, (width - origin.x() + gap) / (widest + gap)));
    const std::size_t rows = (entries_.size() + columns - 1) / columns;
    const double stride =
        std::min((width - origin.x() + gap) / static_cast<double>(columns), widest + 3 * gap);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const std::size_t column = i / rows;
        result.entries.emplace_back(origin.x() + static_cast<double>(column) * stride,
                                    origin.y() + static_cast<double>(i % rows) * pitch, stride - gap, pitch);
    }
    result.height = std::max(result.bar.bottom(), origin.y() + static_cast<double>(rows) * pitch);
    return result;
}

double Legend::heightFor(double width) const {
    return flow(width).height;
}

void Legend::drawBar(QPainter& painter, const QRectF& rect, const Theme& theme) const {
    const ColourScale& scale = scene_.scale();
    const QFont font = scaledFont(legendText);
    const double line = 1.4 * em();
    drawLabel(painter, QRectF(rect.topLeft(), QSizeF(rect.width(), line)), Qt::AlignLeft,
              scale.colouring() == Colouring::spread ? "Spread, in % of the median"
              : scene_.reading().spikes.empty()      ? "Slowdown against the fastest"
                                                     : "Slowdown, spikes aside",
              font, theme.ink);
    const QRect bar = QRectF(rect.left(), rect.top() + line + 1, rect.width(), 0.85 * em()).toRect();
    constexpr int steps = 64;
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (int step = 0; step < steps; ++step) {
        // Each reaches to the end, so that no seam can open between two of them.
        const int left = bar.width() * step / steps;
        painter.fillRect(bar.adjusted(left, 0, 0, 0), scale.colourAt((step + 0.5) / steps));
    }
    painter.setRenderHint(QPainter::Antialiasing, true);

    const QFont small = scaledFont(0.85);
    const auto ticks = scale.ticks();
    const double lastLeft = rect.right() - textWidth(ticks.back().label, small);
    double taken = -1e9;
    for (const auto& tick : ticks) {
        const double x = bar.left() + 0.5 + std::round(tick.position * (bar.width() - 1));
        const double width = textWidth(tick.label, small);
        const double left = std::max(rect.left(), std::min(x - width / 2, rect.right() - width));
        if (left < taken + 3 || (&tick != &ticks.back() && left + width + 3 > lastLeft))
            continue;
        taken = left + width;
        painter.setPen(QPen(theme.muted, 1));
        painter.drawLine(QLineF(x, bar.bottom() + 1.5, x, bar.bottom() + 3.5));
        drawLabel(painter, QRectF(left, bar.bottom() + 4, width, 1.2 * em()), Qt::AlignLeft, tick.label,
                  small, theme.muted);
    }
}

void Legend::draw(QPainter& painter, const QRectF& rect, const Theme& theme) const {
    const Flow places = flow(rect.width());
    if (hasBar())
        drawBar(painter, places.bar.translated(rect.topLeft()), theme);
    for (std::size_t i = 0; i < entries_.size(); ++i)
        drawEntry(painter, places.entries[i].translated(rect.topLeft()), entries_[i], theme);
}

} // namespace plateau::ui
