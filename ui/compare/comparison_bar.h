#pragma once

#include "ui/compare/comparison_model.h"
#include "ui/panels/view_choosers.h"

class QDoubleSpinBox;

namespace plateau::ui {

/// The choosers of a comparison, which has a floor, a stated spread, a tolerance and an order too.
class ComparisonBar : public ViewChoosers {
public:
    explicit ComparisonBar(ComparisonModel& model, QWidget* parent = nullptr);

    void focusSpread();

private:
    void follow();

    ComparisonModel& model_;
    QDoubleSpinBox* floor_;
    QDoubleSpinBox* spread_;
    QDoubleSpinBox* tolerance_;
    QPushButton* swap_;
};

} // namespace plateau::ui
