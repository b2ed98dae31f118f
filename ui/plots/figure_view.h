#pragma once

#include "ui/plots/export/figure_export.h"

#include <QTimer>
#include <QWidget>

namespace plateau::ui {

class HoverCard;

/// A figure on screen: hover, selection by mouse and keys, zoom and pan.
class FigureView : public QWidget {
    Q_OBJECT

public:
    explicit FigureView(QWidget* parent = nullptr);
    ~FigureView() override;

    void present(std::shared_ptr<const Scene> scene, std::optional<std::size_t> selected);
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
    void cellChosen(std::size_t cell);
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

    Figure figure_;
    FigureContent content_;
    /// Merges the changes of one turn of the event loop into one redraw.
    QTimer redrawSoon_;
    HoverCard* card_;
    std::optional<QPoint> mouse_;
    /// Where a drag began, and the frame as it was then.
    std::optional<std::pair<QPoint, Frame>> drag_;
    bool panned_ = false;
};

} // namespace plateau::ui
