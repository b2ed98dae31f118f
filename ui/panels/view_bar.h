#pragma once

#include "ui/models/sweep_model.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QMenu;
class QPushButton;
class QSlider;

namespace plateau::ui {

/// The choosers above the plots. One that has nothing to choose from is hidden.
class ViewBar : public QWidget {
public:
    explicit ViewBar(SweepModel& model, QWidget* parent = nullptr);

private:
    void add(const QString& label, QWidget* control, const QString& tip);
    void setOffered(QWidget* control, bool offered);
    void follow();
    void followAxes(const Scene& scene);
    void fillOthers(QMenu& menu);
    /// The sweep's axes that vary or are pinned, but are not on the map.
    std::vector<std::size_t> hiddenAxes() const;

    SweepModel& model_;
    QHBoxLayout* row_;
    std::array<QComboBox*, 3> axes_;
    QPushButton* others_;
    QComboBox* colour_;
    QComboBox* metric_;
    QSlider* tolerance_;
    QLabel* toleranceText_;
};

/// Sets a combo box's entries, as (label, data). Leaves an open list alone unless they changed.
void setEntries(QComboBox& box, const QList<std::pair<QString, QString>>& entries, const QString& current);

} // namespace plateau::ui
