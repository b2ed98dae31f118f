#include "ui/plots/canvas/legend.h"

#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/heatmap/rule_marks.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace plateau::ui {
namespace {

constexpr double legendText = 0.9;
constexpr double swatchEms = 1.5;

double legendPitch() {
    return std::round(1.42 * em());
}

void drawColourBar(QPainter& painter, const QRectF& rect, const ColourBar& scale, const Theme& theme) {
    const QFont font = scaledFont(legendText);
    const double line = 1.4 * em();
    drawLabel(painter, QRectF(rect.topLeft(), QSizeF(rect.width(), line)), Qt::AlignLeft, scale.title, font,
              theme.ink);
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
    const auto& ticks = scale.ticks;
    if (ticks.empty())
        return;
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

} // namespace

double entryWidth(const LegendEntry& entry) {
    return (swatchEms + 0.5) * em() + textWidth(entry.label, scaledFont(legendText));
}

void drawEntry(QPainter& painter, const QRectF& rect, const LegendEntry& entry, const Theme& theme) {
    const double height = std::round(em() * 0.95);
    const double indent = (swatchEms + 0.5) * em();
    const QFont font = scaledFont(legendText);
    const QStringList lines = wrapText(entry.label, font, rect.width() - indent + 1);
    const double middle = lines.size() > 1 ? rect.top() + legendPitch() / 2 : rect.center().y();
    if (entry.swatch)
        entry.swatch(painter,
                     QRectF(std::round(rect.left()), std::round(middle - height / 2),
                            std::round(swatchEms * em()), height),
                     theme);
    drawLines(painter, {rect.left() + indent, std::round(middle - 0.64 * font.pixelSize())}, lines, font,
              mix(theme.ink, theme.muted, 0.5));
}

LegendEntry colourEntry(const QString& label, const QColor& colour) {
    return {label, [colour](QPainter& p, const QRectF& r, const Theme&) { p.fillRect(r, colour); }};
}

Legend::Legend(const Scene& scene)
    : Legend(scene.scale().bar ? std::vector{*scene.scale().bar} : std::vector<ColourBar>(),
             legendEntries(scene), ruleNotes(scene.rules())) {}

Legend::Legend(std::vector<ColourBar> bars, std::vector<LegendEntry> entries, std::vector<LegendEntry> notes)
    : bars_(std::move(bars)), entries_(std::move(entries)), notes_(std::move(notes)) {
    for (const auto* list : {&entries_, &notes_})
        for (const auto& entry : *list)
            widths_.push_back(entryWidth(entry));
}

double Legend::heightOf(std::size_t index, double width) const {
    if (widths_[index] <= width)
        return legendPitch();
    const QFont font = scaledFont(legendText);
    const QString& label =
        (index < entries_.size() ? entries_[index] : notes_[index - entries_.size()]).label;
    const auto lines =
        wrapText(label, font, std::max<double>(width - (swatchEms + 0.5) * em() + 1, ems(4))).size();
    return legendPitch() + static_cast<double>((lines - 1) * linePitch(font));
}

Legend::Flow Legend::flow(double width) const {
    Flow result;
    const double unit = em();
    const auto count = static_cast<double>(bars_.size());
    const bool barsInRow = width >= count * 17 * unit;
    const bool beside = width > (count * 22 + 22) * unit;
    const double barWidth = std::min(barsInRow && count > 1 ? (width + 2 * unit) / count - 2 * unit : width,
                                     (beside && width < 70 * unit ? 19 : 23) * unit);
    QPointF origin;
    for (std::size_t i = 0; i < bars_.size(); ++i) {
        const auto nth = static_cast<double>(i);
        const QRectF& bar = result.bars.emplace_back(barsInRow ? nth * (barWidth + 2 * unit) : 0,
                                                     barsInRow ? 0 : nth * 4.1 * unit, barWidth, 3.7 * unit);
        origin = beside ? QPointF(bar.right() + 2 * unit, 0) : QPointF(0, bar.bottom() + 0.3 * unit);
        result.height = bar.bottom();
    }
    if (!entries_.empty())
        flowEntries(origin, width - origin.x(), beside, result);
    if (notes_.empty())
        return result;
    const double widest = *std::max_element(widths_.end() - std::ssize(notes_), widths_.end());
    const std::size_t rows =
        notes_.size() > 2 && 2 * widest + 2 * unit <= width ? (notes_.size() + 1) / 2 : notes_.size();
    const double top = result.height + 3;
    QPointF corner(0, top);
    for (std::size_t i = 0; i < notes_.size(); ++i) {
        if (i == rows)
            corner = {widest + 2 * unit, top};
        const QSizeF size(std::min(widest, width), heightOf(entries_.size() + i, width));
        corner.setY(result.entries.emplace_back(corner, size).bottom());
        result.height = std::max(result.height, corner.y());
    }
    return result;
}

/// Columns are as wide as their own entries, in the fewest rows that then fit.
void Legend::flowEntries(QPointF origin, double width, bool beside, Flow& result) const {
    const double unit = em();
    for (std::size_t rows = std::min<std::size_t>(beside && !bars_.empty() ? 2 : 1, entries_.size());;
         ++rows) {
        std::vector<double> columns((entries_.size() + rows - 1) / rows);
        for (std::size_t i = 0; i < entries_.size(); ++i)
            columns[i / rows] = std::max(columns[i / rows], std::min(widths_[i], width));
        const double spare = width - std::accumulate(columns.begin(), columns.end(), 0.0);
        const double gap =
            std::min(1.5 * unit, spare / std::max(1.0, static_cast<double>(columns.size()) - 1));
        if (columns.size() > 1 && gap < 0.6 * unit)
            continue;
        QPointF corner = origin;
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            if (i > 0 && i % rows == 0)
                corner = {corner.x() + columns[i / rows - 1] + gap, origin.y()};
            corner.setY(
                result.entries.emplace_back(corner, QSizeF(columns[i / rows], heightOf(i, width))).bottom());
            result.height = std::max(result.height, corner.y());
        }
        return;
    }
}

double Legend::heightFor(double width) const {
    return flow(width).height;
}

void Legend::draw(QPainter& painter, const QRectF& rect, const Theme& theme) const {
    const Flow places = flow(rect.width());
    for (std::size_t i = 0; i < bars_.size(); ++i)
        drawColourBar(painter, places.bars[i].translated(rect.topLeft()), bars_[i], theme);
    for (std::size_t i = 0; i < widths_.size(); ++i)
        drawEntry(painter, places.entries[i].translated(rect.topLeft()),
                  i < entries_.size() ? entries_[i] : notes_[i - entries_.size()], theme);
}

} // namespace plateau::ui
