#include "ui/window/main_window.h"

#include "core/support/text.h"
#include "ui/common/appearance.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/compare/compare_page.h"
#include "ui/export/exporter.h"
#include "ui/panels/inspector.h"
#include "ui/panels/row_table.h"
#include "ui/panels/run_bar.h"
#include "ui/panels/status_line.h"
#include "ui/panels/sweep_list.h"
#include "ui/panels/view_bar.h"
#include "ui/panels/welcome.h"
#include "ui/plots/figure_view.h"
#include "ui/window/remedies.h"
#include "ui/window/stage.h"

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

QWidget* toolRow() {
    auto* row = new QWidget;
    row->setFixedHeight(toolRowHeight());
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
    : QMainWindow(parent), workspace_(workspace), model_(workspace.model()), list_(new SweepList(workspace)),
      stage_(new Stage(workspace)), inspector_(new Inspector(workspace)), status_(new StatusLine(model_)),
      comparison_(new ComparePage), pages_(new QStackedWidget), exporter_(new Exporter(this)),
      exportMenu_(new QMenu("&Export", this)), sidebar_(makeSidebar()), toolbar_(makeToolbar()) {
    setAcceptDrops(true);
    QSplitter* inner = splitter("inspectorSplit", Qt::Horizontal, {stage_, inspector_}, stage_);
    inner->setSizes({60 * em(), 22 * em()});
    pages_->addWidget(stacked({toolbar_, inner}, inner));
    pages_->addWidget(makeComparison());
    QSplitter* outer = splitter("listSplit", Qt::Horizontal, {sidebar_, pages_}, pages_);
    outer->setSizes({17 * em(), 80 * em()});
    setCentralWidget(stacked({outer, rule(Qt::Horizontal), status_}, outer));

    addFileMenu();
    addEditMenu();
    addSweepMenu();
    addViewMenu();
    addWindowMenu();
    addHelpMenu();
    connectPanels();
    connectReports();
    restoreLayout();
    showSweep();
}

QWidget* MainWindow::makeSidebar() {
    QPushButton* create = pushButton("New sweep…", "newSweep", true);
    QPushButton* open = pushButton("Open…", "open");
    connect(create, &QPushButton::clicked, this, [this] { newSweep(); });
    connect(open, &QPushButton::clicked, this, [this] { chooseFiles(); });
    QWidget* buttons = toolRow();
    buttons->layout()->addWidget(create);
    buttons->layout()->addWidget(open);
    return stacked({buttons, rule(Qt::Horizontal), list_}, list_);
}

QWidget* MainWindow::makeToolbar() {
    QWidget* row = toolRow();
    QPushButton* exporter = pushButton("Export", "export");
    exporter->setMenu(exportMenu_);
    auto* tools = static_cast<QHBoxLayout*>(row->layout());
    tools->addWidget(new ViewBar(workspace_), 1);
    QPushButton* compare = pushButton("Compare", "compare");
    compare->setMenu(new QMenu(compare));
    connect(compare->menu(), &QMenu::aboutToShow, this,
            [this, compare] { fillCompareMenu(*compare->menu()); });
    tools->addWidget(compare, 0, Qt::AlignRight);
    tools->addWidget(exporter, 0, Qt::AlignRight);
    return stacked({row, rule(Qt::Horizontal)}, nullptr);
}

QWidget* MainWindow::makeComparison() {
    QPushButton* exporter = pushButton("Export", "exportComparison");
    exporter->setMenu(exportMenu_);
    QPushButton* leave = pushButton("Close", "closeComparison");
    leave->setToolTip("Show the first build on its own (Ctrl+K)");
    connect(leave, &QPushButton::clicked, &workspace_, &Workspace::stopComparing);
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(exporter);
    row->addWidget(leave);
    comparison_->addToBar(buttons);
    auto* progress = new RunBar(workspace_.runner(), model_);
    progress->setContentsMargins(em() * 4 / 3, em() / 2, em(), 0);
    return stacked({progress, comparison_}, comparison_);
}

void MainWindow::connectPanels() {
    const Welcome* welcome = &stage_->welcome();
    connect(welcome, &Welcome::exampleWanted, this, [this] { workspace_.run("auto"); });
    connect(welcome, &Welcome::newSweepWanted, this, [this] { newSweep(); });
    connect(welcome, &Welcome::openWanted, this, [this] { chooseFiles(); });
    connect(welcome, &Welcome::recentWanted, this,
            [this](const QString& file) { workspace_.open({file.toStdString()}); });
    connect(status_, &StatusLine::previewWanted, this, [this] { previewImport(*model_.origin()); });
    status_->offerRows(*showRows_);

    connect(&model_, &SweepModel::sceneChanged, this, &MainWindow::showSweep);
    connect(&model_, &SweepModel::loadingChanged, this, [this] {
        setCursor(model_.loading() ? Qt::BusyCursor : Qt::ArrowCursor);
        updateCommands();
    });
    connect(&workspace_.runner(), &Runner::changed, this, &MainWindow::showSweep);
    connect(&workspace_.insights(), &Insights::changed, this, &MainWindow::showSweep);
    connect(&model_, &SweepModel::selectionChanged, this, &MainWindow::updateCommands);
    connect(&stage_->table(), &RowTable::chosenChanged, this, &MainWindow::updateCommands);
    connect(&workspace_, &Workspace::commandWanted, this, &MainWindow::askCommandFor);

    connect(&workspace_, &Workspace::draftReady, this, &MainWindow::newSweep);
    connect(&workspace_, &Workspace::pairChanged, this, &MainWindow::showPair);
    connect(comparison_, &ComparePage::changed, this, &MainWindow::showSweep);
}

void MainWindow::showPair() {
    const auto& pair = workspace_.pair();
    if (pair)
        comparison_->open(pair->front(), pair->back());
    else
        comparison_->clear();
    const bool listing = list_->hasFocus();
    pages_->setCurrentIndex(pair ? 1 : 0);
    (listing ? static_cast<QWidget*>(list_)
     : pair  ? static_cast<QWidget*>(comparison_)
             : &stage_->figure())
        ->setFocus();
    comparison_->banners().clearReport();
    showSweep();
}

void MainWindow::showSweep() {
    const bool open = model_.table() != nullptr;
    sidebar_->setVisible(showList_->isChecked());
    toolbar_->setVisible(open);
    inspector_->setVisible(open && showInspector_->isChecked());
    stage_->table().setVisible(showRows_->isChecked());
    // Qt would take "[*]" in a title for its own mark of unsaved changes.
    setWindowTitle(open ? qs(oneLine(model_.table()->sweep().name)).replace("[*]", "[*][*]") + " – Plateau"
                        : "Plateau");
    stage_->banners().setWarnings(noticesOf(workspace_));
    status_->setComparisonCaption(workspace_.pair()
                                      ? std::optional(comparison_->comparison() ? comparison_->caption() : "")
                                      : std::nullopt);
    updateCommands();
}

void MainWindow::restoreLayout() {
    QSettings settings;
    const QSize titleBar(0, 3 * em());
    const bool restored = restoreGeometry(settings.value("geometry").toByteArray());
    // It may have been saved on a larger screen.
    if (!isMaximized() && !isFullScreen())
        resize((restored ? size() : QSize(1600, 900)).boundedTo(screen()->availableSize() - titleBar));
    settings.beginGroup("layout");
    for (QSplitter* split : centralWidget()->findChildren<QSplitter*>())
        split->restoreState(settings.value(split->objectName()).toByteArray());
    for (QAction* shown : {showList_, showInspector_, showRows_})
        shown->setChecked(settings.value(shown->objectName(), shown->isChecked()).toBool());
    inspector_->showPage(settings.value("findings").toBool() ? Inspector::Page::findings
                                                             : Inspector::Page::cell);
}

void MainWindow::saveLayout() const {
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.beginGroup("layout");
    for (const QSplitter* split : centralWidget()->findChildren<QSplitter*>())
        if (!split->objectName().isEmpty())
            settings.setValue(split->objectName(), split->saveState());
    for (const QAction* shown : {showList_, showInspector_, showRows_})
        settings.setValue(shown->objectName(), shown->isChecked());
    settings.setValue("findings", inspector_->page() == Inspector::Page::findings);
}

bool MainWindow::event(QEvent* event) {
    // The figure puts its redraw off to the event loop, and no frame may show it behind the headline.
    if (event->type() == QEvent::UpdateRequest)
        stage_->figure().figure();
    else if (event->type() == QEvent::ThemeChange)
        refreshAppearance();
    return QMainWindow::event(event);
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
    saveLayout();
    QMainWindow::closeEvent(event);
}

} // namespace plateau::ui
