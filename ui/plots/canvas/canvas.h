#pragma once

// The only door to QCustomPlot, whose header is too heavy to include widely.

#include "ui/common/theme.h"
#include "ui/plots/canvas/frame.h"

#include <QMap>
#include <QString>

#include <functional>
#include <memory>

class QCustomPlot;
class QPaintDevice;
class QPainter;
class QWidget;

namespace plateau::ui {

struct PlotAxis {
    Span span;
    /// Labels by position.
    QMap<double, QString> ticks;
    QString name;
    bool labelled = true;
    /// Whether lines run across the plot at the ticks.
    bool ruled = false;
    /// Whether the axis itself is drawn, with a mark at each tick.
    bool drawn = false;
    /// The width kept for labels, so that the names of stacked plots line up.
    double labelRoom = 0;
};

/// Plots at fixed places, each with axes and one plottable that draws through a function.
class Canvas {
public:
    using DrawPlot = std::function<void(QPainter&, const Frame&)>;
    using Draw = std::function<void(QPainter&)>;

    explicit Canvas(QWidget* parent);
    ~Canvas();

    void reset(QSize size, const Theme& theme);
    void addPlot(const QRect& rect, const PlotAxis& x, const PlotAxis& y, DrawPlot draw);
    /// Drawn over the plots.
    void addDrawing(Draw draw);
    /// Drawn on a buffer of its own, so that `refreshOverlay` is cheap.
    void addOverlay(Draw draw);

    /// Removes what was added since the last call. What is added from here on is drawn over the rest on a
    /// buffer of its own, so that `refreshDetail` need not redraw the rest.
    void beginDetail();

    void refresh();
    void refreshDetail();
    void refreshOverlay();
    void render(QPaintDevice& device, double scale);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// About `count` round values within `span`, spelt with as many decimals as tell them apart.
QMap<double, QString> roundTicks(const Span& span, double count);

} // namespace plateau::ui
