#pragma once

#include "ui/compare/comparison_model.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace plateau::ui {

class PairTable;

/// The selected cell's verdict with both builds side by side, and what differs between the sweeps.
class ComparisonDetails : public QWidget {
    Q_OBJECT

public:
    explicit ComparisonDetails(ComparisonModel& model, QWidget* parent = nullptr);

Q_SIGNALS:
    void sourcesWanted();

private:
    void showCell();
    void showDifferences();

    ComparisonModel& model_;
    QLabel* name_;
    QLabel* verdict_;
    QLabel* reason_;
    PairTable* facts_;
    QLabel* differsHeading_;
    PairTable* differences_;
    QLabel* unrecorded_;
    QPushButton* sources_;
    QLabel* position_;
    std::array<QPushButton*, 2> steps_;
};

} // namespace plateau::ui
