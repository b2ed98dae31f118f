// The actions that change only what is shown.

#include "ui/window/main_window.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/appearance.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/dialogs/rules_dialog.h"
#include "ui/dialogs/small_dialogs.h"
#include "ui/panels/findings_page.h"
#include "ui/panels/inspector.h"
#include "ui/panels/row_table.h"
#include "ui/panels/sweep_list.h"
#include "ui/plots/export/plot_flags.h"
#include "ui/plots/figure_view.h"
#include "ui/window/stage.h"

#include <QActionGroup>
#include <QMenuBar>

namespace plateau::ui {
namespace {

QString keysOf(FigureKind kind) {
    switch (kind) {
    case FigureKind::progress: return "Ctrl+Shift+P";
    case FigureKind::ship: return "Ctrl+Shift+K";
    case FigureKind::counters: return "Ctrl+Shift+N";
    case FigureKind::roofline: return "Ctrl+Shift+F";
    case FigureKind::energy: return "Ctrl+Shift+J";
    default: return QString("Ctrl+%1").arg(static_cast<int>(kind) + 1);
    }
}

void fillSizeAxes(QMenu& menu, SweepModel& model) {
    menu.clear();
    const std::string present = model.choices().view.sizeAxis;
    addChoice(menu, "As the names suggest", present.empty(), [&model] { model.setSizeAxis(""); });
    for (const Axis& axis : model.table()->sweep().axes)
        if (axis.values.size() > 1 && std::ranges::all_of(axis.values, &Value::isNumber))
            addChoice(menu, qs(oneLine(axis.name, 60)), axis.name == present,
                      [&model, name = axis.name] { model.setSizeAxis(name); });
}

void fillSteps(QMenu& menu, SweepModel& model) {
    menu.clear();
    const Terrain& terrain = model.scene()->terrain();
    const Configuration* from = model.selectedRow();
    auto steps = Neighbours(terrain, model.scene()->reading().sawtooth).around(*model.selection());
    std::erase_if(steps, [](const Neighbour& step) { return step.configuration == nullptr; });
    std::ranges::stable_sort(steps, std::greater(),
                             [&](const Neighbour& step) { return dangerOf(terrain, step); });
    steps.resize(std::min<std::size_t>(steps.size(), 40));
    for (const Neighbour& step : steps) {
        const auto moved = alsoMoved(terrain, *model.selection(), step);
        menu.addAction(
            withoutMnemonic(qs(oneLine(
                stepName(terrain, step) + (moved.empty() ? "" : ", with " + formatPins(moved)), 90))) +
                '\t' +
                qs(stateOf(from) == CellState::measured ? stepOutcome(terrain, *from, step)
                                                        : stepStatus(step)),
            &model, [&model, settings = settingsOf(terrain, *step.configuration)] {
                if (const auto at = model.scene() ? withSettings(model.scene()->grid().sweep(), {}, settings)
                                                  : std::nullopt)
                    model.select(*at);
            });
    }
}

} // namespace

void MainWindow::addWalkCommands(QMenu* menu) {
    auto* steps = new QMenu(this);
    steps->setObjectName("steps");
    addCommand(menu, "&Step along an axis…", "Ctrl+J", whenDrawn(), [this, steps] {
        fillSteps(*steps, model_);
        steps->popup(stage_->figure().mapToGlobal(QPoint(2 * em(), 0)));
        steps->setActiveAction(steps->actions().value(0));
    });
    addCommand(menu, "&Next edge's counters", "F7", whenDrawn(), [this] {
        showInspector_->setChecked(true);
        inspector_->showNextEdge();
    });
    addCommand(
        menu, "&Hold the hidden axes here", "Ctrl+H",
        [this] { return whenDrawn()() && !model_.scene()->grid().isPlane(); },
        [this] { model_.setCollapse(Collapse::held); });
    addCommand(menu, "&Brush…", "Ctrl+Shift+B", whenDrawn(), [this] {
        askBrush(
            this, qs(brushText(model_.choices().brush)),
            [scene = model_.scene()](const std::string& text) { return parseBrush(scene->terrain(), text); },
            [this](const Brush& brush) { model_.setBrush(brush); });
    });
    addCommand(
        menu, "C&lear the brush", "Esc", [this] { return whenDrawn()() && !model_.choices().brush.empty(); },
        [this] { model_.setBrush({}); });
    menu->addSeparator();
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    auto* kinds = new QActionGroup(this);
    for (std::size_t i = 0; i < figureKindTitle.names.size(); ++i) {
        const auto kind = static_cast<FigureKind>(i);
        QAction* action = addCommand(
            menu, qs(figureKindTitle(kind)), qPrintable(keysOf(kind)),
            [this, kind] { return whenDrawn()() && supports(*model_.scene(), kind); },
            [this, kind] { model_.setKind(kind); });
        kinds->addAction(action)->setCheckable(true);
    }
    connect(&model_, &SweepModel::sceneChanged, kinds,
            [this, kinds] { kinds->actions().at(static_cast<int>(model_.kind()))->setChecked(true); });
    menu->addSeparator();

    QAction* paired = addCommand(
        menu, "&Comparison", "Ctrl+K", [this] { return workspace_.pair() || workspace_.hasTwoBuilds(); },
        [this] {
            if (workspace_.pair())
                workspace_.stopComparing();
            else
                workspace_.compare(*model_.origin(), *model_.origin());
        });
    paired->setCheckable(true);
    connect(&workspace_, &Workspace::pairChanged, paired,
            [this, paired] { paired->setChecked(workspace_.pair().has_value()); });
    menu->addSeparator();

    addWalkCommands(menu);
    FigureView* figure = &stage_->figure();
    addCommand(menu, "Zoom &in", "Ctrl++; Ctrl+=", whenDrawn(), [figure] { figure->zoomBy(1.5); });
    addCommand(menu, "Zoom &out", "Ctrl+-", whenDrawn(), [figure] { figure->zoomBy(1 / 1.5); });
    addCommand(menu, "Whole &grid", "Ctrl+0", whenDrawn(), [figure] { figure->resetZoom(); });
    QAction* whole = addCommand(menu, "Slices show the &whole range", "Ctrl+L", whenDrawn(), [] {});
    whole->setCheckable(true);
    connect(whole, &QAction::toggled, figure, &FigureView::setWholeRange);
    connect(figure, &FigureView::wholeRangeChanged, whole, &QAction::setChecked);
    menu->addSeparator();

    const QAction* rules = addCommand(menu, "Your own r&ules of thumb…", "Ctrl+U", whenDrawn(),
                                      [this] { (new RulesDialog(model_, this))->open(); });
    connect(&inspector_->findings(), &FindingsPage::rulesWanted, rules, &QAction::trigger);
    addCommand(menu, "&Elements per launch…", "", whenDrawn(), [this] {
        askElements(this, model_.choices().view.elements,
                    [this](auto elements) { model_.setElements(elements); });
    });
    QMenu* sizes = menu->addMenu("&Axis of the problem's size");
    commands_.emplace_back(sizes->menuAction(), whenDrawn());
    connect(sizes, &QMenu::aboutToShow, this, [this, sizes] { fillSizeAxes(*sizes, model_); });
    addCommand(
        menu, "&Reset the view", "Ctrl+Backspace", [this] { return model_.table() && !workspace_.pair(); },
        [this, figure] {
            figure->resetZoom();
            model_.resetView();
        });
}

void MainWindow::addWindowMenu() {
    QMenu* menu = menuBar()->addMenu("&Window");
    const auto addPanel = [&](const QString& text, const char* keys, const char* name, bool shown) {
        QAction* action = addCommand(menu, text, keys, {}, [] {});
        action->setObjectName(name);
        action->setCheckable(true);
        action->setChecked(shown);
        connect(action, &QAction::toggled, this, &MainWindow::showSweep);
        return action;
    };
    showList_ = addPanel("List of &sweeps", "F9", "showList", true);
    showInspector_ = addPanel("Details &and findings", "F4", "showInspector", true);
    showRows_ = addPanel("&Table of rows", "Ctrl+T", "showRows", false);
    connect(showRows_, &QAction::triggered, this, [this](bool shown) {
        (shown ? static_cast<QWidget*>(&stage_->table()) : &stage_->figure())->setFocus();
    });
    menu->addSeparator();

    addCommand(menu, "Go to the &map", "Ctrl+M", whenDrawn(), [this] { stage_->figure().setFocus(); });
    addCommand(menu, "Go to the &list of sweeps", "Ctrl+B", {}, [this] {
        showList_->setChecked(true);
        list_->setFocus();
    });
    addCommand(menu, "Filter the &rows", "Ctrl+F", whenDrawn(), [this] {
        showRows_->setChecked(true);
        stage_->table().focusFilter();
    });
    addCommand(menu, "Switch between &details and findings", "Ctrl+D", whenDrawn(), [this] {
        const bool onCell = inspector_->page() == Inspector::Page::cell;
        if (showInspector_->isChecked())
            inspector_->showPage(onCell ? Inspector::Page::findings : Inspector::Page::cell);
        showInspector_->setChecked(true);
    });
    menu->addSeparator();

    QMenu* palettes = menu->addMenu("&Palette");
    auto* appearances = new QActionGroup(this);
    const std::array labels{"As the &system", "&Light", "&Dark"};
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const auto appearance = static_cast<Appearance>(i);
        QAction* action =
            addCommand(palettes, labels.at(i), "", {}, [appearance] { setAppearance(appearance); });
        appearances->addAction(action)->setCheckable(true);
        action->setChecked(appearance == savedAppearance());
    }
    addCommand(menu, "&Full screen", "F11", {},
               [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

} // namespace plateau::ui
