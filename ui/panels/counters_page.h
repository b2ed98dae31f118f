#pragma once

#include "ui/models/workspace.h"

#include <QScrollArea>

class QLabel;
class QPushButton;

namespace plateau::ui {

class FactTable;
class PairTable;

/// The selected cell's counters: beside those across its edge, or the pick's, with the largest change first.
class CountersPage : public QScrollArea {
public:
    explicit CountersPage(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    /// Why it has no counters to show.
    QString absence() const;

    Workspace& workspace_;
    QLabel* heading_;
    QLabel* sentence_;
    QPushButton* profile_;
    PairTable* pair_;
    /// For a cell that has nothing to be held against.
    FactTable* alone_;
    QPushButton* ncu_;
};

} // namespace plateau::ui
