#pragma once

#include "ui/plots/export/figure_export.h"

#include <QImage>
#include <QWidget>

namespace plateau::ui {

/// An exported figure as a sheet of paper, scaled to fit.
class FigurePreview : public QWidget {
public:
    /// Draws the chart for the widget's present size. Throws Error where the page has no room for it.
    void present(Chart& chart, const PageOptions& options);
    void clear();
    const QImage& image() const { return image_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QSizeF fitted(QSizeF sheet) const;

    QImage image_;
};

} // namespace plateau::ui
