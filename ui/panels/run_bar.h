#pragma once

#include "ui/models/runner.h"
#include "ui/models/sweep_model.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace plateau::ui {

/// The progress of this window's sweep, with Stop; or of the sweep on show, where another process runs it.
class RunBar : public QWidget {
public:
    RunBar(Runner& runner, SweepModel& model, QWidget* parent = nullptr);

private:
    void follow();

    Runner& runner_;
    SweepModel& model_;
    QLabel* activity_;
    QProgressBar* bar_;
    QLabel* figures_;
    QPushButton* stop_;
};

} // namespace plateau::ui
