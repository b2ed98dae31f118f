#pragma once

#include "ui/models/library.h"
#include "ui/models/sweep_model.h"

#include <QWidget>

class QListView;

namespace plateau::ui {

/// The library as a list. Choosing an entry opens it, and the sweep on show is always the one selected.
class SweepList : public QWidget {
public:
    SweepList(Library& library, SweepModel& model, QWidget* parent = nullptr);

private:
    void markShown();

    Library& library_;
    SweepModel& model_;
    QListView* list_;
    QWidget* hint_;
    bool marking_ = false;
};

} // namespace plateau::ui
