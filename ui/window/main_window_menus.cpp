// The actions of the window, with their keys. main_window_view_menu.cpp has those that only change the view.

#include "ui/window/main_window.h"

#include "core/report/copy_text.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/compare/compare_page.h"
#include "ui/dialogs/shipment_dialog.h"
#include "ui/dialogs/small_dialogs.h"
#include "ui/export/exporter.h"
#include "ui/models/memory.h"
#include "ui/panels/details.h"
#include "ui/panels/inspector.h"
#include "ui/panels/row_table.h"
#include "ui/panels/status_line.h"
#include "ui/panels/sweep_list.h"
#include "ui/plots/figure_view.h"
#include "ui/window/stage.h"

#include <QApplication>
#include <QClipboard>
#include <QMenuBar>

namespace plateau::ui {
namespace {

/// More would hold the window up; an export writes any number in the background.
constexpr std::size_t mostRowsAtOnce = 20'000;

} // namespace

QAction* MainWindow::addCommand(QMenu* menu, const QString& text, const char* keys, Condition offered,
                                const std::function<void()>& act) {
    QAction* action = menu->addAction(text);
    action->setShortcuts(*keys == 0 ? QList<QKeySequence>() : QKeySequence::listFromString(keys));
    connect(action, &QAction::triggered, this, act);
    if (offered)
        commands_.emplace_back(action, std::move(offered));
    return action;
}

MainWindow::Condition MainWindow::whenDrawn() const {
    return [this] { return model_.scene() && !workspace_.pair(); };
}

bool MainWindow::comparesTwoSweeps() const {
    const auto& pair = workspace_.pair();
    return pair && !pair->front().isSameSweep(pair->back());
}

void MainWindow::updateCommands() {
    for (const auto& [action, offered] : commands_)
        action->setEnabled(offered());
}

void MainWindow::copy(const QString& text, const QString& what) {
    QApplication::clipboard()->setText(text);
    status_->flash("Copied " + what);
}

void MainWindow::fillRecentFiles(QMenu& menu) {
    menu.clear();
    int number = 0;
    for (const QString& file : recentFiles())
        addCommand(&menu,
                   QString("&%1  ").arg(++number % 10) +
                       withoutMnemonic(qs(oneLine(file.toStdString(), 400))),
                   "", {}, [this, file] { workspace_.open({file.toStdString()}); });
    menu.addSeparator();
    addCommand(&menu, "&Clear the list", "", {}, clearRecentFiles)->setEnabled(number > 0);
}

void MainWindow::fillCompareMenu(QMenu& menu) {
    constexpr int mostOffered = 15;
    menu.clear();
    if (!model_.origin())
        return;
    const Origin shown = *model_.origin();
    const auto offer = [&](const QString& text, const Origin& other) {
        addCommand(&menu, text, "", {}, [this, shown, other] { workspace_.compare(shown, other); });
    };
    if (workspace_.hasTwoBuilds())
        offer("Its &two builds", shown);
    const Library& library = workspace_.library();
    for (int row = 0; row < std::min(library.rowCount(), mostOffered); ++row)
        if (const QModelIndex entry = library.index(row); !library.origin(row).isSameSweep(shown))
            offer(withoutMnemonic(qs(oneLine(
                      ("With " + entry.data().toString() + " · " + entry.data(Library::placeRole).toString())
                          .toStdString(),
                      90))),
                  library.origin(row));
    menu.addSeparator();
    addCommand(&menu, "With a &file…", "", {}, [this] { chooseFiles(Workspace::Opening::compareWithShown); });
}

void MainWindow::addFileMenu() {
    const auto fromFile = [this] {
        return model_.origin() && !workspace_.isStored() && !model_.loading() && !comparesTwoSweeps();
    };
    QMenu* menu = menuBar()->addMenu("&File");
    addCommand(menu, "&Open…", "Ctrl+O", {}, [this] { chooseFiles(); });
    QMenu* recent = menu->addMenu("Open &recent");
    recent->setObjectName("recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentFiles(*recent); });
    list_->addSweepAction(addCommand(
        menu, "Compare &with a file…", "Ctrl+Shift+O", [this] { return model_.origin().has_value(); },
        [this] { chooseFiles(Workspace::Opening::compareWithShown); }));
    menu->addSeparator();
    addCommand(
        menu, "Re&load", "F5", [this] { return model_.origin().has_value(); },
        [this] {
            model_.open(*model_.origin());
            if (workspace_.pair())
                showPair();
        });
    addCommand(menu, "Review &import…", "Ctrl+I", fromFile, [this] { previewImport(*model_.origin()); });
    list_->addSweepAction(
        addCommand(menu, "&Store in the database", "Ctrl+S", fromFile, [this] { workspace_.store(); }));
    list_->addSweepAction(addCommand(menu, "&Close the file", "Ctrl+W", fromFile,
                                     [this] { workspace_.remove(*model_.origin()); }));
    menu->addSeparator();
    menu->addMenu(exportMenu_);
    addExportCommands();
    menu->addSeparator();
    addCommand(menu, "&Quit", "Ctrl+Q", {}, [this] { close(); });
}

void MainWindow::addExportCommands() {
    // The scene is the last sweep's until a new one has been read.
    const auto ready = [this] {
        return workspace_.pair() ? comparison_->comparison() != nullptr : model_.scene() && !model_.loading();
    };
    const auto subject = [this] {
        return workspace_.pair()
                   ? comparison_->subject()
                   : sweepSubject(model_.scene(), stage_->figure().exportOptions(), *model_.origin());
    };
    addCommand(exportMenu_, "&Figure…", "Ctrl+E", ready,
               [this, subject] { exporter_->openFigureDialog(subject()); });
    addCommand(exportMenu_, "&Copy the figure", "Ctrl+Shift+C", ready,
               [this, subject] { exporter_->copyFigure(subject()); });
    addCommand(exportMenu_, "Copy the p&lot command", "Ctrl+Shift+L", ready,
               [this, subject] { exporter_->copyCommand(subject()); });
    exportMenu_->addSeparator();
    const auto addReport = [&](const QString& text, const char* keys, doc::ReportFormat format) {
        addCommand(exportMenu_, text, keys, ready,
                   [this, subject, format] { exporter_->chooseReport(subject(), format); });
    };
    addReport("Report as &HTML…", "Ctrl+Shift+H", doc::ReportFormat::html);
    addReport("Report as &Markdown…", "", doc::ReportFormat::markdown);
    addReport("Report as &PDF…", "Ctrl+P", doc::ReportFormat::pdf);
    exportMenu_->addSeparator();
    addCommand(
        exportMenu_, "&Rows…", "Ctrl+Shift+E", [this] { return model_.table() && !comparesTwoSweeps(); },
        [this] { exportRows(); });
    stage_->offerToShip(addCommand(
        exportMenu_, "What to &ship…", "Ctrl+Shift+S",
        [this] { return whenDrawn()() && !model_.loading() && model_.scene()->reading().best != nullptr; },
        [this] { (new ShipmentDialog(workspace_, this))->open(); }));
}

bool MainWindow::fewEnoughRows() {
    const bool few = stage_->table().chosenCount() <= mostRowsAtOnce;
    if (!few)
        Q_EMIT workspace_.failed(
            qs("Select at most " + formatCount(mostRowsAtOnce, "row") + ". Export > Rows writes them all."));
    return few;
}

void MainWindow::addEditMenu() {
    RowTable* table = &stage_->table();
    const auto hasPlateau = [this] { return whenDrawn()() && !model_.scene()->reading().plateaus.empty(); };
    QMenu* menu = menuBar()->addMenu("&Edit");
    QAction* flags = addCommand(menu, "&Copy the cell as code", "Ctrl+C", whenDrawn(),
                                [this] { status_->flash("Copied " + inspector_->details().copyFlags()); });
    addCommand(menu, "Copy the plateau as a &table", "Ctrl+Shift+T", hasPlateau,
               [this] { copy(qs(plateauAsTable(model_.scene()->reading())), "the plateau as a table"); });
    addCommand(menu, "Copy the plateau as T&riton configs", "Ctrl+Shift+R", hasPlateau, [this] {
        copy(qs(plateauAsTriton(model_.scene()->reading())), "the plateau as Triton configs");
    });
    addCommand(
        menu, "Copy the cell's nc&u command", "",
        [this] { return whenDrawn()() && !workspace_.ncuOfSelection().isEmpty(); },
        [this] { copy(workspace_.ncuOfSelection(), "the ncu command"); });
    QAction* rows = addCommand(
        menu, "Copy the &selected rows", "Ctrl+Alt+C",
        [this, table] { return !workspace_.pair() && table->chosenCount() > 0; },
        [this, table] {
            if (fewEnoughRows())
                copy(table->chosenText(), qs(formatCount(table->chosenCount(), "row")));
        });
    table->addRowActions({flags, rows});
    stage_->figure().addActions(menu->actions().mid(0, 3));
    stage_->figure().setContextMenuPolicy(Qt::ActionsContextMenu);
    menu->addSeparator();
    const auto stored = [this] { return workspace_.isStored() && !model_.loading() && !comparesTwoSweeps(); };
    list_->addSweepAction(
        addCommand(menu, "Re&name the sweep…", "F2", stored, [this] { editNameAndNote(false); }));
    list_->addSweepAction(
        addCommand(menu, "&Annotate the sweep…", "Shift+F2", stored, [this] { editNameAndNote(true); }));
    list_->addSweepAction(addCommand(
        menu, "&Delete the sweep…", "Del",
        [this, stored] { return stored() && model_.table()->sweep().state != SweepState::running; },
        [this] { deleteShown(); }));
}

void MainWindow::addSweepMenu() {
    Runner* runner = &workspace_.runner();
    QMenu* menu = menuBar()->addMenu("&Sweep");
    addCommand(menu, "&New sweep…", "Ctrl+N", {}, [this] { newSweep(); });
    addCommand(
        menu, "&Stop", "Ctrl+.", [runner] { return runner->running(); }, [runner] { runner->stop(); });
    const auto idle = [this, runner] {
        return !runner->running() && model_.table() && model_.table()->sweep().state != SweepState::running &&
               !model_.loading() && !comparesTwoSweeps();
    };
    addCommand(
        menu, "&Resume", "Ctrl+R",
        [this, idle] {
            return idle() && workspace_.canResume() && model_.table()->sweep().state != SweepState::finished;
        },
        [this] { workspace_.resume(); });
    menu->addSeparator();

    const Insights* insights = &workspace_.insights();
    const std::array labels{"Measure s&pikes again", "Measure &borderline cells again", "&Extend the grid",
                            "Re&fine the grid",      "Measure the r&ules' points",      "Search &on",
                            "Measure this p&lane"};
    static_assert(labels.size() == static_cast<std::size_t>(StepKind::pick));
    for (std::size_t kind = 0; kind < labels.size(); ++kind) {
        const auto step = [insights, kind] { return insights->stepOf(static_cast<StepKind>(kind)); };
        addCommand(
            menu, labels.at(kind), "",
            [this, idle, step] { return idle() && !workspace_.pair() && step() != nullptr; },
            [this, step] { workspace_.follow(*step()); });
    }
    for (const auto& [label, keys, kind] : {std::tuple("Profile the e&dges", "F6", StepKind::profile),
                                            {"Measure the ener&gy", "", StepKind::energy}}) {
        const auto step = [insights, own = kind] { return insights->stepOf(own); };
        addCommand(
            menu, label, keys, [idle, step] { return idle() && step() != nullptr; },
            [this, step] { workspace_.follow(*step()); });
    }
    stage_->figure().addAction(addCommand(
        menu, "Profile the sele&ction", "Shift+F6",
        [this, idle] { return idle() && !workspace_.pair() && workspace_.canProfile(); },
        [this] { workspace_.profileSelection(); }));
    QAction* chosen = addCommand(
        menu, "&Measure the selection again", "Ctrl+Shift+M",
        [this, idle] { return idle() && !workspace_.pair() && model_.selectedRow() != nullptr; },
        [this] {
            if (fewEnoughRows())
                workspace_.measureAgain(stage_->table().chosenSettings());
        });
    stage_->table().addRowActions({chosen});
    stage_->figure().addAction(chosen);
    addCommand(
        menu, "&Add values to the grid…", "Ctrl+G", [this, idle] { return idle() && model_.scene(); },
        [this] { workspace_.draftMore(); });
}

void MainWindow::addHelpMenu() {
    addCommand(menuBar()->addMenu("&Help"), "&Mouse and keys", "F1", {}, [this] { showKeys(this); });
}

} // namespace plateau::ui
