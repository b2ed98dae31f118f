#pragma once

#include "ui/models/workspace.h"
#include "ui/panels/view_choosers.h"

class QLabel;
class QSlider;

namespace plateau::ui {

/// The choosers of one sweep, which has a colouring and a tolerance too.
class ViewBar : public ViewChoosers {
public:
    explicit ViewBar(Workspace& workspace, QWidget* parent = nullptr);

private:
    void follow();
    void followColours();

    SweepModel& model_;
    const Insights& insights_;
    QComboBox* colour_;
    QSlider* tolerance_;
    QLabel* toleranceText_;
    /// The grid whose colourings are listed.
    std::weak_ptr<const Grid> coloursOf_;
};

} // namespace plateau::ui
