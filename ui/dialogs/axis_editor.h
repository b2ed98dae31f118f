#pragma once

#include "ui/models/draft.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;

namespace plateau::ui {

/// A line for each axis: its name, its values, and how many those are.
class AxisEditor : public QWidget {
    Q_OBJECT

public:
    /// Its fields follow `after` in the tab order.
    explicit AxisEditor(QWidget* after);

    /// Where the names are `free`, they can be edited, and a blank line always offers one more axis.
    void setAxes(const std::vector<DraftAxis>& axes, bool free);
    std::vector<DraftAxis> axes() const;
    void showCheck(const CheckedDraft& checked);

Q_SIGNALS:
    void edited();

private:
    struct Line {
        QLineEdit* name;
        QLineEdit* values;
        QLabel* count;
    };
    void addLine(const DraftAxis& axis);

    QWidget* after_;
    QGridLayout* grid_;
    std::vector<Line> lines_;
    bool free_ = false;
};

} // namespace plateau::ui
