#include "ui/panels/headline.h"

#include "core/analysis/data/cell_names.h"
#include "core/model/known_facts.h"
#include "core/report/wording.h"
#include "core/store/edit.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QTabBar>

namespace plateau::ui {
namespace {

QString tabTitle(FigureKind kind) {
    switch (kind) {
    case FigureKind::overview: return "Map";
    case FigureKind::slices: return "Every axis";
    case FigureKind::parallel: return "Parallel";
    case FigureKind::importance: return "Importance";
    default: return qs(figureKindTitle(kind));
    }
}

} // namespace

Headline::Headline(SweepModel& model, QWidget* parent)
    : QWidget(parent), model_(model), headline_(new ElidedLabel(QPalette::WindowText, 2)),
      subline_(new ElidedLabel(QPalette::PlaceholderText, 2)), note_(new ElidedLabel(QPalette::WindowText)),
      ship_(pushButton("Export as code…", "ship")), kinds_(tabBar("kinds")), groupRow_(new QWidget),
      group_(comboBox("group", 8)), groupCount_(plainLabel({}, QPalette::PlaceholderText)) {
    headline_->setObjectName("headline");
    headline_->setFont(scaledFont(1.55, true));
    subline_->setObjectName("subline");
    subline_->setFont(scaledFont(1.08));

    QLabel* name = plainLabel("&Group", QPalette::PlaceholderText);
    name->setBuddy(group_);
    group_->setToolTip("Rows of different kernels, shapes, devices or builds never share a plot");
    auto* row = new QHBoxLayout(groupRow_);
    row->setContentsMargins(0, 0, 0, 2);
    row->addWidget(name);
    row->addWidget(group_, 100);
    row->addWidget(groupCount_, 1);
    note_->setObjectName("note");
    kinds_->setAccessibleName("Figure");
    choosers_ = new QBoxLayout(QBoxLayout::LeftToRight);
    kinds_->setElideMode(Qt::ElideRight);
    choosers_->addWidget(kinds_, 0, Qt::AlignLeft);
    choosers_->addWidget(groupRow_, 1);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(em() / 4);
    column->addLayout(choosers_);
    auto* top = new QHBoxLayout;
    top->addWidget(headline_, 1);
    top->addWidget(ship_);
    column->addLayout(top);
    column->addWidget(subline_);
    column->addWidget(note_);

    connect(group_, &QComboBox::activated, this, [this] { model_.setGroup(group_->currentData().toUInt()); });
    connect(kinds_, &QTabBar::currentChanged, this,
            [this](int tab) { model_.setKind(static_cast<FigureKind>(kinds_->tabData(tab).toInt())); });
    connect(&model, &SweepModel::sceneChanged, this, &Headline::follow);
}

void Headline::offerToShip(QAction* exporting) {
    connect(ship_, &QPushButton::clicked, exporting, &QAction::trigger);
}

void Headline::follow() {
    const Scene* scene = model_.scene().get();
    const auto& table = model_.table();
    if (!table)
        return;
    followKinds(scene);
    followGroups(scene);
    ship_->setVisible(scene != nullptr && model_.kind() == FigureKind::ship);
    const QString note = qs(table->sweep().aboutText(noteKey));
    // The other figures begin with a sentence of their own.
    subline_->setVisible(drawsTheMap(model_.kind()));
    note_->setText("Note: " + note);
    note_->setVisible(!note.isEmpty());
    if (scene == nullptr) {
        const bool running = table->sweep().state == SweepState::running;
        headline_->setText(running                   ? "Nothing is measured yet"
                           : table->groups().empty() ? "This sweep has no rows"
                                                     : "This sweep cannot be drawn");
        subline_->setText(running ? "Cells appear as soon as the first of them has been built and timed."
                          : table->groups().empty() ? ""
                                                    : "Choose another axis above, or pin one under Others.");
        return;
    }
    QString text = qs(headline(scene->grid(), scene->reading()));
    if (scene->grid().sweep().state == SweepState::running && scene->reading().best != nullptr)
        text = "So far: " + text.left(1).toLower() + text.mid(1);
    if (spansGroups(model_.kind()))
        text = model_.kind() == FigureKind::shapes
                   ? "Which " + qs(wholeNoun(scene->grid())) + "s serve every shape"
                   : "Speed against the size of the problem";
    if (model_.kind() == FigureKind::ship)
        text = "The fewest configurations that serve every shape";
    headline_->setText(text);
    headline_->setFont(scaledFont(text.size() > 62 ? 1.3 : 1.55, true));
    subline_->setText(qs(subline(scene->grid(), scene->reading())));
}

void Headline::followKinds(const Scene* scene) {
    // The View menu has them all. Those for many axes get a tab only where there are many.
    const bool many = scene != nullptr && !scene->terrain().fitsOneMap();
    const auto isPart = [many](FigureKind kind) {
        return kind == FigureKind::heatmap || (kind == FigureKind::slices && !many);
    };
    const auto isForMany = [](FigureKind kind) {
        return kind == FigureKind::parallel || kind == FigureKind::importance;
    };
    auto kinds = scene != nullptr ? supportedKinds(*scene) : std::vector<FigureKind>();
    std::erase_if(kinds, [&](FigureKind kind) {
        return isPart(kind) || (kind != model_.kind() &&
                                ((isForMany(kind) && !many) || kind == FigureKind::counters ||
                                 (kind == FigureKind::progress && !scene->grid().sweep().isSearched())));
    });
    std::stable_partition(kinds.begin(), kinds.end(),
                          [&](FigureKind kind) { return kind <= FigureKind::slices || isForMany(kind); });
    const QSignalBlocker quiet(kinds_);
    const int count = static_cast<int>(kinds.size());
    while (kinds_->count() > count)
        kinds_->removeTab(kinds_->count() - 1);
    for (int tab = 0; tab < count; ++tab) {
        const QString title = tabTitle(kinds[tab]);
        if (tab == kinds_->count())
            kinds_->addTab(title);
        else if (kinds_->tabText(tab) != title)
            kinds_->setTabText(tab, title);
        kinds_->setTabData(tab, static_cast<int>(kinds[tab]));
        if (kinds[tab] == (isPart(model_.kind()) ? FigureKind::overview : model_.kind()))
            kinds_->setCurrentIndex(tab);
    }
    kinds_->setVisible(count > 1);
    // Beside many tabs there is no room to read a group's name.
    choosers_->setDirection(count > 5 ? QBoxLayout::BottomToTop : QBoxLayout::LeftToRight);
    choosers_->setSpacing(count > 5 ? 0 : 2 * em());
}

void Headline::followGroups(const Scene* scene) {
    const auto& table = model_.table();
    if (listed_.lock() != table) {
        listed_ = table;
        QList<std::pair<QString, QString>> entries;
        int widest = 0;
        for (const auto group : viewedGroups(*table, {})) {
            entries.emplace_back(qs(oneLine(groupTitle(*table, group))), QString::number(group));
            if (entries.size() <= 50)
                widest = std::max(widest, fontMetrics().horizontalAdvance(entries.back().first));
        }
        setEntries(*group_, entries, {});
        group_->setMaximumWidth(std::clamp(widest + 4 * em(), 10 * em(), 48 * em()));
        groupCount_->setText("one of " + qs(formatCount(static_cast<std::size_t>(entries.size()))));
    }
    group_->setCurrentIndex(scene == nullptr ? -1
                                             : group_->findData(QString::number(scene->grid().groupIndex())));
    groupRow_->setVisible(group_->count() > 1);
}

} // namespace plateau::ui
