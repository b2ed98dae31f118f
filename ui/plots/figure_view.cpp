#include "ui/plots/figure_view.h"

#include "ui/plots/canvas/hover_card.h"
#include "ui/plots/canvas/lettering.h"

#include <QApplication>
#include <QKeyEvent>

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

/// `span` moved and cut to lie on an axis of `count` values, showing at least three of them.
Span keptWithin(const Span& span, std::size_t count) {
    const Span whole = Span::ofIndices(count);
    const double size = std::clamp(span.size(), std::min(3.0, whole.size()), whole.size());
    const double low = std::clamp((span.low + span.high - size) / 2, whole.low, whole.high - size);
    return {low, low + size};
}

Span shifted(const Span& span, double by) {
    return {span.low + by, span.high + by};
}

Span revealing(const Span& span, std::size_t index) {
    const auto at = static_cast<double>(index);
    return shifted(span, std::min(0.0, at - 0.5 - span.low) + std::max(0.0, at + 0.5 - span.high));
}

std::size_t stepped(std::size_t index, int by, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(static_cast<std::int64_t>(index) + by, std::int64_t{0},
                                               static_cast<std::int64_t>(count) - 1));
}

} // namespace

FigureView::FigureView(QWidget* parent) : QWidget(parent), figure_(this), card_(new HoverCard(this)) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    // So low that a banner or the progress bar never pushes the window off a small screen.
    setMinimumSize(30 * em(), 15 * em());
    setAccessibleName("Heatmaps and slices");
    redrawSoon_.setSingleShot(true);
    connect(&redrawSoon_, &QTimer::timeout, this, &FigureView::redraw);
}

FigureView::~FigureView() = default;

void FigureView::present(std::shared_ptr<const Scene> scene, std::optional<Point> selected) {
    const Scene* old = content_.scene.get();
    if (!scene || old == nullptr || old->arrangement() != scene->arrangement() ||
        old->columns() != scene->columns() || old->rows() != scene->rows())
        content_.zoom.reset();
    if (content_.zoom && selected && selected != content_.selected) {
        const Place place = scene->placeOf(scene->grid().cellOf(*selected).value_or(0));
        content_.zoom = {revealing(content_.zoom->across, place.column),
                         revealing(content_.zoom->up, place.row)};
    }
    content_.scene = std::move(scene);
    content_.selected = std::move(selected);
    redrawSoon_.start();
}

void FigureView::setKind(FigureKind kind) {
    if (std::exchange(content_.kind, kind) != kind)
        redrawSoon_.start();
}

void FigureView::setWholeRange(bool whole) {
    if (std::exchange(content_.wholeRange, whole) == whole)
        return;
    redrawSoon_.start();
    Q_EMIT wholeRangeChanged(whole);
}

void FigureView::zoomBy(double factor) {
    if (!content_.scene)
        return;
    const Place place = content_.scene->placeOf(content_.selectedCell().value_or(0));
    zoomAround(QPointF(static_cast<double>(place.column), static_cast<double>(place.row)), factor);
}

void FigureView::resetZoom() {
    content_.zoom.reset();
    redrawSoon_.start();
}

void FigureView::zoomAround(QPointF centre, double factor) {
    const MapZoom now = content_.zoom.value_or(MapZoom::whole(*content_.scene));
    // The denser direction is zoomed first and restored last, so that cells tend towards squares.
    const double longest = std::max(now.across.size(), now.up.size()) / factor;
    const auto scaled = [&](const Span& span, double around) {
        const double size = factor > 1 ? std::min(span.size(), longest) : span.size() / factor;
        const double low = around - (around - span.low) * size / span.size();
        return Span{low, low + size};
    };
    setZoom(scaled(now.across, centre.x()), scaled(now.up, centre.y()));
}

void FigureView::setZoom(Span across, Span up) {
    content_.zoom = {keptWithin(across, content_.scene->columns()), keptWithin(up, content_.scene->rows())};
    redrawSoon_.start();
}

ExportOptions FigureView::exportOptions() const {
    const bool drawn = content_.scene && supports(*content_.scene, content_.kind);
    return {drawn ? content_.kind : FigureKind::overview, content_.selected, content_.zoom,
            content_.wholeRange};
}

const Figure& FigureView::figure() {
    if (redrawSoon_.isActive())
        redraw();
    return figure_;
}

void FigureView::redraw() {
    redrawSoon_.stop();
    content_.theme = Theme::current();
    FigureContent shown = content_;
    // With room for only one of the two, the maps stay and the slices go.
    if (shown.kind == FigureKind::overview && height() < ems(19) && shown.scene && shown.scene->yAxis())
        shown.kind = FigureKind::heatmap;
    figure_.show(std::move(shown), size());
    showCard();
}

void FigureView::showCard() {
    const auto probe = mouse_ && !dragged_ ? figure().probe(*mouse_) : std::nullopt;
    figure_.hover(probe);
    if (probe)
        card_->showAt(*mouse_, probe->text);
    else
        card_->hide();
}

void FigureView::resizeEvent(QResizeEvent* /*event*/) {
    redraw();
}

void FigureView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        redrawSoon_.start();
}

void FigureView::keyPressEvent(QKeyEvent* event) {
    if (!content_.scene) {
        event->ignore();
        return;
    }
    const Scene& scene = *content_.scene;
    Place place = scene.placeOf(content_.selectedCell().value_or(0));
    const int far = (event->modifiers() & Qt::ShiftModifier) != 0 ? 8 : 1;
    switch (event->key()) {
    case Qt::Key_Left: place.column = stepped(place.column, -far, scene.columns()); break;
    case Qt::Key_Right: place.column = stepped(place.column, far, scene.columns()); break;
    case Qt::Key_Down: place.row = stepped(place.row, -far, scene.rows()); break;
    case Qt::Key_Up: place.row = stepped(place.row, far, scene.rows()); break;
    case Qt::Key_PageUp: place.panel = stepped(place.panel, -far, scene.panels()); break;
    case Qt::Key_PageDown: place.panel = stepped(place.panel, far, scene.panels()); break;
    case Qt::Key_Home: break;
    default: event->ignore(); return;
    }
    mouse_.reset();
    Q_EMIT chosen(event->key() == Qt::Key_Home ? scene.focus() : scene.grid().pointAt(scene.cellAt(place)));
}

void FigureView::chooseAt(QPoint point) {
    if (const auto probe = figure().probe(point); probe && probe->at)
        Q_EMIT chosen(*probe->at);
}

void FigureView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        pressed_ = event->pos();
    if (const auto hit = figure().hit(event->pos()); hit && pressed_)
        drag_.emplace(event->pos(), hit->frame);
    // The context menu that follows acts on the selection.
    if (event->button() == Qt::RightButton)
        chooseAt(event->pos());
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    mouse_ = event->pos();
    if (drag_ && content_.zoom) {
        const QPoint moved = event->pos() - drag_->first;
        const Frame& frame = drag_->second;
        dragged_ = dragged_ || moved.manhattanLength() >= QApplication::startDragDistance();
        if (dragged_)
            setZoom(shifted(frame.across, -moved.x() / frame.stepX()),
                    shifted(frame.up, moved.y() / frame.stepY()));
    } else if (pressed_ && (dragged_ || (event->pos() - *pressed_).manhattanLength() >=
                                            QApplication::startDragDistance())) {
        if (const auto brush = figure().brushed(*pressed_, event->pos())) {
            dragged_ = true;
            Q_EMIT brushed(*brush);
        }
    }
    showCard();
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
    drag_.reset();
    pressed_.reset();
    if (!std::exchange(dragged_, false) && event->button() == Qt::LeftButton)
        chooseAt(event->pos());
}

bool FigureView::isOnSlice(QPoint point) {
    return std::ranges::any_of(figure().layout().slices,
                               [&](const SliceBox& box) { return (box.plot | box.strip).contains(point); });
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (isOnSlice(event->pos()))
        setWholeRange(!content_.wholeRange);
    else
        resetZoom();
}

void FigureView::wheelEvent(QWheelEvent* event) {
    if (event->angleDelta().y() == 0)
        return;
    if (const auto hit = figure().hit(event->position().toPoint()))
        zoomAround(hit->frame.valueAt(event->position()), std::pow(1.25, event->angleDelta().y() / 120.0));
    else if (isOnSlice(event->position().toPoint()))
        setWholeRange(event->angleDelta().y() < 0);
}

void FigureView::leaveEvent(QEvent* /*event*/) {
    mouse_.reset();
    showCard();
}

} // namespace plateau::ui
