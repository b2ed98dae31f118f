#pragma once

#include "ui/plots/export/figure_export.h"

#include <QTimer>
#include <QWidget>

namespace plateau::ui {

class HoverCard;

/// A figure on screen: hover, selection by mouse and keys, zoom, pan and brush.
class FigureView : public QWidget {
    Q_OBJECT

public:
    explicit FigureView(QWidget* parent = nullptr);
    ~FigureView() override;

    void present(std::shared_ptr<const Scene> scene, std::optional<Point> selected);
    /// While the scene does not support it, the overview is drawn.
    void setKind(FigureKind kind);
    FigureKind kind() const { return content_.kind; }
    void setWholeRange(bool whole);
    /// Magnifies the heatmaps around the selected cell; below one it zooms out.
    void zoomBy(double factor);
    void resetZoom();

    /// The kind, selection, zoom and range as they are drawn.
    ExportOptions exportOptions() const;

    /// With any pending redraw done.
    const Figure& figure();

Q_SIGNALS:
    void chosen(const plateau::Point& at);
    void brushed(const plateau::ui::Brush& brush);
    void wholeRangeChanged(bool whole);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void redraw();
    void zoomAround(QPointF centre, double factor);
    void setZoom(Span across, Span up);
    void showCard();
    bool isOnSlice(QPoint point);
    void chooseAt(QPoint point);

    Figure figure_;
    FigureContent content_;
    /// Merges the changes of one turn of the event loop into one redraw.
    QTimer redrawSoon_;
    HoverCard* card_;
    std::optional<QPoint> mouse_;
    /// Where a drag began, and the frame as it was then.
    std::optional<std::pair<QPoint, Frame>> drag_;
    /// Where a drag began that may brush.
    std::optional<QPoint> pressed_;
    /// Whether the press has become a pan or a brush, and so is no click.
    bool dragged_ = false;
};

} // namespace plateau::ui
