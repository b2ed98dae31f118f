#include "core/report/counter_wording.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"
#include "ui/plots/canvas/ruler.h"
#include "ui/plots/charts/charts.h"

#include <QPainter>
#include <fmt/core.h>

namespace plateau::ui {
namespace {

constexpr double tera = 1e12;

void drawRing(QPainter& painter, QPointF at, const QColor& ink) {
    painter.setPen(QPen(ink, 1.2));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(at, 3.2, 3.2);
}

class RooflineChart : public Chart {
public:
    RooflineChart(FigureContent content, Roofline roofline)
        : content_(std::move(content)), roofline_(std::move(roofline)) {
        Span across{roofline_.compute / roofline_.l2, roofline_.compute / roofline_.dram};
        Span up{roofline_.compute / tera / 4, roofline_.compute / tera};
        for (const RooflinePoint& point : roofline_.points) {
            drawn_.push_back(point.configuration);
            widen(across, point.operations / point.dramBytes);
            widen(across, point.operations / point.l2Bytes);
            widen(up, point.rate() / tera);
        }
        across_ = Ruler({across.low / 4, across.high * 2}, true, 0);
        up_ = Ruler({up.low / 1.3, up.high * std::pow(up.high / up.low, 0.14)}, true, 0);
    }

    FigureText text() const override {
        return textFrom(
            rooflineSentences(content_.scene->analysis(), roofline_), 1,
            groupCaption(content_.scene->grid(),
                         {roofline_.stated ? "the spec's flops" : "operations as the pipes counted them"}));
    }

    int heightFor(int width, int tallest) override { return std::min(tallest, std::max(ems(22), width / 2)); }

    void addTo(Canvas& canvas, const QRect& area, const Theme& theme) override {
        auto entries = configurationEntries(content_.scene->reading(), drawn_);
        entries.push_back({"the same by its L2 traffic", [](QPainter& p, const QRectF& r, const Theme& own) {
                               drawRing(p, r.center(), own.muted);
                           }});
        const Legend key({}, entries);
        const double labels = widestTick(up_.ticks(ems(30)));
        const StackedPlots places = stackPlots(area, key, labels, 0, 0);
        frame_ = {places.upper, across_.span(), up_.span()};
        const QString unit = qs(operationName(roofline_));
        canvas.addPlot(places.upper,
                       {.span = frame_.across,
                        .ticks = across_.ticks(places.upper.width() / 2.5),
                        .name = unit + "s for each byte of DRAM traffic",
                        .drawn = true},
                       {.span = frame_.up,
                        .ticks = up_.ticks(places.upper.height()),
                        .name = "T" + unit + "/s",
                        .ruled = true,
                        .labelRoom = labels},
                       [this, theme](QPainter& painter, const Frame& frame) { draw(painter, frame, theme); });
        canvas.addDrawing([=](QPainter& painter) {
            drawPlotTitle(painter, places.upper, "The profiled cells under the card's measured limits",
                          theme);
            key.draw(painter, places.legend, theme);
        });
    }

    std::optional<Probe> probe(QPoint mouse) const override {
        const auto& points = roofline_.points;
        return probeConfigurations(
            *content_.scene, drawn_, mouse,
            [&](auto i) { return placeOf(frame_, points[i], points[i].dramBytes); },
            [&](auto i) {
                return fmt::format(
                    "{}, {} of the roof",
                    formatRate(points[i].rate(), fmt::format("{}/s", operationName(roofline_))),
                    formatPercent(points[i].rate() / roofline_.allowed(points[i])));
            });
    }

private:
    QPointF placeOf(const Frame& frame, double intensity, double rate) const {
        return {frame.x(across_.at(intensity)), frame.y(up_.at(rate / tera))};
    }
    QPointF placeOf(const Frame& frame, const RooflinePoint& point, double bytes) const {
        return placeOf(frame, point.operations / bytes, point.rate());
    }

    /// From where it enters the plot up to the ridge, with its name along it: above for L2, and below for
    /// DRAM.
    void drawSlope(QPainter& painter, const Frame& frame, double bandwidth, bool isDram,
                   const Theme& theme) const {
        const double first =
            std::max(std::pow(10, frame.across.low), std::pow(10, frame.up.low) * tera / bandwidth);
        const QLineF slope(placeOf(frame, first, first * bandwidth),
                           placeOf(frame, roofline_.compute / bandwidth, roofline_.compute));
        const QColor ink = isDram ? theme.ink : theme.muted;
        painter.setPen(QPen(ink, isDram ? 2 : 1.2));
        painter.drawLine(slope);
        painter.drawLine(QLineF(slope.p2(), QPointF(frame.rect.right(), slope.y2())));
        painter.save();
        painter.translate(slope.center());
        painter.rotate(-slope.angle());
        drawLabel(painter,
                  QRectF(-slope.length() / 2, isDram ? 0.2 * em() : -1.6 * em(), slope.length(), 1.4 * em()),
                  Qt::AlignHCenter,
                  qs(fmt::format("{} {}", isDram ? "DRAM" : "L2", formatRate(bandwidth, "B/s"))),
                  scaledFont(0.9), ink);
        painter.restore();
    }

    void draw(QPainter& painter, const Frame& frame, const Theme& theme) const {
        drawSlope(painter, frame, roofline_.l2, false, theme);
        drawSlope(painter, frame, roofline_.dram, true, theme);
        const double roof = placeOf(frame, 1, roofline_.compute).y();
        drawLabel(
            painter, QRectF(frame.rect.left(), roof - 1.6 * em(), frame.rect.width(), 1.4 * em()),
            Qt::AlignRight,
            qs(fmt::format("{} {}", arithmeticName(roofline_),
                           formatRate(roofline_.compute, fmt::format("{}/s", operationName(roofline_))))),
            scaledFont(0.9), theme.ink);
        const RooflinePoint& focus = roofline_.focus;
        painter.setPen(QPen(withAlpha(theme.muted, 0.6), 1, Qt::DotLine));
        painter.drawLine(placeOf(frame, focus, focus.dramBytes), placeOf(frame, focus, focus.l2Bytes));
        for (const RooflinePoint& point : roofline_.points)
            drawRing(painter, placeOf(frame, point, point.l2Bytes), withAlpha(theme.muted, 0.7));
        for (const RooflinePoint& point : roofline_.points)
            drawConfiguration(painter, placeOf(frame, point, point.dramBytes), *point.configuration, content_,
                              theme);
        drawConfiguration(painter, placeOf(frame, focus, focus.dramBytes), *focus.configuration, content_,
                          theme);
    }

    FigureContent content_;
    Roofline roofline_;
    Configurations drawn_;
    Ruler across_;
    Ruler up_;
    Frame frame_;
};

} // namespace

std::unique_ptr<Chart> rooflineChart(const FigureContent& content) {
    auto roofline = rooflineOf(content.scene->reading());
    return roofline ? std::make_unique<RooflineChart>(content, std::move(*roofline)) : nullptr;
}

} // namespace plateau::ui
