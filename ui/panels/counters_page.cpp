#include "ui/panels/counters_page.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/counter_wording.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/compare/pair_table.h"
#include "ui/panels/fact_table.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QPushButton>

namespace plateau::ui {
namespace {

std::vector<Difference> rowsOf(const Terrain& terrain, const ProfiledPair& pair) {
    const Scale scale = scaleOf(terrain);
    const Summary first = terrain.summary(*pair.first);
    const Summary second = terrain.summary(*pair.second);
    const auto spread = [&](const Summary& one) {
        return one.spread ? scale.bareSpread(*one.spread) : "unknown";
    };
    std::vector<Difference> rows;
    for (const auto axis : terrain.varyingAxes())
        if (const Both<std::string> values{terrain.value(*pair.first, axis).text(),
                                           terrain.value(*pair.second, axis).text()};
            values[0] != values[1])
            rows.push_back({terrain.axis(axis).name, values});
    rows.push_back({"median, " + scale.unit(), {scale.bare(first.median), scale.bare(second.median)}});
    rows.push_back({"spread", {spread(first), spread(second)}});
    for (const CounterChange& one :
         counterChanges(profileOf(terrain, *pair.first), profileOf(terrain, *pair.second)))
        rows.push_back({std::string(knownAs(one.name).label),
                        {formatCounter(one.name, one.before), formatCounter(one.name, one.after)}});
    return rows;
}

} // namespace

CountersPage::CountersPage(Workspace& workspace, QWidget* parent)
    : QScrollArea(parent), workspace_(workspace), heading_(paragraph()), sentence_(paragraph()),
      profile_(pushButton("Profile this cell", "profileCell")), pair_(new PairTable("counterPair")),
      alone_(new FactTable("counters")), ncu_(pushButton("Copy the ncu command", "copyNcu")) {
    setAccessibleName("Counters");
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    heading_->setFont(scaledFont(1, true));
    sentence_->setObjectName("why");
    ncu_->setToolTip("Nsight Compute then profiles this cell in full");
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(em(), em(), em(), em());
    column->setSpacing(em() / 2);
    for (QWidget* part : std::initializer_list<QWidget*>{heading_, sentence_, profile_, pair_, alone_, ncu_})
        column->addWidget(part);
    column->addStretch(1);
    setWidget(page);

    connect(profile_, &QPushButton::clicked, this, [this] { workspace_.profileSelection(); });
    connect(ncu_, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(workspace_.ncuOfSelection());
        Q_EMIT workspace_.done("Copied the ncu command");
    });
    connect(&workspace.model(), &SweepModel::selectionChanged, this, &CountersPage::follow);
    connect(&workspace.runner(), &Runner::changed, this, &CountersPage::follow);
}

void CountersPage::showEvent(QShowEvent* /*event*/) {
    follow();
}

QString CountersPage::absence() const {
    const SweepModel& model = workspace_.model();
    if (!model.scene())
        return "There is nothing to explain yet.";
    if (stateOf(model.selectedRow()) != CellState::measured)
        return "Only a cell that was timed can be profiled.";
    if (workspace_.canProfile())
        return "It was not profiled.";
    return workspace_.runner().running() ? "Cells are profiled once the timing is over."
                                         : "Counters are read of kernels that Plateau launches itself.";
}

void CountersPage::follow() {
    if (!isVisible())
        return;
    const SweepModel& model = workspace_.model();
    const Scene* scene = model.scene().get();
    const Configuration* cell = scene != nullptr ? model.selectedRow() : nullptr;
    const bool profiled = cell != nullptr && isProfiled(scene->terrain(), *cell);
    auto pair = profiled ? profiledPair(scene->reading(), cell) : std::nullopt;
    if (pair && pair->second != cell)
        pair.reset();
    heading_->setText(cell == nullptr ? ""
                      : pair && pair->edge != nullptr
                          ? "Across " + qs(oneLine(edgeName(scene->terrain(), *pair->edge)))
                          : qs(oneLine(cellName(scene->grid(), model.selected().value_or(0)))));
    heading_->setVisible(cell != nullptr);
    std::string words = pair ? pairSentence(scene->analysis(), *pair) : "";
    std::vector<FactTable::Line> lines;
    if (profiled && !pair) {
        if (const auto roofline = rooflineOf(scene->reading());
            roofline && roofline->focus.configuration == cell)
            words = join(rooflineSentences(scene->analysis(), *roofline), " ");
        for (const Measurement& one : scene->grid().table().row(*cell).facts().measurements)
            if (isCounter(one.metric.name))
                lines.push_back(
                    {qs(knownAs(one.metric.name).label), qs(formatCounter(one.metric.name, one.value))});
    }
    sentence_->setText(profiled ? unbroken(qs(oneLine(words, 1500))) : absence());
    sentence_->setVisible(!sentence_->text().isEmpty());
    pair_->setHeadings(pair && pair->edge != nullptr ? Both<QString>{"inside", "beyond"}
                                                     : Both<QString>{"pick", "this"});
    pair_->setRows(pair ? rowsOf(scene->terrain(), *pair) : std::vector<Difference>());
    alone_->setVisible(!lines.empty());
    alone_->setLines(std::move(lines));
    profile_->setVisible(!profiled && workspace_.canProfile());
    ncu_->setVisible(!workspace_.ncuOfSelection().isEmpty());
}

} // namespace plateau::ui
