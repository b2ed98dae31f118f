#include "ui/plots/slices/samples_view.h"

#include "core/model/statistics.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"

#include <QEvent>
#include <QPainter>

#include <cmath>

namespace plateau::ui {

SamplesView::SamplesView(QWidget* parent) : QWidget(parent), canvas_(this) {
    setFixedHeight(9 * em());
    setAccessibleName("Samples in the order taken");
}

void SamplesView::present(std::vector<double> samples, const Scale& scale) {
    samples_ = std::move(samples);
    for (double& sample : samples_)
        sample = scale.convert(sample);
    redraw();
}

void SamplesView::resizeEvent(QResizeEvent* /*event*/) {
    redraw();
}

void SamplesView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        redraw();
}

void SamplesView::redraw() {
    Theme theme = Theme::current();
    theme.paper = theme.chrome;
    canvas_.reset(size(), theme);
    if (samples_.empty())
        return;
    const Quartiles q = quartiles(samples_);
    const double pad = std::max(q.greatest - q.least, q.median * 1e-3) * 0.18;
    PlotAxis up{.span = {q.least - pad, q.greatest + pad}, .ruled = true};
    up.ticks = roundTicks(up.span, 3);
    double labels = 0;
    for (const QString& label : std::as_const(up.ticks))
        labels = std::max(labels, textWidth(label, tickFont()));

    const auto count = static_cast<double>(samples_.size());
    PlotAxis across{.span = {0.5, count + 0.5}, .drawn = true};
    across.ticks = roundTicks(across.span, std::min(count, count < 10 ? 9.0 : 4.0));
    across.ticks.removeIf([](const auto& tick) { return !isWhole(tick.key()); });
    canvas_.addPlot(rect().adjusted(static_cast<int>(labels) + 7, em() / 2, -4, -em() * 5 / 3), across, up,
                    [this, q, theme](QPainter& painter, const Frame& frame) {
                        painter.fillRect(QRectF(QPointF(frame.rect.left(), frame.y(q.upper)),
                                                QPointF(frame.rect.right(), frame.y(q.lower))),
                                         withAlpha(theme.accent, 0.18));
                        painter.setPen(QPen(withAlpha(theme.accent, 0.6), 1));
                        painter.drawLine(QLineF(frame.rect.left(), frame.y(q.median), frame.rect.right(),
                                                frame.y(q.median)));
                        const double radius = std::clamp(frame.stepX() * 0.4, 1.2, 3.0);
                        double order = 0;
                        for (const double sample : samples_)
                            drawDot(painter, {frame.x(++order), frame.y(sample)}, radius, theme.accent);
                    });
    canvas_.refresh();
}

} // namespace plateau::ui
