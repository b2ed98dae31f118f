#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"
#include "ui/plots/charts/charts.h"
#include "ui/plots/charts/size_series.h"
#include "ui/plots/scene_findings.h"

#include <QPainter>

namespace plateau::ui {
namespace {

/// Beyond this slowdown a curve is out of the race, and would flatten those that are in it.
constexpr double farSlowdown = 3;

/// A long number as a power of ten or of two, where it is one.
QString sizeTick(const ProblemSize& size) {
    if (size.value >= 65536 && parseNumber(size.label) == size.value) {
        for (const int base : {10, 2}) {
            const auto power = std::lround(std::log(size.value) / std::log(base));
            if (std::pow(base, power) != size.value)
                continue;
            QString text = QString::number(base);
            for (const QChar digit : QString::number(power))
                text += QStringView(u"⁰¹²³⁴⁵⁶⁷⁸⁹")[digit.digitValue()];
            return text;
        }
    }
    return qs(oneLine(size.label));
}

class SizesChart : public Chart {
public:
    SizesChart(FigureContent content, const SizeChart& chart)
        : content_(std::move(content)), chart_(chart), plot_(plotSizes(chart)) {
        const Span& values = plot_.values;
        const bool rate = chart.metric.higherIsBetter;
        const bool logarithmic = values.high > (rate ? 50 : 8) * values.low;
        values_ = Ruler(rate && !logarithmic && values.high > 2 * values.low ? Span{0, values.high} : values,
                        logarithmic, 0.07);
        Span slowdowns = plot_.slowdowns;
        std::size_t near = 0;
        Span close{1, 1.05};
        for (const SizeSeries& series : plot_.series) {
            for (const SeriesPoint& point : series.relative) {
                if (point.bands && point.bands->median > 1 && point.bands->median <= farSlowdown) {
                    widen(close, point.bands->median);
                    ++near;
                }
            }
            if (std::ranges::any_of(series.absolute, [](const SeriesPoint& point) { return !point.bands; }))
                failing_.push_back(static_cast<std::size_t>(&series - plot_.series.data()));
        }
        if (!content_.wholeRange && 2 * near >= chart.sizes.size())
            slowdowns = close;
        // The crossovers' numbers stand above the curves.
        if (!plot_.marks.empty())
            slowdowns.high = std::pow(slowdowns.high, 1.18);
        slowdowns_ = Ruler(slowdowns, true, 0.09);
    }

    FigureText text() const override {
        std::vector<std::size_t> groups;
        for (const SizeSeries& series : plot_.series)
            for (const SizePoint& point : series.curve->points)
                groups.push_back(point.group);
        std::vector<Summary> summaries;
        for (const SizeSeries& series : plot_.series)
            for (const SizePoint& point : series.curve->points)
                if (point.status == Status::ok)
                    summaries.push_back(point.summary);
        return textFrom(
            sizeChartSentences(chart_), 0,
            groupsCaption(content_.scene->grid(), groups, summaries,
                          {chart_.collapsed.empty() ? "" : "best row over " + joinAsList(chart_.collapsed),
                           std::ranges::count(groups, content_.scene->grid().groupIndex()) > 0
                               ? ""
                               : "the chosen group is not among these curves"}));
    }

    int heightFor(int width, int tallest) override {
        const double legend =
            sizeLegend(chart_, plot_, content_.theme).heightFor(width - ems(width < ems(48) ? 0 : 4));
        const int plots = plot_.series.size() > 1 ? std::max(ems(28), width * 50 / 100)
                                                  : std::max(ems(19), width * 36 / 100);
        return std::min(tallest, static_cast<int>(legend) + laneHeight() + plots);
    }

    void addTo(Canvas& canvas, const QRect& area, const Theme& theme) override {
        content_.theme = theme;
        const Legend key = sizeLegend(chart_, plot_, theme);
        const bool rivals = plot_.series.size() > 1;
        const double labels = std::max({widestTick(values_.ticks(ems(20))),
                                        rivals ? widestTick(slowdowns_.ticks(ems(20), "×")) : 0,
                                        failing_.empty() ? 0 : textWidth("fails", tickFont())});
        places_ = stackPlots(area, key, labels, rivals ? 0.45 : 0, laneHeight());
        const PlotAxis named = sizeAxis();
        across_ = named.span;
        PlotAxis bare = named;
        bare.labelled = false;
        bare.name.clear();

        const QString metric = axisLabel(chart_.metric.name, plot_.scale.unit(), places_.upper.height());
        canvas.addPlot(places_.upper, rivals || !failing_.empty() ? bare : named,
                       {.span = values_.span(),
                        .ticks = values_.ticks(places_.upper.height()),
                        .name = metric,
                        .ruled = true,
                        .labelRoom = labels},
                       [this](QPainter& painter, const Frame& frame) {
                           drawCurves(painter, frame, values_, &SizeSeries::absolute);
                       });
        if (rivals)
            canvas.addPlot(places_.lower, failing_.empty() ? named : bare,
                           {.span = slowdowns_.span(),
                            .ticks = slowdowns_.ticks(places_.lower.height(), "×"),
                            .name = "slowdown",
                            .ruled = true,
                            .labelRoom = labels},
                           [this](QPainter& painter, const Frame& frame) {
                               drawCurves(painter, frame, slowdowns_, &SizeSeries::relative);
                               drawCrossovers(painter, frame);
                           });
        if (!failing_.empty())
            canvas.addPlot(places_.lane.adjusted(0, ems(0.5), 0, 0), named,
                           {.span = Span::ofIndices(failing_.size()),
                            .ticks = {{static_cast<double>(failing_.size() - 1) / 2, "fails"}}},
                           [this](QPainter& painter, const Frame& frame) { drawFailures(painter, frame); });
        canvas.addDrawing([this, key, theme, rivals](QPainter& painter) {
            drawPlotTitle(painter, places_.upper,
                          QString(chart_.metric.higherIsBetter ? "Higher is better" : "Lower is better") +
                              (values_.isLogarithmic() ? ", log scale" : ""),
                          theme);
            if (rivals)
                drawPlotTitle(painter, places_.lower, "Against the fastest at each size", theme);
            key.draw(painter, places_.legend, theme);
        });
    }

    std::optional<Probe> probe(QPoint mouse) const override {
        const QRect plots = places_.upper | places_.lower | places_.lane;
        if (!plots.contains(mouse))
            return std::nullopt;
        const Frame frame{plots, across_};
        const auto nearest = std::ranges::min_element(
            plot_.positions, {}, [&](double at) { return std::abs(frame.x(at) - mouse.x()); });
        const auto size = static_cast<std::size_t>(nearest - plot_.positions.begin());
        QStringList lines{qs(oneLine(chart_.sizeName + ": " + chart_.sizes[size].label, 80))};
        for (const SizeSeries& series : plot_.series) {
            const SizePoint* point = series.curve->at(size);
            if (point == nullptr)
                continue;
            std::string figures = std::string(statusName(point->status)) +
                                  (point->reason.empty() ? "" : ": " + oneLine(point->reason, 70));
            if (const auto& relative =
                    series.relative[static_cast<std::size_t>(point - series.curve->points.data())].bands)
                figures =
                    medianWithSpread(point->summary, Scale(point->summary.median, chart_.metric.unit)) +
                    " · " +
                    (relative->median > 1 + roundingSlack ? formatLoss(relative->median - 1) : "fastest") +
                    (point->setting.empty() ? "" : " · " + oneLine(point->setting, 50));
            lines << qs(oneLine(series.curve->name, 40) + ": " + figures);
        }
        return Probe{lines.join('\n'), QRectF(frame.x(*nearest) - 6, plots.top(), 12, plots.height())};
    }

private:
    int laneHeight() const {
        return failing_.empty() ? 0 : ems(0.9 + 0.8 * static_cast<double>(failing_.size()));
    }

    /// The ends leave room for half a label, so that the last is not cut.
    PlotAxis sizeAxis() const {
        const double width = places_.upper.width();
        const QFontMetricsF metrics(tickFont());
        QMap<double, QString> labels;
        for (std::size_t size = 0; size < chart_.sizes.size(); ++size)
            labels.insert(plot_.positions[size],
                          metrics.elidedText(sizeTick(chart_.sizes[size]), Qt::ElideMiddle, width / 2.2));
        const Span ends{plot_.positions.front(), plot_.positions.back()};
        const auto overhang = [&](const QString& label, int free) {
            return std::max<double>(ems(0.9), textWidth(label, tickFont()) / 2 - free);
        };
        const double left = overhang(labels.first(), ems(2.5));
        const double right = overhang(labels.last(), ems(0.8));
        const double perPixel = ends.size() / std::max(1.0, width - left - right);
        const Span span{ends.low - left * perPixel, ends.high + right * perPixel};
        return {.span = span,
                .ticks = spacedTicks(labels, span, width),
                .name = qs(chart_.sizeName),
                .drawn = true};
    }

    void drawCurves(QPainter& painter, const Frame& frame, const Ruler& up,
                    std::vector<SeriesPoint> SizeSeries::*points) const {
        const Theme& theme = content_.theme;
        const double step = frame.rect.width() / static_cast<double>(chart_.sizes.size());
        for (std::size_t index = 0; index < plot_.series.size(); ++index)
            drawSeriesLine(painter, frame, up, plot_.series[index].*points, sizeStyle(plot_, index, theme),
                           1.5);
        for (std::size_t index = 0; index < plot_.series.size(); ++index) {
            const SeriesStyle style = sizeStyle(plot_, index, theme);
            const auto& series = plot_.series[index].*points;
            const auto stride = series.size() < 8 ? 1 : static_cast<std::size_t>(std::ceil(9 / step));
            for (std::size_t i = 0; i < series.size(); i += stride) {
                const SeriesPoint& point = series[i];
                if (!point.bands)
                    continue;
                if (up.at(point.bands->median) > frame.up.high) {
                    drawPointer(painter, {frame.x(point.at), frame.rect.top()}, true, 5, style.colour);
                    continue;
                }
                drawWhisker(painter, frame, up, point, std::clamp(step / 2, 3.0, 12.0), style.colour);
                drawMarker(painter, {frame.x(point.at), frame.y(up.at(point.bands->median))},
                           step < 16 ? 1.8 : 2.5, style, !style.dashed, theme);
            }
        }
    }

    void drawCrossovers(QPainter& painter, const Frame& frame) const {
        const double radius = badgeRadius();
        double taken = -1e9;
        for (std::size_t index = 0; index < plot_.marks.size(); ++index) {
            const SizeMark& mark = plot_.marks[index];
            const QPointF at(frame.x(mark.at),
                             std::max(frame.rect.top(), frame.y(slowdowns_.at(mark.slowdown))));
            // Each leaves room on its right for those that follow.
            const double last =
                frame.rect.right() - (2 * radius + 2) * static_cast<double>(plot_.marks.size() - 1 - index);
            taken = std::min(last, std::max(at.x(), taken + 2 * radius + 2));
            painter.setPen(QPen(content_.theme.ink, 0.9, Qt::DashLine));
            painter.drawLine(QPointF(taken, frame.rect.top() + radius), at);
            painter.setPen(QPen(content_.theme.ink, 1));
            painter.drawEllipse(at, 3.5, 3.5);
            drawCrossoverBadge(painter, {taken, frame.rect.top() + radius}, index);
        }
    }

    void drawFailures(QPainter& painter, const Frame& frame) const {
        painter.fillRect(frame.rect, mix(content_.theme.paper, content_.theme.danger, 0.07));
        for (std::size_t row = 0; row < failing_.size(); ++row)
            for (const SeriesPoint& point : plot_.series[failing_[row]].absolute)
                if (!point.bands)
                    drawFailureMark(
                        painter, {frame.x(point.at), frame.y(static_cast<double>(failing_.size() - 1 - row))},
                        sizeStyle(plot_, failing_[row], content_.theme).colour);
    }

    FigureContent content_;
    const SizeChart& chart_;
    SizePlot plot_;
    Ruler values_;
    Ruler slowdowns_;
    /// The series that fail at some size. Each has a row under the plots.
    std::vector<std::size_t> failing_;
    Span across_;
    StackedPlots places_;
};

} // namespace

std::unique_ptr<Chart> sizesChart(const FigureContent& content) {
    const SizeChart* chart = content.scene->findings().sizes(*content.scene);
    return chart != nullptr ? std::make_unique<SizesChart>(content, *chart) : nullptr;
}

} // namespace plateau::ui
