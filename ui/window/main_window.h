#pragma once

#include "ui/models/workspace.h"

#include <QMainWindow>

class QMenu;
class QSplitter;
class QStackedWidget;

namespace plateau::ui {

class Banners;
class Details;
class FigureView;
class StatusLine;

/// Wires the panels to a workspace, which must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeSidebar();
    QWidget* makeStage();
    void connectWorkspace();
    void showSweep();

    // In main_window_menus.cpp.
    void addFileMenu();
    void addSweepMenu();
    void addViewMenu();
    void addHelpMenu();
    /// An action that is enabled only while `offered` holds.
    QAction* addCommand(QMenu* menu, const QString& text, const QKeySequence& keys,
                        const std::function<void()>& act, std::function<bool()> offered = {});
    void updateCommands();

    // In main_window_dialogs.cpp.
    void newSweep(Draft draft = {});
    void chooseFiles();
    void previewImport(const Origin& origin);
    void chooseExport(const QStringList& filters,
                      const std::function<void(const std::filesystem::path&)>& write);
    void showKeys();

    Workspace& workspace_;
    SweepModel& model_;
    QSplitter* splitter_;
    QStackedWidget* pages_ = nullptr;
    QWidget* toolbar_ = nullptr;
    QWidget* headline_ = nullptr;
    Banners* banners_;
    FigureView* figure_;
    Details* details_;
    StatusLine* status_;
    QMenu* exportMenu_;
    std::vector<std::pair<QAction*, std::function<bool()>>> commands_;
};

} // namespace plateau::ui
