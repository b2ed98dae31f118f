#pragma once

#include "core/analysis/explain/axis_effects.h"
#include "ui/models/view_target.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QPushButton;

namespace plateau::ui {

/// The row of choosers above the plots. It begins with those of the axes, the hidden axes and the metric; one
/// that has nothing to choose from is hidden.
class ViewChoosers : public QWidget {
public:
    /// `prefix` begins the object names. The target must outlive it.
    ViewChoosers(ViewTarget& target, const QString& prefix, QWidget* parent);

protected:
    /// With its label, at the end of the row.
    void add(const QString& label, QWidget* control, const QString& tip);
    void setOffered(QWidget* control, bool offered);
    /// `ranking` orders the axes, where it is known. Without `mapped`, the figure has no place for them.
    void followView(const std::vector<AxisEffect>& ranking, bool mapped);
    QHBoxLayout& row() { return *row_; }
    QComboBox& metric() { return *metric_; }
    /// As wide as its text where there is room, and no wider.
    static void fitToText(QComboBox& box);

private:
    struct Offer {
        std::string name;
        std::optional<double> effect;
        bool shown = false;
    };

    /// The axes that vary or are pinned, most effect first.
    std::vector<Offer> offers(const std::vector<AxisEffect>& ranking) const;
    void followAxes(const std::vector<Offer>& offered, bool mapped);
    void followMetrics();

    ViewTarget& target_;
    QHBoxLayout* row_;
    std::array<QComboBox*, 3> axes_;
    QPushButton* others_;
    QPushButton* hold_;
    QComboBox* metric_;
    std::vector<std::string> hidden_;
};

} // namespace plateau::ui
