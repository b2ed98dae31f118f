#pragma once

#include "ui/plots/canvas/canvas.h"

#include <QPainter>
#include <QWidget>

namespace plateau::ui {

/// Shows a picture, and an overlay that is drawn afresh each time. QCustomPlot's own buffers are transparent,
/// and it redraws all of them when a plot is added to one: both are too slow for a frame.
class Surface : public QWidget {
public:
    explicit Surface(QWidget* parent) : QWidget(parent) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setAttribute(Qt::WA_OpaquePaintEvent);
    }

    /// Brings the picture up to date, and returns it.
    std::function<const QImage&()> picture;
    std::vector<Canvas::Draw> overlay;

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const QImage& image = picture();
        QPainter painter(this);
        painter.drawImage(0, 0, image);
        painter.setRenderHint(QPainter::Antialiasing);
        for (const auto& step : overlay)
            step(painter);
    }
};

} // namespace plateau::ui
