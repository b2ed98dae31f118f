#pragma once

#include "ui/models/workspace.h"

#include <QMainWindow>

class QMenu;
class QStackedWidget;

namespace plateau::ui {

class Banners;
class ComparePage;
class Exporter;
class Inspector;
class Stage;
class StatusLine;
class SweepList;

/// Wires the panels to a workspace, which must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workspace& workspace, QWidget* parent = nullptr);

protected:
    bool event(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    using Condition = std::function<bool()>;

    QWidget* makeSidebar();
    QWidget* makeToolbar();
    QWidget* makeComparison();
    void connectPanels();

    void showPair();
    void showSweep();
    void restoreLayout();
    void saveLayout() const;

    // In main_window_menus.cpp and main_window_view_menu.cpp.
    void addFileMenu();
    void addExportCommands();
    void addEditMenu();
    void addSweepMenu();
    void addViewMenu();
    void addWalkCommands(QMenu* menu);
    void addWindowMenu();
    void addHelpMenu();
    void fillRecentFiles(QMenu& menu);
    void fillCompareMenu(QMenu& menu);
    /// An action that is enabled only while `offered` holds.
    QAction* addCommand(QMenu* menu, const QString& text, const char* keys, Condition offered,
                        const std::function<void()>& act);
    Condition whenDrawn() const;
    /// It would then be unclear which of them an action on a sweep means.
    bool comparesTwoSweeps() const;
    void updateCommands();
    /// Says so where the table's selection is too large to act on.
    bool fewEnoughRows();
    void copy(const QString& text, const QString& what);

    // In main_window_reports.cpp.
    void connectReports();
    /// Those of the page on show.
    Banners& banners();

    // In main_window_dialogs.cpp.
    void newSweep(Draft draft = {});
    void chooseFiles(Workspace::Opening opening = Workspace::Opening::showFirst);
    void previewImport(const Origin& origin);
    void exportRows();
    void editNameAndNote(bool noting);
    void deleteShown();
    void askCommandFor(const Step& step);

    Workspace& workspace_;
    SweepModel& model_;
    SweepList* list_;
    Stage* stage_;
    Inspector* inspector_;
    StatusLine* status_;
    ComparePage* comparison_;
    QStackedWidget* pages_;
    Exporter* exporter_;
    QMenu* exportMenu_;
    QWidget* sidebar_;
    QWidget* toolbar_;
    /// Whether the user wants each panel; they are remembered by their object names.
    QAction* showList_ = nullptr;
    QAction* showInspector_ = nullptr;
    QAction* showRows_ = nullptr;
    std::vector<std::pair<QAction*, Condition>> commands_;
    /// The form opens as it was last started.
    Draft lastDraft_;
};

} // namespace plateau::ui
