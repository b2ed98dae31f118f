#include "ui/panels/sweep_list.h"

#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/plots/canvas/glyphs.h"

#include <QBoxLayout>
#include <QListView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace plateau::ui {
namespace {

class SweepDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {em(), em() * 21 / 4};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const Theme& theme = Theme::current();
        const QRectF card = QRectF(option.rect).adjusted(em() / 2.0, 1, -em() / 2.0, -1);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        if (selected || option.state.testFlag(QStyle::State_MouseOver)) {
            painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? withAlpha(theme.accent, 0.6)
                                                                          : QColor(Qt::transparent));
            painter->setBrush(selected ? withAlpha(theme.accent, 0.15) : withAlpha(theme.ink, 0.05));
            painter->drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        }
        QRectF line(card.left() + em() / 2.0, card.top() + 0.45 * em(), card.width() - em(), 1.5 * em());
        const QFont small = scaledFont(0.9);
        double taken = 0;
        const auto state = static_cast<SweepState>(index.data(Library::stateRole).toInt());
        if (state != SweepState::finished && state != SweepState::imported) {
            const QString word = qs(sweepStateName(state));
            taken = textWidth(word, small) + em() / 2.0;
            drawLabel(*painter, line, Qt::AlignRight, word, small,
                      state == SweepState::running ? theme.good : theme.caution);
        }
        drawLabel(*painter, line.adjusted(0, 0, -taken, 0), Qt::AlignLeft, index.data().toString(),
                  scaledFont(1, true), theme.ink);
        for (const int role : {Library::detailRole, Library::placeRole}) {
            line.translate(0, 1.32 * em());
            drawLabel(*painter, line, Qt::AlignLeft, index.data(role).toString(), small, theme.muted);
        }
        painter->restore();
    }
};

} // namespace

SweepList::SweepList(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), library_(workspace.library()), model_(workspace.model()),
      list_(new QListView),
      hint_(paragraph("Sweeps that you run or open are listed here.", QPalette::PlaceholderText)) {
    list_->setObjectName("sweeps");
    list_->setAccessibleName("Sweeps");
    list_->setModel(&library_);
    list_->setItemDelegate(new SweepDelegate(list_));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setUniformItemSizes(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->viewport()->setAutoFillBackground(false);
    list_->viewport()->setAttribute(Qt::WA_Hover);
    setFocusProxy(list_);

    QLabel* heading = sectionHeading("Sweeps");
    heading->setContentsMargins(em(), 0, em(), 0);
    hint_->setContentsMargins(em(), 0, em(), 0);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, em(), 0, 0);
    column->addWidget(heading);
    column->addWidget(hint_);
    column->addWidget(list_, 1);

    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &SweepList::followSelection);
    connect(&workspace, &Workspace::pairChanged, this, &SweepList::markShown, Qt::QueuedConnection);
    connect(&library_, &Library::listed, this, &SweepList::markShown);
    connect(&model_, &SweepModel::loadingChanged, this, &SweepList::markShown);
}

void SweepList::addSweepAction(QAction* action) {
    list_->addAction(action);
}

void SweepList::followSelection() {
    if (marking_)
        return;
    const QModelIndexList chosen = list_->selectionModel()->selectedIndexes();
    if (chosen.size() == 1) {
        workspace_.show(library_.origin(chosen.front().row()));
        return;
    }
    // A click selects before it moves the current entry, so the new one is told by what is on show.
    const auto isNew = [&](const QModelIndex& index) { return !shownEntries().contains(index); };
    const auto second = std::find_if(chosen.crbegin(), chosen.crend(), isNew);
    if (second == chosen.crend()) {
        QMetaObject::invokeMethod(this, &SweepList::markShown, Qt::QueuedConnection);
        return;
    }
    const QModelIndex shown = shownEntries().value(0);
    const QModelIndex first =
        chosen.contains(shown)
            ? shown
            : *std::ranges::find_if(chosen, [&](const auto& index) { return index != *second; });
    workspace_.compare(library_.origin(first.row()), library_.origin(second->row()));
}

QModelIndexList SweepList::shownEntries() const {
    QModelIndexList entries;
    if (model_.origin())
        entries << library_.find(*model_.origin());
    if (workspace_.pair())
        entries << library_.find(workspace_.pair()->back());
    return entries;
}

void SweepList::markShown() {
    hint_->setVisible(library_.rowCount() == 0);
    if (model_.loading())
        return;
    const QScopedValueRollback guard(marking_, true);
    const QModelIndexList entries = shownEntries();
    QItemSelection selection;
    for (const QModelIndex& entry : entries)
        if (entry.isValid() && !selection.contains(entry))
            selection.select(entry, entry);
    if (!entries.contains(list_->currentIndex()) && (!list_->hasFocus() || !list_->currentIndex().isValid()))
        list_->selectionModel()->setCurrentIndex(entries.value(0), QItemSelectionModel::NoUpdate);
    list_->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

} // namespace plateau::ui
