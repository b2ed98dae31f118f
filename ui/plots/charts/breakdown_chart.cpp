#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"
#include "ui/plots/charts/charts.h"
#include "ui/plots/charts/time_bars.h"

#include <QPainter>

namespace plateau::ui {
namespace {

constexpr double timeColumnEms = 5.5;

/// From light to dark, for greyscale.
QColor phaseColour(Phase phase) {
    constexpr std::array<QRgb, 4> colours{0xd5dae2, 0xf0b64a, 0x3f9fc9, 0x2f4f9e};
    return {colours.at(static_cast<std::size_t>(phase))};
}

class BreakdownChart : public Chart {
public:
    BreakdownChart(FigureContent content, const std::vector<GroupTimes>& groups)
        : content_(std::move(content)), groups_(groups) {
        const Scene& scene = *content_.scene;
        const Configuration* selected =
            content_.selected ? scene.terrain().find(*content_.selected) : nullptr;
        timed_ = stateOf(selected) == CellState::measured ? selected : scene.reading().focus();
        bars_ = timeBars(scene, *timed_, groups);
        for (const TimeBar& bar : bars_)
            for (const PhaseTime& time : bar.phases)
                phases_.insert(time.phase);
    }

    bool isEmpty() const { return bars_.empty(); }

    FigureText text() const override {
        std::vector<GroupAnalysis> shapes;
        shapes.reserve(groups_.size());
        for (const GroupTimes& group : groups_)
            shapes.push_back(group.analysis);
        const std::vector<std::string> more{
            "times are summed, though compilations may have run side by side"};
        const Grid& grid = content_.scene->grid();
        const Summary& summary = timed_->summary;
        const auto phases = oneRunTimes(grid.terrain(), *timed_);
        FigureText words{"Where the time goes", "",
                         groups_.size() > 1 ? groupsCaption(shapes, more) : groupCaption(grid, more)};
        if (phases.empty())
            return words;
        words.detail =
            (groups_.size() > 1 ? "On " + qs(oneLine(shapeText(grid.group()), 60)) + " the" : "The") +
            " kernel takes " + qs(medianWithSpread(summary, Scale(summary.median, "ms"))) + ", which is " +
            phaseShareText(phases.back().share) + " of one run.";
        return words;
    }

    int heightFor(int width, int tallest) override {
        return std::min(tallest, place(QRect(0, 0, width, tallest), ems(1.5)));
    }

    void addTo(Canvas& canvas, const QRect& area, const Theme& theme) override {
        // Where room is short the bars get thinner, then the figures under them go, and then the last bars.
        figuresBelow_ = true;
        figuresBelow_ = place(area, em()) <= area.height();
        while (place(area, em()) > area.height() && bars_.size() > 1) {
            bars_.pop_back();
            ++omitted_;
        }
        int thickness = ems(2.8);
        while (place(area, thickness) > area.height() && thickness > em())
            --thickness;
        QMap<double, QString> ticks;
        for (int percent = 0; percent <= 100; percent += 25)
            ticks.insert(percent, QString::number(percent));
        canvas.addPlot(plot_,
                       {.span = {0, 100}, .ticks = ticks, .name = "share of the time (%)", .drawn = true}, {},
                       [this, area, theme](QPainter& painter, const Frame&) {
                           for (std::size_t i = 0; i < bars_.size(); ++i) {
                               drawBar(painter, bars_[i], rects_[i]);
                               drawFigures(painter, bars_[i], rects_[i], area, theme);
                           }
                           legend().draw(painter, area, theme);
                       });
    }

    std::optional<Probe> probe(QPoint mouse) const override {
        for (std::size_t i = 0; i < bars_.size(); ++i) {
            if (!rects_[i].contains(mouse))
                continue;
            QStringList lines{bars_[i].shape};
            for (const PhaseTime& time : bars_[i].phases)
                lines << phaseText(bars_[i], time.phase) + " · " + phaseShareText(time.share);
            lines.removeAll("");
            return Probe{lines.join('\n'), rects_[i].adjusted(-2, -2, 2, 2)};
        }
        return std::nullopt;
    }

private:
    Legend legend() const {
        std::vector<LegendEntry> entries;
        entries.reserve(phases_.size() + 1);
        for (const Phase phase : phases_)
            entries.push_back(colourEntry(qs(phaseName(phase)), phaseColour(phase)));
        if (omitted_ > 0)
            entries.push_back({qs("no room for " + formatCount(omitted_, "more bar"))});
        return {{}, entries};
    }

    /// Returns the height used. The times stand in columns beside the bars, or in lines under each.
    int place(const QRect& area, int thickness) {
        double names = 0;
        for (const TimeBar& bar : bars_)
            names = std::max(names, textWidth(bar.shape, tickFont()));
        const int left =
            area.left() +
            (names > 0 ? std::min(static_cast<int>(names), area.width() / 3) + ems(0.6) : ems(0.4));
        const int columns = static_cast<int>(phases_.size() + 1) * ems(timeColumnEms);
        figuresBeside_ = area.right() - left - columns >= ems(22);
        const int right = area.right() - (figuresBeside_ ? columns + ems(0.5) : ems(0.9));
        const int top = area.top() + static_cast<int>(legend().heightFor(area.width()));
        int y = top;
        rects_.clear();
        for (const TimeBar& bar : bars_) {
            y += bar.heading.isEmpty() ? 0 : ems(1.6) + thickness / 3;
            rects_.emplace_back(left, y, right - left, thickness);
            y += thickness + ems(0.3);
            if (!figuresBeside_ && figuresBelow_)
                y += static_cast<int>(figureLines(bar, area.right() - left).size()) * linePitch(tickFont()) +
                     2;
        }
        plot_ = QRect(left, top, right - left, y + ems(0.2) - top);
        return plot_.bottom() + ems(3.2) - area.top();
    }

    static QStringList figureLines(const TimeBar& bar, double width) {
        QStringList lines;
        for (const PhaseTime& time : bar.phases) {
            const QString figure = phaseText(bar, time.phase);
            if (!lines.isEmpty() && textWidth(lines.back() + " · " + figure, tickFont()) <= width)
                lines.back() += " · " + figure;
            else
                lines << figure;
        }
        return lines;
    }

    static void drawBar(QPainter& painter, const TimeBar& bar, const QRectF& rect) {
        double left = rect.left();
        for (const PhaseTime& time : bar.phases) {
            const QRectF piece(left, rect.top(), time.share * rect.width(), rect.height());
            left = piece.right();
            painter.fillRect(piece, phaseColour(time.phase));
            const QString share = phaseShareText(time.share);
            for (const QString& label : {qs(phaseName(time.phase)) + " " + share, share}) {
                if (textWidth(label, tickFont()) + 6 <= piece.width()) {
                    drawLabel(painter, piece, Qt::AlignHCenter, label, tickFont(),
                              inkOn(phaseColour(time.phase)));
                    break;
                }
            }
        }
    }

    void drawFigures(QPainter& painter, const TimeBar& bar, const QRectF& rect, const QRect& area,
                     const Theme& theme) const {
        const double heading = rect.top() - ems(1.6);
        if (!bar.heading.isEmpty())
            drawLabel(painter,
                      QRectF(area.left(), heading,
                             (figuresBeside_ ? rect.right() : area.right()) - area.left(), ems(1.5)),
                      Qt::AlignLeft, bar.heading, scaledFont(0.92, true), theme.ink);
        drawLabel(painter,
                  QRectF(area.left(), rect.top(), rect.left() - area.left() - ems(0.5), rect.height()),
                  Qt::AlignRight, bar.shape, tickFont(), theme.ink);
        if (!figuresBeside_) {
            if (figuresBelow_)
                drawLines(painter, rect.bottomLeft() + QPointF(0, 1),
                          figureLines(bar, area.right() - rect.left()), tickFont(), theme.muted);
            return;
        }
        QRectF column(rect.right() + ems(0.5), rect.top(), ems(timeColumnEms), rect.height());
        const auto next = [&](const QString& name, const QString& figure) {
            if (!bar.heading.isEmpty() && !figure.isEmpty())
                drawLabel(painter, QRectF(column.left(), heading, column.width(), ems(1.5)), Qt::AlignRight,
                          name, tickFont(), theme.muted);
            drawLabel(painter, column, Qt::AlignRight, figure, tickFont(), theme.ink);
            column.translate(column.width(), 0);
        };
        for (const Phase phase : phases_)
            next(qs(phaseName(phase)), bar.times.contains(phase) ? bar.times.at(phase) : "");
        next("its spread", bar.spread);
    }

    FigureContent content_;
    const std::vector<GroupTimes>& groups_;
    const Configuration* timed_ = nullptr;
    std::vector<TimeBar> bars_;
    std::vector<QRectF> rects_;
    std::set<Phase> phases_;
    std::size_t omitted_ = 0;
    QRect plot_;
    bool figuresBeside_ = true;
    bool figuresBelow_ = true;
};

} // namespace

std::unique_ptr<Chart> breakdownChart(const FigureContent& content) {
    auto chart = std::make_unique<BreakdownChart>(content, content.scene->findings().times(*content.scene));
    return chart->isEmpty() ? nullptr : std::move(chart);
}

} // namespace plateau::ui
