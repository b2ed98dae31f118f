#pragma once

#include "ui/models/workspace.h"

#include <QWidget>

class QListView;

namespace plateau::ui {

/// The library as a list. Choosing an entry opens it, and the sweep on show is always the one selected.
class SweepList : public QWidget {
public:
    explicit SweepList(Workspace& workspace, QWidget* parent = nullptr);

    /// Offered on a right click.
    void addSweepAction(QAction* action);

private:
    void markShown();

    Library& library_;
    SweepModel& model_;
    QListView* list_;
    QWidget* hint_;
    bool marking_ = false;
};

} // namespace plateau::ui
