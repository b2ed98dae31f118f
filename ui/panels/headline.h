#pragma once

#include "ui/models/sweep_model.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace plateau::ui {

/// What the sweep shows, in two sentences, and the chooser of its group where it has several.
class Headline : public QWidget {
public:
    explicit Headline(SweepModel& model, QWidget* parent = nullptr);

private:
    void follow();

    SweepModel& model_;
    QLabel* headline_;
    QLabel* subline_;
    QWidget* groupRow_;
    QComboBox* group_;
    QLabel* groupCount_;
    /// The digest that `group_` lists.
    std::shared_ptr<const Digest> listed_;
};

} // namespace plateau::ui
