#include "ui/export/figure_preview.h"

#include <QPainter>

namespace plateau::ui {

QSizeF FigurePreview::fitted(QSizeF sheet) const {
    return sheet.scaled(QSizeF(std::max(width() - 2 * em(), 1), std::max(height() - 2 * em(), 1)),
                        Qt::KeepAspectRatio);
}

void FigurePreview::present(Chart& chart, const PageOptions& options) {
    // Drawn larger and scaled down, small text keeps its true width.
    constexpr double oversampling = 2;
    const QSizeF size = fitted(pageOf(chart, options).canvas) * devicePixelRatioF() * oversampling;
    QImage image(size.toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    paintFigure(painter, QRectF({}, size), chart, options);
    painter.end();
    image_ = image;
    update();
}

void FigurePreview::clear() {
    image_ = {};
    update();
}

void FigurePreview::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::AlternateBase));
    if (image_.isNull())
        return;
    QRect sheet({}, fitted(image_.size()).toSize());
    sheet.moveCenter(rect().center());
    painter.fillRect(sheet.adjusted(-1, -1, 1, 1), palette().color(QPalette::Mid));
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(sheet, image_);
}

} // namespace plateau::ui
