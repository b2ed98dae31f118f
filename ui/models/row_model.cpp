#include "ui/models/row_model.h"

#include "core/analysis/data/cell_names.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"

#include <algorithm>

namespace plateau::ui {

RowModel::RowModel(SweepModel& model, QObject* parent) : QAbstractTableModel(parent), model_(model) {
    connect(&model, &SweepModel::sceneChanged, this, &RowModel::follow);
    connect(&model, &SweepModel::opened, this, [this] {
        jobs_.cancel();
        take(nullptr, nullptr);
    });
}

void RowModel::setWatched(bool watched) {
    if (std::exchange(watched_, watched) != watched)
        relist();
}

void RowModel::setFilter(const QString& filter) {
    query_.filter = filter.toStdString();
    relist();
}

void RowModel::sort(int column, Qt::SortOrder order) {
    query_.sortBy = column >= 0 && column < columnCount() ? listing_->columns[column].name : "";
    query_.descending = order == Qt::DescendingOrder;
    relist();
}

bool RowModel::listsRowsOnShow() const {
    return scene_ && model_.scene() && &scene_->terrain() == &model_.scene()->terrain() &&
           scene_->brush() == model_.scene()->brush() &&
           scene_->grid().hiddenAxes() == model_.scene()->grid().hiddenAxes();
}

void RowModel::follow() {
    // Scenes of a live sweep can come faster than they are listed, so a listing under way is let finish.
    if (jobs_.busy() || scene_ == model_.scene())
        return;
    if (!listsRowsOnShow() || (listing_->followsReading && scene_->view() != model_.scene()->view())) {
        relist();
        return;
    }
    scene_ = model_.scene();
    if (rowCount() > 0)
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

void RowModel::relist() {
    if (!watched_ || !model_.scene()) {
        jobs_.cancel();
        take(nullptr, nullptr);
        return;
    }
    jobs_.start([scene = model_.scene(),
                 query = query_] { return std::make_shared<const RowListing>(*scene, query); },
                [this, scene = model_.scene()](std::shared_ptr<const RowListing> listing) {
                    take(scene, std::move(listing));
                    follow();
                },
                [this](const QString& /*message*/) { take(nullptr, nullptr); });
}

void RowModel::take(std::shared_ptr<const Scene> scene, std::shared_ptr<const RowListing> listing) {
    if (!listing && !listing_)
        return;
    // A reset would lose the scroll position and the columns' widths at every tick of a live sweep.
    const bool sameColumns =
        listing && listing_ &&
        std::ranges::equal(listing->columns, listing_->columns, {}, &RowColumn::name, &RowColumn::name);
    const int before = rowCount();
    const int after = listing ? static_cast<int>(listing->order.size()) : 0;
    if (!sameColumns)
        beginResetModel();
    else if (after > before)
        beginInsertRows({}, before, after - 1);
    else if (after < before)
        beginRemoveRows({}, after, before - 1);
    scene_ = std::move(scene);
    listing_ = std::move(listing);
    if (!sameColumns)
        endResetModel();
    else if (after > before)
        endInsertRows();
    else if (after < before)
        endRemoveRows();
    if (sameColumns)
        Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    if (sameColumns && after > 0)
        Q_EMIT dataChanged(index(0, 0), index(after - 1, columnCount() - 1));
    Q_EMIT relisted();
}

const Configuration& RowModel::rowAt(int line) const {
    return scene_->terrain().source().configurations[listing_->order.at(line)];
}

int RowModel::selectedLine() const {
    const Configuration* row = model_.selectedRow();
    if (row == nullptr || !scene_ || &scene_->terrain().source() != &model_.scene()->terrain().source())
        return -1;
    const std::uint32_t line = listing_->lines[row - scene_->terrain().source().configurations.data()];
    return line == noValue ? -1 : static_cast<int>(line);
}

void RowModel::selectLine(int line) {
    // The listing can be of an older table.
    if (const auto at = model_.scene() ? withSettings(model_.scene()->grid().sweep(), {}, settingsAt(line))
                                       : std::nullopt;
        at && model_.scene()->terrain().find(*at) != nullptr)
        model_.select(*at);
}

std::vector<Pin> RowModel::settingsAt(int line) const {
    return settingsOf(scene_->terrain(), rowAt(line));
}

int RowModel::sortedColumn() const {
    for (int column = 0; column < columnCount(); ++column)
        if (listing_->columns[column].name == query_.sortBy)
            return column;
    return -1;
}

int RowModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !listing_ ? 0 : static_cast<int>(listing_->order.size());
}

int RowModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !listing_ ? 0 : static_cast<int>(listing_->columns.size());
}

QVariant RowModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const RowColumn& column = listing_->columns[index.column()];
    const Configuration& row = rowAt(index.row());
    switch (role) {
    case Qt::DisplayRole: return qs(oneLine(column.text(*scene_, row), 300));
    case Qt::ToolTipRole:
        return column.number ? QVariant() : plainTip(qs(oneLine(column.text(*scene_, row), 2000)));
    case Qt::TextAlignmentRole: return headerData(index.column(), Qt::Horizontal, role);
    case Qt::ForegroundRole: return row.status == Status::ok ? QVariant() : Theme::current().muted;
    default: return {};
    }
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const RowColumn& column = listing_->columns[section];
    if (role == Qt::TextAlignmentRole)
        return ((column.number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
    if (role == Qt::DisplayRole)
        return qs(oneLine(column.unit.empty() ? column.name : column.name + " (" + column.unit + ")", 60));
    return {};
}

} // namespace plateau::ui
