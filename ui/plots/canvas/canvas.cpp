#include "ui/plots/canvas/canvas.h"

#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"
#include "ui/plots/canvas/surface.h"

#include <optional>

// QCustomPlot's header uses two of the keywords that the rest of the project turns off.
#define signals Q_SIGNALS
#define foreach Q_FOREACH
#include <qcustomplot.h>
#undef signals
#undef foreach

namespace plateau::ui {

/// Leaves each element where it was put: the figure's layout is worked out without QCustomPlot.
class FixedLayout : public QCPLayoutInset {
public:
    void updateLayout() override {}
};

/// QCPColorMap interpolates, and exports as a bitmap. This hands the painter to code that draws shapes.
class DrawnPlottable : public QCPAbstractPlottable {
public:
    DrawnPlottable(QCPAxis* x, QCPAxis* y, Canvas::DrawPlot draw)
        : QCPAbstractPlottable(x, y), draw_(std::move(draw)) {}

    double selectTest(const QPointF& /*point*/, bool /*onlySelectable*/,
                      QVariant* /*details*/) const override {
        return -1;
    }
    QCPRange getKeyRange(bool& found, QCP::SignDomain /*domain*/) const override {
        found = true;
        return keyAxis()->range();
    }
    QCPRange getValueRange(bool& found, QCP::SignDomain /*domain*/, const QCPRange& /*keys*/) const override {
        found = true;
        return valueAxis()->range();
    }

protected:
    /// Outlines and edge marks straddle the plot's border.
    QRect clipRect() const override { return mParentPlot->viewport(); }
    void drawLegendIcon(QCPPainter* /*painter*/, const QRectF& /*rect*/) const override {}
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override {
        const QCPRange x = keyAxis()->range();
        const QCPRange y = valueAxis()->range();
        painter->setRenderHint(QPainter::Antialiasing);
        draw_(*painter, {keyAxis()->axisRect()->rect(), {x.lower, x.upper}, {y.lower, y.upper}});
    }

private:
    Canvas::DrawPlot draw_;
};

class Drawings : public QCPLayerable {
public:
    Drawings(QCustomPlot* plot, const QString& layer) : QCPLayerable(plot, layer) {}

    std::vector<Canvas::Draw> steps;

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override {
        painter->setRenderHint(QPainter::Antialiasing);
        for (const auto& step : steps)
            step(*painter);
    }
};

namespace {

/// QCustomPlot's topmost layer.
constexpr const char* detailLayer = "overlay";

/// However low a plot gets, its labels must not touch.
PlotAxis spacedOut(PlotAxis axis, int height) {
    double last = -1e300;
    for (auto tick = axis.ticks.begin(); tick != axis.ticks.end();) {
        if ((tick.key() - last) / axis.span.size() * height < 0.8 * em())
            tick = axis.ticks.erase(tick);
        else
            last = (tick++).key();
    }
    return axis;
}

int tickLength(const PlotAxis& axis) {
    return axis.drawn ? 3 : 0;
}

int tickLabelGap(const PlotAxis& axis) {
    return axis.drawn ? 2 : 6;
}

/// QCustomPlot would shape each label twice in every frame.
void drawTickLabels(QPainter& painter, const Frame& frame, const PlotAxis& axis, Qt::Orientation orientation,
                    const Theme& theme) {
    const QFont font = tickFont();
    const double height = QFontMetrics(font).height();
    const double gap = tickLength(axis) + tickLabelGap(axis);
    for (auto tick = axis.ticks.begin(); axis.labelled && tick != axis.ticks.end(); ++tick) {
        if (!axis.span.contains(tick.key()))
            continue;
        const double width = textWidth(tick.value(), font);
        const QPointF corner =
            orientation == Qt::Horizontal
                ? QPointF(frame.x(tick.key()) - width / 2, frame.rect.bottom() - 1 + gap)
                : QPointF(frame.rect.left() - gap - width, frame.y(tick.key()) - 1 - height / 2);
        drawLabel(painter, QRectF(corner, QSizeF(width, height)),
                  orientation == Qt::Horizontal ? Qt::AlignHCenter : Qt::AlignRight, tick.value(), font,
                  theme.muted);
    }
}

void styleAxis(QCPAxis& axis, const PlotAxis& wanted, int length, const Theme& theme) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    ticker->setTicks(wanted.ticks);
    axis.setTicker(ticker);
    axis.setRange(wanted.span.low, wanted.span.high);
    axis.setTicks(wanted.drawn);
    axis.setSubTicks(false);
    axis.setTickLabels(false);
    const QPen pen = wanted.drawn ? QPen(mix(theme.line, theme.muted, 0.4), 1) : QPen(Qt::NoPen);
    axis.setBasePen(pen);
    axis.setTickPen(pen);
    axis.setTickLength(0, tickLength(wanted));
    axis.grid()->setVisible(wanted.ruled);
    axis.grid()->setPen(QPen(mix(theme.paper, theme.line, 0.6), 1));
    axis.grid()->setZeroLinePen(Qt::NoPen);

    const bool vertical = axis.orientation() == Qt::Vertical;
    const QFont font = scaledFont(0.92);
    axis.setLabel(elided(wanted.name, font, length + (vertical ? 1.5 : 0.3) * em()));
    axis.setLabelFont(font);
    axis.setLabelColor(mix(theme.ink, theme.muted, 0.4));
    const bool labelled = wanted.labelled && !wanted.ticks.isEmpty();
    const double labels = !labelled  ? 0
                          : vertical ? widestTick(wanted.ticks)
                                     : QFontMetrics(tickFont()).height();
    axis.setLabelPadding((labelled ? tickLabelGap(wanted) : 0) + (vertical ? 4 : 1) +
                         static_cast<int>(std::max(labels, wanted.labelRoom)));
}

} // namespace

struct Canvas::Parts {
    enum class Stale : std::uint8_t { nothing, detail, all };

    explicit Parts(QWidget* parent) : surface(parent) {}

    /// Draws the layers under the detail, the detail, or both.
    void paint(QPaintDevice& device, double scale, bool under, bool over) {
        for (int i = 0; i < plot.layerCount(); ++i)
            plot.layer(i)->setVisible(plot.layer(i) == detail->layer() ? over : under);
        plot.setBackground(under ? QBrush(theme.paper) : QBrush(Qt::NoBrush));
        QCPPainter painter(&device);
        painter.setMode(QCPPainter::pmVectorized, device.devType() != QInternal::Image);
        painter.setMode(QCPPainter::pmNonCosmetic);
        painter.scale(scale, scale);
        plot.toPainter(&painter, surface.width(), surface.height());
    }

    const QImage& picture() {
        const double ratio = surface.devicePixelRatioF();
        const QSize pixels(qCeil(surface.width() * ratio), qCeil(surface.height() * ratio));
        if (whole.size() != pixels) {
            for (QImage* image : {&ground, &whole}) {
                *image = QImage(pixels, QImage::Format_RGB32);
                image->fill(theme.paper);
                image->setDevicePixelRatio(ratio);
            }
            stale = Stale::all;
        }
        if (whole.isNull())
            return whole;
        // The ground is drawn apart only once the detail changes alone, since copying it takes time too.
        if (stale == Stale::all) {
            paint(whole, 1, true, true);
            hasGround = false;
        } else if (stale == Stale::detail) {
            if (!std::exchange(hasGround, true))
                paint(ground, 1, true, false);
            std::copy_n(ground.constBits(), ground.sizeInBytes(), whole.bits());
            paint(whole, 1, false, true);
        }
        stale = Stale::nothing;
        return whole;
    }

    Surface surface;
    /// It lays out and draws, and is never shown itself.
    QCustomPlot plot;
    // The plot owns these.
    FixedLayout* layout = new FixedLayout;
    Drawings* drawings = new Drawings(&plot, "legend");
    Drawings* detail = new Drawings(&plot, detailLayer);
    /// The plots of the detail layer; none until it is begun.
    std::optional<std::vector<QCPAxisRect*>> detailPlots;
    Theme theme = Theme::light();
    /// Without the detail, and with it.
    QImage ground;
    QImage whole;
    bool hasGround = false;
    Stale stale = Stale::all;
};

Canvas::Canvas(QWidget* parent) : parts_(std::make_unique<Parts>(parent)) {
    QCustomPlot& plot = parts_->plot;
    plot.setAutoAddPlottableToLegend(false);
    plot.plotLayout()->clear();
    plot.plotLayout()->addElement(0, 0, parts_->layout);
    // What lies on a hidden layer hides its children too, on whichever layers they are.
    plot.plotLayout()->setLayer(nullptr);
    parts_->layout->setLayer(nullptr);
    parts_->surface.picture = [this]() -> const QImage& { return parts_->picture(); };
}

Canvas::~Canvas() = default;

void Canvas::reset(QSize size, const Theme& theme) {
    parts_->plot.clearPlottables();
    parts_->layout->clear();
    parts_->drawings->steps.clear();
    parts_->surface.overlay.clear();
    parts_->detail->steps.clear();
    parts_->detailPlots.reset();
    parts_->theme = theme;
    parts_->surface.resize(size);
    refresh();
}

void Canvas::addPlot(const QRect& rect, const PlotAxis& x, const PlotAxis& y, DrawPlot draw) {
    auto* axes = new QCPAxisRect(&parts_->plot, false);
    parts_->layout->addElement(axes, QRectF());
    axes->setLayer(nullptr);
    axes->setAutoMargins(QCP::msNone);
    axes->setMargins({});
    axes->setOuterRect(rect);
    QCPAxis* bottom = axes->addAxis(QCPAxis::atBottom);
    QCPAxis* left = axes->addAxis(QCPAxis::atLeft);
    styleAxis(*bottom, x, rect.width(), parts_->theme);
    const PlotAxis up = spacedOut(y, rect.height());
    styleAxis(*left, up, rect.height(), parts_->theme);
    // A plottable registers with its axes' plot, which then owns it.
    auto* plottable = new DrawnPlottable(
        bottom, left,
        [x, up, theme = parts_->theme, draw = std::move(draw)](QPainter& painter, const Frame& frame) {
            draw(painter, frame);
            drawTickLabels(painter, frame, x, Qt::Horizontal, theme);
            drawTickLabels(painter, frame, up, Qt::Vertical, theme);
        });
    const bool detail = parts_->detailPlots.has_value();
    for (QCPAxis* axis : {bottom, left})
        axis->grid()->setLayer(detail ? detailLayer : "grid");
    plottable->setLayer(detail ? detailLayer : "main");
    for (QCPAxis* axis : {bottom, left})
        axis->setLayer(detail ? detailLayer : "axes");
    if (detail)
        parts_->detailPlots->push_back(axes);
}

void Canvas::addDrawing(Draw draw) {
    (parts_->detailPlots ? parts_->detail : parts_->drawings)->steps.push_back(std::move(draw));
}

void Canvas::beginDetail() {
    for (QCPAxisRect* axes : parts_->detailPlots.value_or(std::vector<QCPAxisRect*>())) {
        for (QCPAbstractPlottable* plottable : axes->plottables())
            parts_->plot.removePlottable(plottable);
        parts_->layout->remove(axes);
    }
    parts_->detailPlots.emplace();
    parts_->detail->steps.clear();
}

void Canvas::refreshDetail() {
    parts_->stale = std::max(parts_->stale, Parts::Stale::detail);
    parts_->surface.update();
}

void Canvas::addOverlay(Draw draw) {
    parts_->surface.overlay.push_back(std::move(draw));
}

void Canvas::refresh() {
    parts_->stale = Parts::Stale::all;
    parts_->surface.update();
}

void Canvas::refreshOverlay() {
    parts_->surface.update();
}

void Canvas::render(QPaintDevice& device, double scale) {
    parts_->paint(device, scale, true, true);
}

} // namespace plateau::ui
