#pragma once

#include "ui/models/row_listing.h"
#include "ui/models/sweep_model.h"

#include <QAbstractTableModel>

namespace plateau::ui {

/// The configurations of the scene on show as a table. It sorts and filters in the background, and spells
/// only the lines that are asked for.
class RowModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit RowModel(SweepModel& model, QObject* parent = nullptr);

    /// While nobody looks at it, it is empty and does no work.
    void setWatched(bool watched);
    void setFilter(const QString& filter);
    /// A negative column puts the fastest first.
    void sort(int column, Qt::SortOrder order) override;
    const RowQuery& query() const { return query_; }
    bool busy() const { return jobs_.busy(); }

    /// Null until there is one.
    const RowListing* listing() const { return listing_.get(); }
    /// The line of the sweep model's selected row, or -1.
    int selectedLine() const;
    /// Selects the line's row in the sweep model.
    void selectLine(int line);
    std::vector<Pin> settingsAt(int line) const;
    /// The column that the rows are sorted by, or -1.
    int sortedColumn() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

Q_SIGNALS:
    /// The lines may now hold other rows.
    void relisted();

private:
    void follow();
    void relist();
    void take(std::shared_ptr<const Scene> scene, std::shared_ptr<const RowListing> listing);
    const Configuration& rowAt(int line) const;
    bool listsRowsOnShow() const;

    SweepModel& model_;
    RowQuery query_;
    bool watched_ = false;
    /// The listing is of this scene's terrain, which for a moment can be older than the one on show.
    std::shared_ptr<const Scene> scene_;
    std::shared_ptr<const RowListing> listing_;
    Jobs jobs_;
};

} // namespace plateau::ui
