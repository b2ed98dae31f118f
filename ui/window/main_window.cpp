#include "ui/window/main_window.h"

#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/panels/details.h"
#include "ui/panels/headline.h"
#include "ui/panels/run_bar.h"
#include "ui/panels/status_line.h"
#include "ui/panels/sweep_list.h"
#include "ui/panels/view_bar.h"
#include "ui/panels/welcome.h"
#include "ui/plots/figure_view.h"
#include "ui/window/remedies.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>

namespace plateau::ui {
namespace {

QWidget* stacked(std::initializer_list<QWidget*> parts, QWidget* stretching) {
    auto* stack = new QWidget;
    auto* column = new QVBoxLayout(stack);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    for (QWidget* part : parts)
        column->addWidget(part, part == stretching ? 1 : 0);
    return stack;
}

QWidget* toolRow() {
    auto* row = new QWidget;
    row->setFixedHeight(em() * 7 / 2);
    (new QHBoxLayout(row))->setContentsMargins(em(), 0, em(), 0);
    return row;
}

std::vector<std::string> localFiles(const QMimeData& data) {
    std::vector<std::string> files;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            files.push_back(url.toLocalFile().toStdString());
    return files;
}

} // namespace

MainWindow::MainWindow(Workspace& workspace, QWidget* parent)
    : QMainWindow(parent), workspace_(workspace), model_(workspace.model()), splitter_(new QSplitter),
      banners_(new Banners), figure_(new FigureView), details_(new Details(model_)),
      status_(new StatusLine(model_)), exportMenu_(new QMenu("&Export", this)) {
    setAcceptDrops(true);
    figure_->setObjectName("figure");

    toolbar_ = toolRow();
    QPushButton* exporter = pushButton("Export", "export");
    exporter->setMenu(exportMenu_);
    auto* tools = static_cast<QHBoxLayout*>(toolbar_->layout());
    tools->addWidget(new ViewBar(model_), 1);
    tools->addWidget(exporter, 0, Qt::AlignRight);
    toolbar_ = stacked({toolbar_, rule(Qt::Horizontal)}, nullptr);

    QWidget* stage = makeStage();
    splitter_->addWidget(stage);
    splitter_->addWidget(details_);
    splitter_->setStretchFactor(0, 1);
    splitter_->setCollapsible(0, false);
    details_->setMinimumWidth(17 * em());
    splitter_->setSizes({60 * em(), 21 * em()});

    auto* outer = new QSplitter;
    outer->addWidget(makeSidebar());
    outer->addWidget(stacked({toolbar_, splitter_}, splitter_));
    outer->setStretchFactor(1, 1);
    outer->setCollapsible(1, false);
    outer->setSizes({17 * em(), 80 * em()});
    for (QSplitter* splitter : {outer, splitter_})
        splitter->setHandleWidth(1);
    setCentralWidget(stacked({outer, rule(Qt::Horizontal), status_}, outer));

    addFileMenu();
    addSweepMenu();
    addViewMenu();
    addHelpMenu();
    connectWorkspace();
    showSweep();
    if (!restoreGeometry(QSettings().value("geometry").toByteArray()))
        resize(QSize(1600, 900).boundedTo(screen()->availableSize()));
}

QWidget* MainWindow::makeSidebar() {
    QPushButton* create = pushButton("New sweep…", "newSweep", true);
    QPushButton* open = pushButton("Open…", "open");
    connect(create, &QPushButton::clicked, this, [this] { newSweep(); });
    connect(open, &QPushButton::clicked, this, &MainWindow::chooseFiles);
    QWidget* buttons = toolRow();
    buttons->layout()->addWidget(create);
    buttons->layout()->addWidget(open);
    auto* list = new SweepList(workspace_.library(), model_);
    list->setObjectName("sweepList");
    return stacked({buttons, rule(Qt::Horizontal), list}, list);
}

QWidget* MainWindow::makeStage() {
    auto* welcome = new Welcome;
    connect(welcome, &Welcome::exampleWanted, this, [this] { workspace_.run("auto"); });
    connect(welcome, &Welcome::newSweepWanted, this, [this] { newSweep(); });
    connect(welcome, &Welcome::openWanted, this, &MainWindow::chooseFiles);
    pages_ = new QStackedWidget;
    pages_->addWidget(welcome);
    pages_->addWidget(figure_);

    headline_ = new Headline(model_);
    auto* top = new QWidget;
    auto* column = new QVBoxLayout(top);
    column->setContentsMargins(em() * 4 / 3, em() * 2 / 3, em() * 4 / 3, em() / 4);
    column->setSpacing(em() / 2);
    column->addWidget(headline_);
    column->addWidget(new RunBar(workspace_.runner(), model_));
    column->addWidget(banners_);

    QWidget* stage = stacked({top, pages_}, pages_);
    stage->setAutoFillBackground(true);
    stage->setBackgroundRole(QPalette::Base);
    return stage;
}

void MainWindow::connectWorkspace() {
    connect(&model_, &SweepModel::sceneChanged, this, &MainWindow::showSweep);
    connect(&model_, &SweepModel::selectionChanged, this,
            [this] { figure_->present(model_.scene(), model_.selected()); });
    connect(&model_, &SweepModel::loadingChanged, this, [this] {
        setCursor(model_.loading() ? Qt::BusyCursor : Qt::ArrowCursor);
        // An old error is not about the sweep that is now opening. A note on a running one still is.
        if (model_.loading() && !workspace_.runner().running())
            banners_->clearReport();
    });
    connect(figure_, &FigureView::cellChosen, &model_, &SweepModel::select);
    connect(status_, &StatusLine::previewWanted, this, [this] { previewImport(*model_.origin()); });

    connect(&workspace_.runner(), &Runner::changed, this, &MainWindow::updateCommands);
    connect(&workspace_.runner(), &Runner::ended, this, [this] {
        // A note on how the sweep began has had its time, and the plots need the room.
        if (banners_->lastReport() && banners_->lastReport()->level == Notice::Level::note)
            banners_->clearReport();
        showSweep();
    });
    connect(&workspace_, &Workspace::done, status_, &StatusLine::flash);
    connect(&workspace_, &Workspace::draftReady, this, &MainWindow::newSweep);
    connect(&workspace_, &Workspace::failed, this, [this](const QString& message) {
        banners_->report({Notice::Level::error, message});
    });
    connect(&workspace_, &Workspace::noted, this, [this](const QString& message) {
        banners_->report({Notice::Level::note, message});
    });
    connect(&workspace_, &Workspace::unreadable, this, [this](const Origin& origin, const QString& message) {
        banners_->report(
            {Notice::Level::error, message, "Import preview…", [this, origin] { previewImport(origin); }});
    });
}

void MainWindow::showSweep() {
    const bool open = model_.digest() != nullptr;
    const bool first = open && pages_->currentWidget() != figure_;
    pages_->setCurrentIndex(open ? 1 : 0);
    for (QWidget* part : std::initializer_list<QWidget*>{toolbar_, headline_, details_})
        part->setVisible(open);
    if (first && !findChild<QWidget*>("sweeps")->hasFocus())
        figure_->setFocus();
    // Qt would take "[*]" in a title for its own mark of unsaved changes.
    setWindowTitle(open ? qs(oneLine(model_.digest()->sweep().name)).replace("[*]", "[*][*]") + " – Plateau"
                        : "Plateau");
    banners_->setWarnings(noticesOf(workspace_));
    updateCommands();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    workspace_.open(localFiles(*event->mimeData()));
    event->acceptProposedAction();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    workspace_.runner().stop();
    QSettings().setValue("geometry", saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace plateau::ui
