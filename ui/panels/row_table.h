#pragma once

#include "ui/models/row_model.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QTableView;

namespace plateau::ui {

/// The rows behind the map, with a filter. Its current line and the selected cell follow each other.
class RowTable : public QWidget {
    Q_OBJECT

public:
    explicit RowTable(SweepModel& model, QWidget* parent = nullptr);

    const RowModel& rows() const { return rows_; }
    void focusFilter();
    /// Offered on a right click.
    void addRowActions(const QList<QAction*>& actions);
    /// How many lines are selected.
    std::size_t chosenCount() const;
    /// The selected lines' axis values.
    std::vector<std::vector<Pin>> chosenSettings() const;
    /// The selected lines, tab-separated under a header.
    QString chosenText() const;

Q_SIGNALS:
    void chosenChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void showListing();
    void markSelected(bool reveal);
    void cycleSort(int column);
    void offerSorting(QMenu& menu);
    std::vector<int> chosenLines() const;

    RowModel rows_;
    QLineEdit* filter_;
    QLabel* count_;
    QTableView* table_;
    /// Set while one side's selection is being made to follow the other's.
    bool following_ = false;
    bool fitted_ = false;
    /// Whether the next listing answers the user's sort or filter, and so is shown from its top.
    bool asked_ = false;
};

} // namespace plateau::ui
