#include "ui/plots/charts/charts.h"

#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"
#include <QPainter>

namespace plateau::ui {

FigureText textFrom(const std::vector<std::string>& sentences, std::size_t more, const QString& caption) {
    FigureText text{.caption = caption};
    for (std::size_t i = 0; i < std::min(sentences.size(), more + 1); ++i)
        (i == 0 ? text.headline : text.detail) += (i > 1 ? " " : "") + qs(oneLine(sentences[i], 400));
    if (text.headline.endsWith('.'))
        text.headline.chop(1);
    return text;
}

void drawConfiguration(QPainter& painter, QPointF at, const Configuration& configuration,
                       const FigureContent& content, const Theme& theme) {
    const Reading& reading = content.scene->reading();
    if (!content.exported && content.selected == reading.terrain->pointOf(configuration))
        drawDot(painter, at, &configuration == reading.pick ? 9 : 6, selectionColour());
    if (&configuration == reading.pick)
        drawStar(painter, at, 7);
    else
        drawDot(painter, at, 3.5, reading.onPlateau(configuration) ? theme.accent : theme.muted);
}

std::vector<LegendEntry> configurationEntries(const Reading& reading, const Configurations& drawn) {
    std::vector<LegendEntry> entries;
    if (std::ranges::count(drawn, reading.pick) > 0)
        entries.push_back({"steadiest pick",
                           [](QPainter& p, const QRectF& r, const Theme&) { drawStar(p, r.center(), 6); }});
    for (const bool on : {true, false})
        if (std::ranges::any_of(
                drawn, [&](auto* one) { return one != reading.pick && reading.onPlateau(*one) == on; }))
            entries.push_back({on ? "on the plateau" : "off the plateau",
                               [on](QPainter& p, const QRectF& r, const Theme& theme) {
                                   drawDot(p, r.center(), 3.5, on ? theme.accent : theme.muted);
                               }});
    return entries;
}

std::optional<Probe> probeConfigurations(const Scene& scene, const Configurations& drawn, QPoint mouse,
                                         const std::function<QPointF(std::size_t)>& place,
                                         const std::function<std::string(std::size_t)>& more) {
    std::optional<Probe> found;
    double nearest = em();
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        if (const double distance = QLineF(place(i), mouse).length(); distance <= nearest) {
            nearest = distance;
            const Point& at = scene.terrain().pointOf(*drawn[i]);
            found = {hoverText(scene, at) + "\n" + qs(more(i)),
                     QRectF(place(i) - QPointF(6, 6), QSizeF(12, 12)), at};
        }
    }
    return found;
}

StackedPlots stackPlots(const QRect& area, const Legend& legend, double labels, double lowerShare, int lane) {
    StackedPlots places;
    const int left = area.left() + ems(1.5) + static_cast<int>(labels) + 7;
    const int title = ems(1.7);
    const int gap = lowerShare > 0 ? title + ems(0.6) : 0;
    // A wide figure with little height keeps its height for the plots.
    const int column = std::min(ems(24), area.width() * 3 / 10);
    const bool beside = area.width() > ems(66) && legend.heightFor(area.width()) > area.height() / 6.0 &&
                        legend.heightFor(column) <= area.height();
    const int legendLeft = beside ? area.right() + 1 - column : area.width() < ems(48) ? area.left() : left;
    const auto legendHeight = static_cast<int>(std::ceil(legend.heightFor(area.right() + 1 - legendLeft)));
    places.legend = QRect(legendLeft, beside ? area.top() : area.bottom() + 1 - legendHeight,
                          area.right() + 1 - legendLeft, legendHeight);
    const int width = (beside ? legendLeft - ems(1.2) : area.right()) - ems(1) - left;
    const int height = std::max(ems(3), area.height() - (beside ? 0 : legendHeight + ems(0.4)) - title - gap -
                                            lane - ems(3));
    const auto lower = static_cast<int>(height * lowerShare);
    places.upper = QRect(left, area.top() + title, width, height - lower);
    places.lower = QRect(left, places.upper.bottom() + 1 + gap, width, lower);
    places.lane = QRect(left, places.lower.top() + lower, width, lane);
    return places;
}

void drawPlotTitle(QPainter& painter, const QRect& plot, const QString& title, const Theme& theme) {
    drawLabel(painter, QRect(plot.left(), plot.top() - ems(1.7), plot.width() + ems(1), ems(1.4)),
              Qt::AlignLeft, title, scaledFont(0.92, true), theme.ink);
}

} // namespace plateau::ui
