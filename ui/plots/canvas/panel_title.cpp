#include "ui/plots/canvas/panel_title.h"

#include "core/analysis/plateau/edges.h"
#include "core/support/numbers.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"

#include <QFontMetricsF>

namespace plateau::ui {
namespace {

/// The panel whose title carries an edge along the panel axis: the first outside, or the last inside if open.
std::optional<std::size_t> panelOfEdge(const Scene& scene, const Edge& edge) {
    if (edge.kind != EdgeKind::open)
        return edgeCoordinate(edge);
    for (const EdgeMark& mark : scene.edgeMarks())
        if (mark.axis == scene.panelAxis() && mark.side == edge.side && mark.kind == EdgeKind::open)
            return scene.placeOf(mark.cell).panel;
    return std::nullopt;
}

} // namespace

void drawPanelTitle(QPainter& painter, const QRectF& rect, const Scene& scene, std::size_t panel,
                    const Theme& theme) {
    const GridAxis& axis = scene.grid().axes()[*scene.panelAxis()];
    const QFont font = scaledFont(1, true);
    const QFont small = scaledFont(0.9);
    QString title = qs(axis.name + " = " + axis.values[panel].text());
    // The value tells panels apart, so it is the name that gives way.
    if (textWidth(title, font) > rect.width())
        title = QFontMetricsF(font).elidedText(title, Qt::ElideLeft, rect.width());
    drawLabel(painter, rect, Qt::AlignLeft, title, font, theme.ink);

    double right = rect.right();
    // From right to left, so the high side comes first.
    for (const Edge& edge : std::vector(scene.reading().edges.rbegin(), scene.reading().edges.rend())) {
        if (edge.axis != axis.source || edge.tie || !axis.numeric || !scene.grid().hiddenAxes().empty() ||
            scene.edgeMarks().empty() || panelOfEdge(scene, edge) != panel)
            continue;
        const double free = right - rect.left() - textWidth(title, font) - 1.8 * em();
        QString text = qs(edgeKindName(edge.kind));
        if (edge.kind == EdgeKind::open)
            text += edge.side == Side::low ? " below" : " above";
        else if (edge.loss)
            text += " " + qs(formatLoss(*edge.loss));
        if (textWidth(text, small) > free)
            text.clear();
        if (free < 0)
            return;
        right -= textWidth(text, small);
        drawLabel(painter, QRectF(right, rect.top(), textWidth(text, small), rect.height()), Qt::AlignLeft,
                  text, small, edgeColour(edge.kind, theme));
        const double sign = edge.side == Side::low ? -1 : 1;
        drawEdgeMark(painter, {right - 0.8 * em(), rect.center().y()}, {sign, 0}, edge.kind, em());
        right -= 2 * em();
    }
}

} // namespace plateau::ui
