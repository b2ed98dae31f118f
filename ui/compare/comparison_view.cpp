#include "ui/compare/comparison_view.h"

#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/hover_card.h"

#include <QKeyEvent>

namespace plateau::ui {

ComparisonView::ComparisonView(ComparisonModel& model, QWidget* parent)
    : QWidget(parent), model_(model), canvas_(std::make_unique<Canvas>(this)), card_(new HoverCard(this)) {
    setObjectName("comparisonFigure");
    setAccessibleName("Both builds' heatmaps, their change, and slices");
    setAccessibleDescription(
        "Arrow keys, Page Up and Page Down move the selection. N and P step through the changes.");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(ems(30), ems(18));
    canvas_->reset(minimumSize(), Theme::current());
    redrawSoon_.setSingleShot(true);
    connect(&redrawSoon_, &QTimer::timeout, this, &ComparisonView::redraw);
    connect(&model, &ComparisonModel::changed, this, [this] { redrawSoon_.start(); });
    connect(&model, &ComparisonModel::selectionChanged, this, &ComparisonView::followSelection);
}

ComparisonView::~ComparisonView() = default;

void ComparisonView::setKind(FigureKind kind) {
    look_.kind = kind;
    redrawSoon_.start();
}

ComparisonLook ComparisonView::look() const {
    return {look_.kind, model_.selection(), look_.wholeRange};
}

const ComparisonChart* ComparisonView::chart() {
    if (redrawSoon_.isActive())
        redraw();
    return chart_.get();
}

void ComparisonView::redraw() {
    redrawSoon_.stop();
    const Theme& theme = Theme::current();
    canvas_->reset(size(), theme);
    chart_ = model_.scene() ? std::make_unique<ComparisonChart>(model_.scene(), look(), true) : nullptr;
    hovered_.reset();
    if (chart_) {
        chart_->addTo(*canvas_, rect() - QMargins(ems(1.3), ems(0.3), ems(1.3), ems(0.2)), theme);
        canvas_->addOverlay([this, &theme](QPainter& painter) {
            if (hovered_)
                chart_->drawHover(painter, *hovered_, theme);
        });
    }
    canvas_->refresh();
    hoverAt(mouse_);
}

void ComparisonView::followSelection() {
    if (redrawSoon_.isActive() || !chart_ ||
        !chart_->reselect(*canvas_, model_.selected(), Theme::current())) {
        redrawSoon_.start();
        return;
    }
    canvas_->refreshDetail();
    canvas_->refreshOverlay();
}

void ComparisonView::hoverAt(std::optional<QPoint> mouse) {
    mouse_ = mouse;
    const auto probe = mouse && chart_ ? chart_->probe(*mouse) : std::nullopt;
    if (probe)
        card_->showAt(*mouse, probe->text);
    else
        card_->hide();
    if (const auto now = probe ? probe->cell : std::nullopt; std::exchange(hovered_, now) != now)
        canvas_->refreshOverlay();
}

void ComparisonView::resizeEvent(QResizeEvent* /*event*/) {
    redrawSoon_.start();
}

void ComparisonView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        redrawSoon_.start();
}

void ComparisonView::keyPressEvent(QKeyEvent* event) {
    const auto scene = model_.scene();
    event->setAccepted(scene && (event->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) == 0);
    if (!event->isAccepted())
        return;
    const Scene& maps = scene->geometry();
    Place place = maps.placeOf(model_.selected());
    const auto step = [event](std::size_t& index, double direction, std::size_t count) {
        const double far = (event->modifiers() & Qt::ShiftModifier) != 0 ? 8 : 1;
        index = nearestIndex(static_cast<double>(index) + direction * far, count);
    };
    switch (const int key = event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right: step(place.column, key == Qt::Key_Left ? -1 : 1, maps.columns()); break;
    case Qt::Key_Down:
    case Qt::Key_Up: step(place.row, key == Qt::Key_Down ? -1 : 1, maps.rows()); break;
    case Qt::Key_PageUp:
    case Qt::Key_PageDown: step(place.panel, key == Qt::Key_PageUp ? -1 : 1, maps.panels()); break;
    case Qt::Key_Home:
    case Qt::Key_End:
        hoverAt(std::nullopt);
        if (const ComparedCell* pick = scene->group().pickOf(key == Qt::Key_Home ? 0 : 1))
            model_.select(pick->point);
        return;
    case Qt::Key_N:
    case Qt::Key_P: model_.stepThroughChanges(key == Qt::Key_N ? 1 : -1); return;
    case Qt::Key_R:
        look_.wholeRange = !look_.wholeRange;
        redrawSoon_.start();
        return;
    default: event->ignore(); return;
    }
    hoverAt(std::nullopt);
    model_.select(scene->pointAt(maps.cellAt(place)));
}

void ComparisonView::mousePressEvent(QMouseEvent* event) {
    const ComparisonChart* shown = chart();
    if (const auto probe = shown != nullptr ? shown->probe(event->pos()) : std::nullopt;
        probe && event->button() == Qt::LeftButton)
        model_.select(*probe->at);
}

void ComparisonView::mouseMoveEvent(QMouseEvent* event) {
    hoverAt(event->pos());
}

void ComparisonView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const ComparisonChart* shown = chart(); shown != nullptr && shown->inSlices(event->pos())) {
        look_.wholeRange = !look_.wholeRange;
        redrawSoon_.start();
    }
}

void ComparisonView::leaveEvent(QEvent* /*event*/) {
    hoverAt(std::nullopt);
}

} // namespace plateau::ui
