#include "core/report/wording.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"
#include "ui/plots/charts/charts.h"
#include "ui/plots/heatmap/rule_marks.h"
#include "ui/plots/scene_findings.h"
#include "ui/plots/slices/series.h"

#include <QPainter>

#include <bit>

namespace plateau::ui {
namespace {

class BlockSizeChart : public Chart {
public:
    BlockSizeChart(FigureContent content, const BlockFindings& found)
        : content_(std::move(content)), curve_(found.curve), rules_(found.rules), grid_(*curve_.grid),
          scale_(scaleOf(grid_)), level_(levelSpan(curve_.reading, scale_)) {
        const Span threads{curve_.points.front().threads, curve_.points.back().threads};
        // Doublings are evenly spaced on a logarithmic scale; a sawtooth's teeth on a linear one.
        const auto doubles = [](const BandPoint& point) {
            return std::has_single_bit(static_cast<unsigned>(point.threads));
        };
        across_ = Ruler(threads,
                        2 * std::ranges::count_if(curve_.points, doubles) > std::ssize(curve_.points), 0.025);
        Span whole = level_;
        Span near = level_;
        for (const BandPoint& point : curve_.points) {
            best_.push_back({across_.at(point.threads), bandsAt(point.best)});
            worst_.push_back({across_.at(point.threads), bandsAt(point.worst)});
            widen(whole, best_.back().bands->median);
            widen(whole, worst_.back().bands->median);
            if (content_.wholeRange || curve_.reading.loss(*grid_[point.best].configuration) <= 2 * cliffLoss)
                widen(near, best_.back().bands->median);
        }
        for (const RuleCheck& check : rules_) {
            if (!check.loss)
                continue;
            widen(whole, valueOf(check));
            if (content_.wholeRange || *check.loss <= 2 * cliffLoss)
                widen(near, valueOf(check));
        }
        whole_ = Ruler(whole, whole.high > 4 * whole.low, 0.07);
        near_ = Ruler(near, near.high > 4 * near.low, 0.1);
    }

    FigureText text() const override {
        return textFrom(blockCurveSentences(curve_), 2, groupCaption(grid_, {hiddenAxesText(grid_)}));
    }

    int heightFor(int width, int tallest) override {
        return std::min(tallest, static_cast<int>(legend().heightFor(width - ems(width < ems(48) ? 0 : 4))) +
                                     std::max(ems(28), width * 48 / 100));
    }

    void addTo(Canvas& canvas, const QRect& area, const Theme& theme) override {
        content_.theme = theme;
        const Legend key = legend();
        const double labels = std::max(widestTick(whole_.ticks(ems(20))), widestTick(near_.ticks(ems(20))));
        places_ = stackPlots(area, key, labels, 0.5, 0);
        PlotAxis across{.span = across_.span(), .ticks = threadTicks(), .labelled = false, .drawn = true};
        const auto up = [&](const Ruler& ruler, const QRect& plot) {
            return PlotAxis{.span = ruler.span(),
                            .ticks = ruler.ticks(plot.height()),
                            .name = axisLabel(grid_.terrain().metric().name, scale_.unit(), plot.height()),
                            .ruled = true,
                            .labelRoom = labels};
        };
        canvas.addPlot(places_.upper, across, up(whole_, places_.upper),
                       [this](QPainter& painter, const Frame& frame) { drawBand(painter, frame); });
        across.labelled = true;
        across.name = "threads per block";
        canvas.addPlot(places_.lower, across, up(near_, places_.lower),
                       [this](QPainter& painter, const Frame& frame) { drawBest(painter, frame); });
        canvas.addDrawing([this, key, theme](QPainter& painter) {
            const auto scaled = [](const Ruler& ruler) { return ruler.isLogarithmic() ? ", log scale" : ""; };
            drawPlotTitle(painter, places_.upper, QString("Every number of blocks") + scaled(whole_), theme);
            drawPlotTitle(painter, places_.lower,
                          QString("The best number of blocks") +
                              (content_.wholeRange ? scaled(near_) : ", magnified"),
                          theme);
            key.draw(painter, places_.legend, theme);
        });
    }

    std::optional<Probe> probe(QPoint mouse) const override {
        const QRect plots = places_.upper | places_.lower;
        if (!plots.contains(mouse))
            return std::nullopt;
        const Frame frame{plots, across_.span()};
        const auto xOf = [&](const BandPoint& one) { return frame.x(across_.at(one.threads)); };
        const BandPoint& point = *std::ranges::min_element(
            curve_.points, {}, [&](const BandPoint& one) { return std::abs(xOf(one) - mouse.x()); });
        const auto figures = [&](std::size_t cell) {
            return qs(grid_.at(cell)[1].text() + " blocks: " + medianWithSpread(grid_.summary(cell), scale_));
        };
        QStringList lines{
            qs(formatExact(point.threads)) + " threads per block", "best, " + figures(point.best),
            qs(formatLoss(curve_.reading.loss(*grid_[point.best].configuration))) + " against the fastest"};
        if (point.counts > 1)
            lines << "worst, " + figures(point.worst) << qs(formatLoss(point.width)) + " against the best";
        for (const RuleCheck& check : rules_)
            if (threadsOf(check) == point.threads)
                lines << rulesAt(rules_, check.configuration);
        lines.removeDuplicates();
        return Probe{lines.join('\n'), QRectF(xOf(point) - 3, plots.top(), 6, plots.height()),
                     grid_.pointAt(point.best)};
    }

private:
    Bands bandsAt(std::size_t cell) const {
        return bandsOf(grid_.terrain(), *grid_[cell].configuration, scale_);
    }
    double valueOf(const RuleCheck& check) const {
        return scale_.convert(grid_.terrain().summary(*check.configuration).median);
    }
    std::optional<double> threadsOf(const RuleCheck& check) const {
        const auto cell = check.configuration != nullptr
                              ? grid_.cellOf(grid_.terrain().pointOf(*check.configuration))
                              : std::nullopt;
        return cell ? std::optional(grid_.at(*cell)[0].number()) : std::nullopt;
    }
    SeriesStyle bestStyle() const { return {content_.theme.accent}; }
    SeriesStyle worstStyle() const { return {content_.theme.muted, -1}; }
    int period() const {
        return curve_.reading.sawtooth && curve_.reading.sawtooth->axis == grid_.axes()[0].source
                   ? curve_.reading.sawtooth->period
                   : 0;
    }
    static QColor bandFill(const Theme& theme) { return withAlpha(theme.muted, 0.17); }

    Legend legend() const {
        std::vector<LegendEntry> entries{seriesEntry("best, with its spread", {content_.theme.accent, -1}),
                                         {"best to worst",
                                          [](QPainter& p, const QRectF& r, const Theme& theme) {
                                              p.fillRect(r, bandFill(theme));
                                              p.setPen(QPen(theme.muted, 1));
                                              p.drawLine(r.topLeft(), r.topRight());
                                          }},
                                         levelEntry(curve_.reading.level)};
        if (!curve_.reading.plateaus.empty())
            entries.push_back({"on the plateau", [](QPainter& p, const QRectF& r, const Theme& theme) {
                                   drawMarker(p, r.center(), 2.4, {theme.accent}, true, theme);
                               }});
        if (period() > 0)
            entries.push_back({"multiples of " + QString::number(period()),
                               [](QPainter& p, const QRectF& r, const Theme& theme) {
                                   p.setPen(QPen(withAlpha(theme.muted, 0.6), 1, Qt::DotLine));
                                   p.drawLine(QLineF(r.center().x(), r.top(), r.center().x(), r.bottom()));
                               }});
        return {{}, entries, ruleNotes(rules_)};
    }

    QMap<double, QString> threadTicks() const {
        const double width = places_.upper.width();
        QMap<double, QString> ticks;
        if (across_.isLogarithmic() || curve_.points.size() <= 8) {
            for (const BandPoint& point : curve_.points)
                ticks.insert(across_.at(point.threads), qs(formatExact(point.threads)));
            return spacedTicks(ticks, across_.span(), width);
        }
        const auto step =
            std::bit_ceil(static_cast<unsigned>(std::ceil(across_.span().size() * 3.2 * em() / width)));
        for (unsigned value = step; value <= across_.span().high; value += step)
            if (across_.span().contains(value))
                ticks.insert(value, QString::number(value));
        return ticks;
    }

    void drawLevel(QPainter& painter, const Frame& frame, const Ruler& up) const {
        drawLevelBand(painter,
                      QRectF(QPointF(frame.rect.left(), frame.y(up.at(level_.high))),
                             QPointF(frame.rect.right(), frame.y(up.at(level_.low)))),
                      frame.rect, content_.theme);
    }

    /// Each rule is pinned on the lower plot where that shows it, and else on the upper.
    void drawRules(QPainter& painter, const Frame& frame, const Ruler& up) const {
        std::vector<RuleSpot> spots;
        for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
            const RuleCheck& check = rules_[rule];
            if (check.loss && threadsOf(check) &&
                near_.span().contains(near_.at(valueOf(check))) == (&up == &near_))
                spots.push_back(
                    {rule, {frame.x(across_.at(*threadsOf(check))), frame.y(up.at(valueOf(check)))}});
        }
        drawRuleBadges(painter, spots, true, frame.rect);
    }

    void drawBand(QPainter& painter, const Frame& frame) const {
        const Theme& theme = content_.theme;
        drawLevel(painter, frame, whole_);
        const auto pixel = [&](const SeriesPoint& point) {
            return QPointF(frame.x(point.at), frame.y(whole_.at(point.bands->median)));
        };
        QPolygonF band;
        std::vector<SeriesPoint> worst;
        for (std::size_t i = 0; i < best_.size(); ++i) {
            // A lone number of blocks, as at a rule's own point, says nothing about the worst.
            if (curve_.points[i].counts < 2)
                continue;
            band.append(pixel(best_[i]));
            band.prepend(pixel(worst.emplace_back(worst_[i])));
        }
        fillCut(painter, band, frame.rect, bandFill(theme));
        drawSeriesLine(painter, frame, whole_, worst, worstStyle(), 1);
        drawSeriesLine(painter, frame, whole_, best_, bestStyle(), 1.4);
        if (const auto at = curve_.closes ? curve_.closes : curve_.narrowest) {
            const QPointF foot = pixel(best_[*at]);
            const QString label =
                curve_.closes ? "closes at " + qs(formatExact(curve_.points[*at].threads))
                              : "still " + qs(formatLoss(curve_.points[*at].width)) + " at its narrowest";
            const bool rises = grid_.terrain().metric().higherIsBetter;
            const double end = rises ? frame.rect.bottom() - ems(0.3) : frame.rect.top() + ems(0.2);
            painter.setPen(QPen(theme.ink, 1, Qt::DashLine));
            painter.drawLine(foot, QPointF(foot.x(), end));
            painter.setPen(QPen(theme.ink, 2, Qt::SolidLine, Qt::FlatCap));
            painter.drawLine(foot, pixel(worst_[*at]));
            const QFont font = scaledFont(0.9);
            const double width = textWidth(label, font);
            const double left =
                foot.x() + 5 + width > frame.rect.right() ? foot.x() - 5 - width : foot.x() + 5;
            drawLabel(painter, QRectF(left, rises ? end - ems(1.2) : end, width, ems(1.2)), Qt::AlignLeft,
                      label, font, theme.ink);
        }
        drawRules(painter, frame, whole_);
    }

    void drawBest(QPainter& painter, const Frame& frame) const {
        const Theme& theme = content_.theme;
        drawLevel(painter, frame, near_);
        painter.setPen(QPen(withAlpha(theme.muted, 0.6), 0.8, Qt::DotLine));
        for (int at = period(); at > 0 && across_.at(at) <= across_.span().high; at += period())
            if (const double x = frame.x(across_.at(at)); x >= frame.rect.left())
                painter.drawLine(QLineF(x, frame.rect.top(), x, frame.rect.bottom()));
        drawSeriesLine(painter, frame, near_, best_, bestStyle(), 1.3);
        const bool roomy = frame.rect.width() > 12.0 * static_cast<double>(best_.size());
        for (std::size_t i = 0; i < best_.size(); ++i) {
            const double value = near_.at(best_[i].bands->median);
            const bool inside = curve_.reading.onPlateau(*grid_[curve_.points[i].best].configuration);
            if (!frame.up.contains(value) && roomy) {
                const bool above = value > frame.up.high;
                drawPointer(painter, {frame.x(best_[i].at), above ? frame.rect.top() : frame.rect.bottom()},
                            above, 6, theme.accent);
            } else if (roomy || inside) {
                drawWhisker(painter, frame, near_, best_[i], roomy ? 11 : 6, theme.accent);
                drawMarker(painter, {frame.x(best_[i].at), frame.y(value)}, roomy ? 2.6 : 2, bestStyle(),
                           inside, theme);
            }
        }
        drawRules(painter, frame, near_);
    }

    FigureContent content_;
    const BlockCurve& curve_;
    const std::vector<RuleCheck>& rules_;
    const Grid& grid_;
    Scale scale_;
    Span level_;
    Ruler across_;
    /// Of the upper plot, and of the lower.
    Ruler whole_;
    Ruler near_;
    std::vector<SeriesPoint> best_;
    std::vector<SeriesPoint> worst_;
    StackedPlots places_;
};

} // namespace

std::unique_ptr<Chart> blockSizeChart(const FigureContent& content) {
    const BlockFindings* found = content.scene->findings().blocks(*content.scene);
    return found != nullptr ? std::make_unique<BlockSizeChart>(content, *found) : nullptr;
}

} // namespace plateau::ui
