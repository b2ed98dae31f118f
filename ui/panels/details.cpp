#include "ui/panels/details.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/cell_facts.h"

#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/models/row_columns.h"
#include "ui/panels/fact_table.h"
#include "ui/plots/slices/samples_view.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>

namespace plateau::ui {
namespace {

const char* const copyLabel = "Copy as -D flags";

/// A line for each axis that varies or is pinned, but is not on the map.
std::vector<FactTable::Line> hiddenAxisLines(const Grid& grid, const Configuration& row) {
    std::vector<FactTable::Line> lines;
    for (const Pin& setting : cellSettings(grid, row)) {
        const std::size_t axis = *findAxis(grid.sweep().axes, setting.name);
        if ((std::ranges::count(grid.varyingAxes(), axis) > 0 ||
             std::ranges::count(grid.pins(), setting.name, &Pin::name) > 0) &&
            std::ranges::count(grid.axes(), axis, &GridAxis::source) == 0)
            lines.push_back({qs(oneLine(setting.name)), qs(oneLine(setting.value.text(), 600))});
    }
    return lines;
}

} // namespace

Details::Details(SweepModel& model, const Insights& insights, QWidget* parent)
    : QWidget(parent), model_(model), insights_(insights), edgesHeading_(sectionHeading("Edges")),
      edges_(new FactTable("edges")), cellHeading_(new ElidedLabel(QPalette::WindowText, 3)),
      figures_(new FactTable("figures")), samplesHeading_(new ElidedLabel(QPalette::PlaceholderText)),
      samples_(new SamplesView), facts_(new FactTable("facts")), log_(new QPlainTextEdit),
      copy_(pushButton(copyLabel, "copyFlags")) {
    cellHeading_->setObjectName("cellName");
    cellHeading_->setFont(edgesHeading_->font());
    samples_->setObjectName("samples");
    samplesHeading_->setFont(scaledFont(0.9));
    log_->setObjectName("log");
    log_->setAccessibleName("What the compiler or the command printed");
    log_->setReadOnly(true);
    log_->setTabChangesFocus(true);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPixelSize(em() * 7 / 8);
    log_->setFont(fixed);
    log_->setFixedHeight(13 * em());

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(em(), em(), em(), 0);
    column->setSpacing(em() / 2);
    edges_->setContentsMargins(0, 0, 0, em());
    for (QWidget* part : std::initializer_list<QWidget*>{edgesHeading_, edges_, cellHeading_, figures_,
                                                         samplesHeading_, samples_, facts_, log_})
        column->addWidget(part);
    column->addStretch(1);
    auto* scroll = new QScrollArea;
    scroll->setWidget(page);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* buttons = new QVBoxLayout;
    buttons->setContentsMargins(em(), 0, em(), em() * 2 / 3);
    buttons->addWidget(copy_);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->addWidget(scroll, 1);
    outer->addLayout(buttons);

    connect(copy_, &QPushButton::clicked, this, &Details::copyFlags);
    connect(&model, &SweepModel::sceneChanged, this, &Details::showEdges);
    connect(&insights, &Insights::changed, this, &Details::showEdges);
    connect(&model, &SweepModel::selectionChanged, this, &Details::showCell);
    showEdges();
    showCell();
}

QString Details::flags() const {
    if (!model_.selected())
        return {};
    const Grid& grid = model_.scene()->grid();
    const Configuration* row = model_.selectedRow();
    return qs(row != nullptr ? defineFlags(grid, *row) : defineFlags(grid, *model_.selected()));
}

QString Details::copyFlags() {
    QApplication::clipboard()->setText(flags());
    copy_->setText("Copied");
    QTimer::singleShot(1200, copy_, [this] { copy_->setText(copyLabel); });
    return flags();
}

void Details::showEdges() {
    std::vector<FactTable::Line> lines;
    if (const Scene* scene = model_.scene().get()) {
        const Grid& grid = scene->grid();
        for (const Edge& edge : scene->reading().edges)
            if (grid.axes()[edge.axis].values.size() > 1)
                lines.push_back({qs(edgeName(grid, edge)), qs(edgeDetail(grid, edge)),
                                 std::pair(edge.kind, edge.side), insights_.noteOn(grid, edge).causes,
                                 insights_.noteOn(grid, edge).sentence});
        edgesHeading_->setText(grid.sweep().state == SweepState::running ? "Edges so far"
                               : scene->reading().plateaus.empty()       ? "Around the fastest"
                                                                         : "Edges");
    }
    edgesHeading_->setVisible(!lines.empty());
    edges_->setVisible(!lines.empty());
    edges_->setLines(std::move(lines));
}

void Details::showCell() {
    std::vector<FactTable::Line> figures;
    std::vector<FactTable::Line> facts;
    std::vector<double> samples;
    QString name;
    QString log;
    copy_->setVisible(model_.selected() && !model_.scene()->grid().axes().empty());
    if (const auto cell = model_.selected()) {
        const Grid& grid = model_.scene()->grid();
        name = qs(cellName(grid, *cell));
        if (grid.axes().size() > 1)
            name.prepend(cellNoun(grid) == "tile" ? "Tile " : "Cell ");
        copy_->setToolTip(plainTip(flags().replace(' ', '\n')));
        const Configuration* row = model_.selectedRow();
        const Reading& reading = model_.scene()->reading();
        const bool hidden = row != grid[*cell].configuration;
        auto all = hidden ? configurationFacts(grid, reading, *row) : cellFacts(grid, reading, *cell);
        if (hidden)
            all.insert(all.begin(),
                       {"standing", std::string(row->status == Status::ok ? hiddenRowStanding
                                                                          : statusName(row->status))});
        std::size_t ofRow = 0;
        if (row != nullptr) {
            const Facts& known = grid.table().row(*row).facts();
            ofRow = rowFacts(known).size();
            log = qs(known.log).trimmed();
            // Many of them would push the measurement out of sight.
            if (auto settings = hiddenAxisLines(grid, *row); settings.size() > 2) {
                facts = std::move(settings);
                if (const auto with = std::ranges::find(all, "with", &LabelledText::label); with != all.end())
                    all.erase(with);
            }
            if (row->status == Status::ok)
                samples = grid.samples(*row);
        }
        for (std::size_t i = 0; i < all.size(); ++i)
            (i + ofRow < all.size() ? figures : facts)
                .push_back({qs(all[i].label), qs(oneLine(all[i].text, 600))});
        const Scale scale = scaleOf(grid);
        samplesHeading_->setText("Samples in order" +
                                 (scale.unit().empty() ? "" : ", in " + qs(scale.unit())));
        samples_->present(samples, scale);
    }
    cellHeading_->setText(name);
    figures_->setLines(std::move(figures));
    facts_->setLines(std::move(facts));
    samplesHeading_->setVisible(samples.size() > 1);
    samples_->setVisible(samples.size() > 1);
    log_->setVisible(!log.isEmpty());
    // Setting the same text again would lose the reader's place at every tick of a live sweep.
    if (log_->toPlainText() != log)
        log_->setPlainText(log);
}

} // namespace plateau::ui
