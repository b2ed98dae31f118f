#pragma once

#include "ui/models/insights.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace plateau::ui {

class FactTable;
class SamplesView;

/// The plateau's edges, and everything known about the selected cell.
class Details : public QWidget {
public:
    Details(SweepModel& model, const Insights& insights, QWidget* parent = nullptr);

    /// It gets the edge's position among `tellingEdges`.
    void onEdgeChosen(std::function<void(std::size_t)> chosen);
    /// Puts the selected row on the clipboard as -D flags, and returns them.
    QString copyFlags();

private:
    QString flags() const;
    void showEdges();
    void showCell();

    SweepModel& model_;
    const Insights& insights_;
    QLabel* edgesHeading_;
    FactTable* edges_;
    QLabel* cellHeading_;
    /// The measurement goes above its samples, and the other facts below.
    FactTable* figures_;
    QLabel* samplesHeading_;
    SamplesView* samples_;
    FactTable* facts_;
    QPlainTextEdit* log_;
    QPushButton* copy_;
};

} // namespace plateau::ui
