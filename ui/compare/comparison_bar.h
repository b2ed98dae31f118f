#pragma once

#include "ui/compare/comparison_model.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QHBoxLayout;
class QPushButton;

namespace plateau::ui {

/// The choosers of a comparison: axes, floor, stated spread and tolerance, and which build comes first.
class ComparisonBar : public QWidget {
public:
    explicit ComparisonBar(ComparisonModel& model, QWidget* parent = nullptr);

    void focusSpread();

private:
    void add(const QString& label, QWidget* field, const QString& tip);
    void showField(QWidget* field, bool shown);
    void placeAxis(std::size_t place);
    void follow();

    ComparisonModel& model_;
    QHBoxLayout* row_;
    std::array<QComboBox*, 3> axes_;
    QDoubleSpinBox* floor_;
    QDoubleSpinBox* spread_;
    QDoubleSpinBox* tolerance_;
    QPushButton* swap_;
    std::map<QWidget*, QWidget*> labels_;
};

} // namespace plateau::ui
