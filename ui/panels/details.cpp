#include "ui/panels/details.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/cell_facts.h"

#include "core/analysis/plateau/edges.h"
#include "core/report/triton_config.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/panels/fact_table.h"
#include "ui/plots/slices/samples_view.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>

namespace plateau::ui {
namespace {

const char* copyLabel(const SweepModel& model) {
    return model.scene() && model.scene()->grid().sweep().isProgram() ? "Copy as triton.Config"
                                                                      : "Copy as -D flags";
}

/// Where there are more, the steepest are listed, and the findings have them all.
constexpr std::size_t mostEdgesListed = 6;

} // namespace

Details::Details(SweepModel& model, const Insights& insights, QWidget* parent)
    : QWidget(parent), model_(model), insights_(insights), edgesHeading_(sectionHeading("Edges")),
      edges_(new FactTable("edges")), cellHeading_(new ElidedLabel(QPalette::WindowText, 3)),
      figures_(new FactTable("figures")), samplesHeading_(new ElidedLabel(QPalette::PlaceholderText)),
      samples_(new SamplesView), facts_(new FactTable("facts")), log_(new QPlainTextEdit),
      copy_(pushButton(copyLabel(model), "copyFlags")) {
    cellHeading_->setObjectName("cellName");
    cellHeading_->setFont(edgesHeading_->font());
    samples_->setObjectName("samples");
    samplesHeading_->setFont(scaledFont(0.9));
    log_->setObjectName("log");
    log_->setAccessibleName("What the compiler or the command printed");
    log_->setReadOnly(true);
    log_->setTabChangesFocus(true);
    log_->setFont(fixedFont(0.875));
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

void Details::onEdgeChosen(std::function<void(std::size_t)> chosen) {
    edges_->onEdgeChosen(std::move(chosen));
}

QString Details::flags() const {
    if (!model_.selection())
        return {};
    const Terrain& terrain = model_.scene()->terrain();
    const Configuration* own = terrain.sweep().isProgram() ? terrain.find(*model_.selection()) : nullptr;
    return qs(own != nullptr ? tritonConfig(terrain, *own, settingsOf(terrain, *own))
                             : defineFlags(terrain.sweep(), *model_.selection()));
}

QString Details::copyFlags() {
    QApplication::clipboard()->setText(flags());
    copy_->setText("Copied");
    QTimer::singleShot(1200, copy_, [this] { copy_->setText(copyLabel(model_)); });
    return flags();
}

void Details::showEdges() {
    std::vector<FactTable::Line> lines;
    if (const Scene* scene = model_.scene().get()) {
        const Terrain& terrain = scene->terrain();
        const auto edges = tellingEdges(scene->reading());
        for (const Edge* edge : std::span(edges).first(std::min(edges.size(), mostEdgesListed))) {
            const auto note = insights_.noteOn(terrain, *edge);
            lines.push_back(
                {qs(oneLine(edgeName(terrain, *edge))), qs(edgeDetail(*edge)),
                 std::pair(edge->kind, edge->side),
                 // Among many, it would only be repeated.
                 terrain.fitsOneMap() || !note.causes.startsWith("cause unknown") ? note.causes : "",
                 note.sentence});
        }
        edgesHeading_->setText(
            terrain.sweep().state == SweepState::running ? "Edges so far"
            : edges.size() > lines.size()
                ? QString("The steepest %1 of %2 edges").arg(lines.size()).arg(edges.size())
            : scene->reading().plateaus.empty() ? "Around the fastest"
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
    if (copy_->text() != "Copied")
        copy_->setText(copyLabel(model_));
    copy_->setVisible(model_.selected() && !model_.scene()->grid().axes().empty());
    if (const auto cell = model_.selected()) {
        const Grid& grid = model_.scene()->grid();
        name = (cellNoun(grid) == "tile" ? "Tile " : "") + qs(cellName(grid, *cell));
        copy_->setToolTip(plainTip(flags().replace(' ', '\n')));
        const Configuration* row = model_.selectedRow();
        const Reading& reading = model_.scene()->reading();
        std::vector<LabelledText> all;
        if (row != nullptr)
            all = configurationFacts(reading, *row);
        else
            all.push_back({"standing", standingOf(reading, *model_.selection())});
        // Many of them would push the measurement out of sight.
        const auto hidden = hiddenSettings(grid, *model_.selection());
        if (hidden.size() > 2)
            for (const Pin& setting : hidden)
                facts.push_back({qs(oneLine(setting.name)), qs(oneLine(setting.value.text(), 600))});
        else if (!hidden.empty())
            all.insert(all.begin() + 1, {"with", formatPins(hidden)});
        std::size_t ofRow = 0;
        if (row != nullptr) {
            const Facts& known = grid.table().row(*row).facts();
            ofRow = rowFacts(known).size();
            log = qs(known.log).trimmed();
            if (row->status == Status::ok)
                samples = grid.terrain().samples(*row);
            if (!grid.isPlane() && grid.cellShowing(row) && grid[*cell].collapsed > 1)
                all.insert(all.end() - static_cast<std::ptrdiff_t>(ofRow),
                           {std::string(collapseName(grid.collapse())) + " of",
                            formatCount(grid[*cell].collapsed, "configuration")});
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
