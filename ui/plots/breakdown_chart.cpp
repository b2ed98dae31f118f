#include "core/analysis/cell_names.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas.h"
#include "ui/plots/charts.h"
#include "ui/plots/glyphs.h"
#include "ui/plots/index_ticks.h"
#include "ui/plots/scene_findings.h"

#include <QPainter>

namespace plateau::ui {
namespace {

/// From light to dark, for greyscale.
QColor phaseColour(Phase phase) {
    constexpr std::array<QRgb, 4> colours{0xd5dae2, 0xf0b64a, 0x3f9fc9, 0x23407f};
    return {colours.at(static_cast<std::size_t>(phase))};
}

QString durationText(double ms) {
    const Scale scale(ms, "ms");
    return qs(formatSignificant(scale.convert(ms), 3) + " " + scale.unit());
}

QString phaseShareText(double share) {
    return share > 0 && share < 1e-4     ? "< 0.01 %"
           : share < 1 && share >= 0.995 ? "> 99 %"
                                         : qs(formatPercent(share));
}

struct TimeBar {
    /// Set on the first bar of a section.
    QString heading;
    QString shape;
    std::vector<PhaseTime> phases;
    /// The kernel's median with its spread, where the bar is of one launch.
    QString kernel;
    QRectF rect;
};

class BreakdownChart : public Chart {
public:
    BreakdownChart(FigureContent content, const std::vector<GroupTimes>& groups)
        : content_(std::move(content)), groups_(groups) {
        const Scene& scene = *content_.scene;
        const bool measured =
            content_.selected && scene.grid()[*content_.selected].state == CellState::measured;
        cell_ = measured ? *content_.selected : *scene.focus();
        const QString name =
            scene.grid().size() > 1 ? " of " + qs(oneLine(cellName(scene.grid(), cell_), 60)) : "";
        const auto once = [&](const GroupTimes& group, bool compiled) {
            const Grid& grid = *group.analysis.grid;
            const auto cell = grid.find(scene.grid().at(cell_));
            TimeBar bar;
            if (!cell || grid[*cell].state != CellState::measured)
                return bar;
            bar.phases = cellTimes(grid, *cell);
            const Summary& summary = grid[*cell].configuration->summary;
            bar.kernel = qs(medianWithSpread(summary, Scale(summary.median, "ms")));
            // With one phase left, or none taken out, the bar would say nothing new.
            if (compiled &&
                (std::erase_if(bar.phases,
                               [](const PhaseTime& time) { return time.phase == Phase::compile; }) == 0 ||
                 bar.phases.size() < 2))
                bar.phases.clear();
            return bar;
        };
        addSection("One run" + name + ", from source",
                   [&](const GroupTimes& group) { return once(group, false); });
        addSection("One run" + name + ", already compiled",
                   [&](const GroupTimes& group) { return once(group, true); });
        addSection("The whole sweep", [](const GroupTimes& group) { return TimeBar{.phases = group.whole}; });
        if (!bars_.empty() && bars_.front().phases.front().phase != Phase::compile)
            bars_.front().heading.remove(", from source");
    }

    bool isEmpty() const { return bars_.empty(); }

    FigureText text() const override {
        std::vector<GroupAnalysis> shapes;
        for (const GroupTimes& group : groups_)
            shapes.push_back(group.analysis);
        const std::vector<std::string> more{
            "times are summed, though compilations may have run side by side"};
        const Grid& grid = content_.scene->grid();
        const Summary& summary = grid[cell_].configuration->summary;
        const auto phases = cellTimes(grid, cell_);
        FigureText words{"Where the time goes", "",
                         groups_.size() > 1 ? groupsCaption(shapes, more) : groupCaption(grid, more)};
        if (phases.empty())
            return words;
        words.headline += ": the kernel is " + phaseShareText(phases.back().share) + " of one run";
        words.detail = "The kernel takes " + qs(medianWithSpread(summary, Scale(summary.median, "ms"))) +
                       (groups_.size() > 1 ? ", on " + qs(oneLine(shapeText(grid.group()), 60)) : "") + ".";
        return words;
    }

    int heightFor(int width, int tallest) override {
        return std::min(tallest, place(QRect(0, 0, width, tallest), ems(1.5)));
    }

    void addTo(Canvas& canvas, const QRect& area, const Theme& theme) override {
        int thickness = ems(content_.exported ? 2.6 : 3.2);
        while (place(area, thickness) > area.height() && thickness > ems(0.9))
            --thickness;
        // Figures under the bars give way first, and then the last sections.
        if (place(area, thickness) > area.height())
            figuresBelow_ = false;
        while (place(area, thickness) > area.height() && bars_.size() > 1)
            bars_.pop_back();
        QMap<double, QString> ticks;
        for (int percent = 0; percent <= 100; percent += 25)
            ticks.insert(percent, QString::number(percent));
        canvas.addPlot(plot_,
                       {.span = {0, 100}, .ticks = ticks, .name = "share of the time (%)", .drawn = true}, {},
                       [this, area, theme](QPainter& painter, const Frame&) {
                           for (const TimeBar& bar : bars_)
                               drawBar(painter, bar, area, theme);
                           legend().draw(painter, QRectF(area.left(), area.top(), area.width(), 1), theme);
                       });
    }

    std::optional<Probe> probe(QPoint mouse) const override {
        for (const TimeBar& bar : bars_) {
            if (!bar.rect.contains(mouse))
                continue;
            QStringList lines{bar.shape};
            for (const PhaseTime& time : bar.phases)
                lines << qs(phaseName(time.phase)) + ": " +
                             (time.phase == Phase::kernel && !bar.kernel.isEmpty() ? bar.kernel
                                                                                   : durationText(time.ms)) +
                             " · " + phaseShareText(time.share);
            lines.removeAll("");
            return Probe{lines.join('\n'), bar.rect.adjusted(-2, -2, 2, 2)};
        }
        return std::nullopt;
    }

private:
    template <typename BarOf>
    void addSection(QString heading, const BarOf& barOf) {
        for (const GroupTimes& group : groups_) {
            TimeBar bar = barOf(group);
            double total = 0;
            for (const PhaseTime& time : bar.phases)
                total += time.ms;
            if (total <= 0)
                continue;
            for (PhaseTime& time : bar.phases) {
                time.share = time.ms / total;
                phases_.insert(time.phase);
            }
            bar.heading = std::exchange(heading, {});
            bar.shape = groups_.size() > 1 ? qs(oneLine(shapeText(group.analysis.grid->group()), 60)) : "";
            bars_.push_back(std::move(bar));
        }
    }

    Legend legend() const {
        std::vector<LegendEntry> entries;
        for (const Phase phase : phases_)
            entries.push_back(colourEntry(qs(phaseName(phase)), phaseColour(phase)));
        return {{}, entries};
    }

    /// Returns the height used. The times stand in columns beside the bars, or in a line under each.
    int place(const QRect& area, int thickness) {
        double names = 0;
        for (const TimeBar& bar : bars_)
            names = std::max(names, textWidth(bar.shape, tickFont()));
        const int left =
            area.left() +
            (names > 0 ? std::min(static_cast<int>(names), area.width() / 3) + ems(0.6) : ems(0.4));
        const int columns = static_cast<int>(phases_.size()) * ems(5);
        figuresBeside_ = area.right() - left - columns >= ems(24);
        const int right = area.right() - (figuresBeside_ ? columns + ems(0.5) : ems(0.9));
        const int top = area.top() + static_cast<int>(legend().heightFor(area.width()));
        int y = top;
        for (TimeBar& bar : bars_) {
            y += bar.heading.isEmpty() ? 0 : ems(1.6) + thickness / 3;
            bar.rect = QRectF(left, y, right - left, thickness);
            y += thickness + ems(0.3) +
                 (figuresBeside_ || !figuresBelow_
                      ? 0
                      : static_cast<int>(figureLines(bar, area).size()) * linePitch(tickFont()));
        }
        plot_ = QRect(left, top, right - left, y + ems(0.2) - top);
        return plot_.bottom() + ems(3.2) - area.top();
    }

    static QStringList figureLines(const TimeBar& bar, const QRect& area) {
        QStringList figures;
        for (const PhaseTime& time : bar.phases)
            figures << qs(phaseName(time.phase)) + ' ' + durationText(time.ms);
        QStringList lines;
        for (const QString& figure : std::as_const(figures)) {
            if (!lines.isEmpty() &&
                textWidth(lines.back() + " · " + figure, tickFont()) <= area.right() - bar.rect.left())
                lines.back() += " · " + figure;
            else
                lines << figure;
        }
        return lines;
    }

    void drawBar(QPainter& painter, const TimeBar& bar, const QRect& area, const Theme& theme) const {
        const QRectF& rect = bar.rect;
        const auto column = [&](Phase phase, double top, double height) {
            const auto after = static_cast<double>(std::distance(phases_.find(phase), phases_.end()));
            return QRectF(area.right() - after * ems(5), top, ems(5), height);
        };
        if (!bar.heading.isEmpty()) {
            const double top = rect.top() - ems(1.6);
            drawLabel(painter,
                      QRectF(area.left(), top, (figuresBeside_ ? rect.right() : area.right()) - area.left(),
                             ems(1.5)),
                      Qt::AlignLeft, bar.heading, scaledFont(0.92, true), theme.ink);
            for (const Phase phase : figuresBeside_ ? phases_ : std::set<Phase>())
                drawLabel(painter, column(phase, top, ems(1.5)), Qt::AlignRight, qs(phaseName(phase)),
                          tickFont(), theme.muted);
        }
        drawLabel(painter,
                  QRectF(area.left(), rect.top(), rect.left() - area.left() - ems(0.5), rect.height()),
                  Qt::AlignRight, bar.shape, tickFont(), theme.ink);
        double left = rect.left();
        for (const PhaseTime& time : bar.phases) {
            const QRectF piece(left, rect.top(), time.share * rect.width(), rect.height());
            left = piece.right();
            const QColor fill =
                theme.isDark && time.phase == Phase::kernel ? QColor(0x4468c0) : phaseColour(time.phase);
            painter.fillRect(piece, fill);
            const QString share = phaseShareText(time.share);
            for (const QString& label : {qs(phaseName(time.phase)) + " " + share, share}) {
                if (textWidth(label, tickFont()) + 6 <= piece.width()) {
                    drawLabel(painter, piece, Qt::AlignHCenter, label, tickFont(), inkOn(fill));
                    break;
                }
            }
            if (figuresBeside_)
                drawLabel(painter, column(time.phase, rect.top(), rect.height()), Qt::AlignRight,
                          durationText(time.ms), tickFont(), theme.ink);
        }
        if (!figuresBeside_ && figuresBelow_)
            drawLines(painter, rect.bottomLeft() + QPointF(0, 1), figureLines(bar, area), tickFont(),
                      theme.muted);
    }

    FigureContent content_;
    const std::vector<GroupTimes>& groups_;
    std::size_t cell_ = 0;
    std::vector<TimeBar> bars_;
    std::set<Phase> phases_;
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
