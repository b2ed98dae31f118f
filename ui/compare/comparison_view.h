#pragma once

#include "ui/compare/comparison_chart.h"
#include "ui/compare/comparison_model.h"

#include <QWidget>

namespace plateau::ui {

class HoverCard;

/// The comparison's chart on screen. Hover and selection, by mouse and keys, show in every map and slice at
/// once.
class ComparisonView : public QWidget {
public:
    explicit ComparisonView(ComparisonModel& model, QWidget* parent = nullptr);
    ~ComparisonView() override;

    void setKind(FigureKind kind);
    /// With the selection.
    ComparisonLook look() const;
    /// With any pending redraw done. Null where the model has no scene.
    const ComparisonChart* chart();
    std::optional<std::size_t> hovered() const { return hovered_; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void redraw();
    void followSelection();
    void hoverAt(std::optional<QPoint> mouse);

    ComparisonModel& model_;
    ComparisonLook look_;
    std::unique_ptr<ComparisonChart> chart_;
    std::unique_ptr<Canvas> canvas_;
    HoverCard* card_;
    /// Merges the changes of one turn of the event loop into one redraw.
    QTimer redrawSoon_;
    std::optional<QPoint> mouse_;
    std::optional<std::size_t> hovered_;
};

} // namespace plateau::ui
