#include "core/analysis/data/cell_names.h"
#include "core/report/counter_wording.h"
#include "core/report/wording.h"
#include "core/support/text.h"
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

/// Half of the spread lies on each side.
Span spanOf(const Summary& summary, const Scale& scale) {
    const double half = summary.spread.value_or(0) / 2;
    return {scale.convert(summary.median - half), scale.convert(summary.median + half)};
}

/// At least a few per cent, so that cells which tie look alike.
Ruler rulerOver(Span span) {
    const double middle = (span.low + span.high) / 2;
    widen(span, 0.98 * middle);
    widen(span, 1.02 * middle);
    return {span, false, 0.1};
}

class EnergyChart : public Chart {
public:
    EnergyChart(FigureContent content, EnergyReading energy)
        : content_(std::move(content)), energy_(std::move(energy)),
          time_(energy_.cells.front().configuration->summary.median, "ms"),
          joules_(energy_.cells.front().energy.median, energyUnit) {
        for (const CellEnergy& cell : energy_.cells)
            drawn_.push_back(cell.configuration);
    }

    FigureText text() const override {
        return textFrom(
            energySentences(content_.scene->analysis(), energy_), 2,
            groupCaption(content_.scene->grid(), {"energy of the whole card, in bursts with a warm cache"}));
    }

    int heightFor(int width, int tallest) override { return std::min(tallest, std::max(ems(20), width / 2)); }

    void addTo(Canvas& canvas, const QRect& area, const Theme& theme) override {
        Span times = emptySpan;
        Span energies = emptySpan;
        for (const CellEnergy& cell : energy_.cells) {
            for (const auto& [all, own] : {std::pair(&times, spanOf(cell.configuration->summary, time_)),
                                           {&energies, spanOf(cell.energy, joules_)}}) {
                widen(*all, own.low);
                widen(*all, own.high);
            }
        }
        const Ruler across = rulerOver(times);
        const Ruler up = rulerOver(energies);
        auto entries = configurationEntries(content_.scene->reading(), drawn_);
        entries.push_back({"spreads", [](QPainter& p, const QRectF& r, const Theme& own) {
                               drawCross(p, r.adjusted(1, 1, -1, -1), own);
                           }});
        const Legend key({}, entries);
        const double labels = widestTick(up.ticks(ems(30)));
        const StackedPlots places = stackPlots(area, key, labels, 0, 0);
        frame_ = {places.upper, across.span(), up.span()};
        canvas.addPlot(places.upper,
                       {.span = frame_.across,
                        .ticks = across.ticks(places.upper.width() / 3.0),
                        .name = "time, " + qs(time_.unit()),
                        .drawn = true},
                       {.span = frame_.up,
                        .ticks = up.ticks(places.upper.height()),
                        .name = "energy, " + qs(joules_.unit()),
                        .ruled = true,
                        .labelRoom = labels},
                       [this, theme](QPainter& painter, const Frame& frame) { draw(painter, frame, theme); });
        canvas.addDrawing([=](QPainter& painter) {
            drawPlotTitle(painter, places.upper, "The time and the energy of one launch", theme);
            key.draw(painter, places.legend, theme);
        });
    }

    std::optional<Probe> probe(QPoint mouse) const override {
        return probeConfigurations(
            *content_.scene, drawn_, mouse, [&](auto i) { return boxOf(frame_, energy_.cells[i]).center(); },
            [&](auto i) { return "energy " + medianWithSpread(energy_.cells[i].energy, joules_); });
    }

private:
    static void drawCross(QPainter& painter, const QRectF& box, const Theme& theme) {
        painter.setPen(QPen(withAlpha(theme.muted, 0.6), 1.2));
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()));
        painter.drawLine(QLineF(box.center().x(), box.top(), box.center().x(), box.bottom()));
    }

    QRectF boxOf(const Frame& frame, const CellEnergy& cell) const {
        const Span time = spanOf(cell.configuration->summary, time_);
        const Span energy = spanOf(cell.energy, joules_);
        return {QPointF(frame.x(time.low), frame.y(energy.high)),
                QPointF(frame.x(time.high), frame.y(energy.low))};
    }

    void draw(QPainter& painter, const Frame& frame, const Theme& theme) const {
        for (const CellEnergy& cell : energy_.cells)
            drawCross(painter, boxOf(frame, cell), theme);
        for (const CellEnergy& cell : energy_.cells)
            drawConfiguration(painter, boxOf(frame, cell).center(), *cell.configuration, content_, theme);
        if (const CellEnergy* winner = energy_.winner()) {
            const QPointF at = boxOf(frame, *winner).center();
            const bool toLeft = at.x() > frame.rect.center().x();
            const double width = frame.rect.width() / 2 - em();
            drawLabel(painter,
                      QRectF(toLeft ? at.x() - width - em() : at.x() + em(), at.y() + 0.2 * em(), width,
                             1.4 * em()),
                      toLeft ? Qt::AlignRight : Qt::AlignLeft,
                      "most frugal: " +
                          qs(oneLine(wholeName(content_.scene->grid(), *winner->configuration))),
                      scaledFont(0.9, true), theme.ink);
        }
    }

    FigureContent content_;
    EnergyReading energy_;
    Scale time_;
    Scale joules_;
    Configurations drawn_;
    Frame frame_;
};

} // namespace

std::unique_ptr<Chart> energyChart(const FigureContent& content) {
    auto energy = readEnergy(content.scene->reading());
    return energy ? std::make_unique<EnergyChart>(content, std::move(*energy)) : nullptr;
}

} // namespace plateau::ui
