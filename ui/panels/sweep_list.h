#pragma once

#include "ui/models/workspace.h"

#include <QWidget>

class QListView;

namespace plateau::ui {

/// The library as a list. Choosing an entry opens it and choosing two compares them, and what is on show is
/// always what is selected.
class SweepList : public QWidget {
public:
    explicit SweepList(Workspace& workspace, QWidget* parent = nullptr);

    /// Offered on a right click.
    void addSweepAction(QAction* action);

private:
    void followSelection();
    QModelIndexList shownEntries() const;
    void markShown();

    Workspace& workspace_;
    Library& library_;
    SweepModel& model_;
    QListView* list_;
    QWidget* hint_;
    bool marking_ = false;
};

} // namespace plateau::ui
