// Every action of the window, with its keys.

#include "ui/window/main_window.h"

#include "ui/common/appearance.h"
#include "ui/common/strings.h"
#include "ui/panels/details.h"
#include "ui/panels/status_line.h"
#include "ui/plots/figure_view.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMenuBar>

namespace plateau::ui {

QAction* MainWindow::addCommand(QMenu* menu, const QString& text, const QKeySequence& keys,
                                const std::function<void()>& act, std::function<bool()> offered) {
    QAction* action = menu->addAction(text);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, act);
    if (offered)
        commands_.emplace_back(action, std::move(offered));
    return action;
}

void MainWindow::updateCommands() {
    for (const auto& [action, offered] : commands_)
        action->setEnabled(offered());
}

void MainWindow::addFileMenu() {
    const auto drawn = [this] { return model_.scene() != nullptr; };
    const auto fromFile = [this] { return model_.origin() && !model_.origin()->source.isDatabase; };
    QMenu* menu = menuBar()->addMenu("&File");
    addCommand(menu, "&Open…", QKeySequence("Ctrl+O"), [this] { chooseFiles(); });
    addCommand(
        menu, "Review &import…", QKeySequence("Ctrl+I"), [this] { previewImport(*model_.origin()); },
        fromFile);
    addCommand(
        menu, "&Store in the database", QKeySequence("Ctrl+S"), [this] { workspace_.store(); }, fromFile);
    menu->addSeparator();
    menu->addMenu(exportMenu_);
    addCommand(
        exportMenu_, "&Figure…", QKeySequence("Ctrl+E"),
        [this] {
            chooseExport({"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"},
                         [this](const auto& file) { workspace_.exportFigure(file, figure_->kind()); });
        },
        drawn);
    addCommand(
        exportMenu_, "&Rows…", QKeySequence("Ctrl+Shift+E"),
        [this] {
            chooseExport(
                {"Tab-separated (*.tsv)", "Comma-separated (*.csv)", "JSON, with every fact (*.json)"},
                [this](const auto& file) { workspace_.exportRows(file); });
        },
        drawn);
    addCommand(
        exportMenu_, "Figure to the &clipboard", QKeySequence("Ctrl+Shift+C"),
        [this] {
            const std::string png = renderFigure(
                model_.scene(), {.kind = figure_->kind(), .through = model_.selected()}, FigureFormat::png);
            QApplication::clipboard()->setImage(QImage::fromData(QByteArray::fromStdString(png)));
            status_->flash("Copied the figure");
        },
        drawn);
    menu->addSeparator();
    addCommand(menu, "&Quit", QKeySequence("Ctrl+Q"), [this] { close(); });
}

void MainWindow::addSweepMenu() {
    Runner* runner = &workspace_.runner();
    QMenu* menu = menuBar()->addMenu("&Sweep");
    addCommand(menu, "&New sweep…", QKeySequence("Ctrl+N"), [this] { newSweep(); });
    addCommand(
        menu, "&Stop", QKeySequence("Ctrl+."), [runner] { runner->stop(); },
        [runner] { return runner->running(); });
    const auto isIn = [this, runner](std::initializer_list<SweepState> states) {
        return !runner->running() && workspace_.canResume() &&
               std::ranges::count(states, model_.digest()->sweep().state) > 0;
    };
    addCommand(
        menu, "&Resume", QKeySequence("Ctrl+R"), [this] { workspace_.resume(); },
        [isIn] {
            return isIn({SweepState::stopped, SweepState::interrupted});
        });
    addCommand(
        menu, "&Add values to the grid…", QKeySequence("Ctrl+G"), [this] { workspace_.draftWith({}); },
        [this, isIn] {
            return model_.scene() &&
                   isIn({SweepState::finished, SweepState::stopped, SweepState::interrupted});
        });
    menu->addSeparator();
    addCommand(
        menu, "&Copy cell as -D flags", QKeySequence("Ctrl+C"), [this] { details_->copyFlags(); },
        [this] { return model_.scene() != nullptr; });
}

void MainWindow::addViewMenu() {
    const auto drawn = [this] { return model_.scene() != nullptr; };
    QMenu* menu = menuBar()->addMenu("&View");
    auto* kinds = new QActionGroup(this);
    const std::array kindLabels{"Heatmaps &and slices", "&Heatmaps only", "&Slices only"};
    for (std::size_t i = 0; i < kindLabels.size(); ++i) {
        QAction* action = addCommand(
            menu, kindLabels.at(i), QKeySequence(QString("Ctrl+%1").arg(i + 1)),
            [this, i] { figure_->setKind(static_cast<FigureKind>(i)); }, drawn);
        kinds->addAction(action)->setCheckable(true);
        action->setChecked(i == 0);
    }
    menu->addSeparator();
    addCommand(
        menu, "Zoom &in", {}, [this] { figure_->zoomBy(1.5); }, drawn)
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    addCommand(
        menu, "Zoom &out", QKeySequence("Ctrl+-"), [this] { figure_->zoomBy(1 / 1.5); }, drawn);
    addCommand(
        menu, "Whole &grid", QKeySequence("Ctrl+0"), [this] { figure_->resetZoom(); }, drawn);
    QAction* whole = addCommand(
        menu, "Slices show the whole &range", QKeySequence("Ctrl+L"), [] {}, drawn);
    whole->setCheckable(true);
    connect(whole, &QAction::toggled, figure_, &FigureView::setWholeRange);
    connect(figure_, &FigureView::wholeRangeChanged, whole, &QAction::setChecked);
    menu->addSeparator();
    addCommand(
        menu, "Go to the &map", QKeySequence("Ctrl+M"), [this] { figure_->setFocus(); }, drawn);
    addCommand(menu, "Go to the &list of sweeps", QKeySequence("Ctrl+B"),
               [this] { findChild<QWidget*>("sweeps")->setFocus(); });
    menu->addSeparator();

    QMenu* palettes = menu->addMenu("&Palette");
    auto* appearances = new QActionGroup(this);
    const std::array appearanceLabels{"As the &system", "&Light", "&Dark"};
    for (std::size_t i = 0; i < appearanceLabels.size(); ++i) {
        const auto appearance = static_cast<Appearance>(i);
        QAction* action =
            addCommand(palettes, appearanceLabels.at(i), {}, [appearance] { setAppearance(appearance); });
        appearances->addAction(action)->setCheckable(true);
        action->setChecked(appearance == savedAppearance());
    }
}

void MainWindow::addHelpMenu() {
    addCommand(menuBar()->addMenu("&Help"), "&Mouse and keys", QKeySequence("F1"), [this] { showKeys(); });
}

} // namespace plateau::ui
