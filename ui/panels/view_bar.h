#pragma once

#include "ui/models/workspace.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;

class QPushButton;
class QSlider;

namespace plateau::ui {

/// The choosers above the plots. One that has nothing to choose from is hidden.
class ViewBar : public QWidget {
public:
    explicit ViewBar(Workspace& workspace, QWidget* parent = nullptr);

private:
    void add(const QString& label, QWidget* control, const QString& tip);
    void setOffered(QWidget* control, bool offered);
    void follow();
    void followAxes();
    void listLooks(const Scene* scene);

    /// The share of the variance that a sweep axis explains, once that is known.
    std::optional<double> effectOf(std::size_t axis) const;
    /// The sweep's axes that vary or are pinned, but are not on the map; most effect first.
    std::vector<std::size_t> hiddenAxes() const;

    SweepModel& model_;
    const Insights& insights_;
    QHBoxLayout* row_;
    std::array<QComboBox*, 3> axes_;
    QPushButton* others_;
    QComboBox* colour_;
    QComboBox* metric_;
    QSlider* tolerance_;
    QLabel* toleranceText_;
    /// The grid whose colourings and metrics are listed.
    std::weak_ptr<const Grid> looksOf_;
};

} // namespace plateau::ui
