#include "ui/panels/view_bar.h"

#include "core/support/numbers.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QSlider>

#include <cmath>

namespace plateau::ui {
namespace {

/// The slider moves in half per cents, up to where a cliff begins.
constexpr double stepsPerUnit = 200;

} // namespace

ViewBar::ViewBar(Workspace& workspace, QWidget* parent)
    : ViewChoosers(workspace.model(), "", parent), model_(workspace.model()), insights_(workspace.insights()),
      colour_(comboBox("colour", 7)), tolerance_(new QSlider(Qt::Horizontal)), toleranceText_(plainLabel()) {
    add("&Colour", colour_, "What the colour of a cell shows");
    add("&Tolerance", tolerance_, "How much slower than the fastest a cell on the plateau may be");
    row().addWidget(toleranceText_);
    row().addStretch(1);
    row().setStretchFactor(colour_, 1000);
    row().setStretchFactor(tolerance_, 100);
    connect(colour_, &QComboBox::activated, this,
            [this] { model_.setColour(colour_->currentData().toString().toStdString()); });

    tolerance_->setObjectName("tolerance");
    tolerance_->setRange(1, static_cast<int>(cliffLoss * stepsPerUnit));
    tolerance_->setMinimumWidth(4 * em());
    tolerance_->setMaximumWidth(11 * em());
    toleranceText_->setFixedWidth(fontMetrics().horizontalAdvance("88.8 %") + 2);
    connect(tolerance_, &QSlider::valueChanged, this, [this](int steps) {
        toleranceText_->setText(qs(formatPercent(steps / stepsPerUnit)));
        model_.setTolerance(steps / stepsPerUnit);
    });
    connect(&model_, &SweepModel::sceneChanged, this, &ViewBar::follow);
    connect(&insights_, &Insights::changed, this, &ViewBar::follow);
    follow();
}

void ViewBar::follow() {
    const QSignalBlocker quiet(tolerance_);
    tolerance_->setValue(static_cast<int>(std::lround(model_.view().tolerance * stepsPerUnit)));
    toleranceText_->setText(qs(formatPercent(model_.view().tolerance)));

    // With rows but no scene, other axes are the way out.
    const bool hasRows = model_.table() && !model_.table()->groups().empty();
    const Scene* scene = model_.shownScene();
    setVisible(hasRows);
    if (!hasRows || (scene != nullptr && &scene->grid().table() != model_.table().get()))
        return;
    const FigureKind kind = model_.kind();
    followView(insights_.ranking(), drawsTheMap(kind) || kind == FigureKind::shapes);
    followColours();
    // Until one is chosen, the block-size curve has a metric of its own.
    if (kind == FigureKind::blockSize && scene->grid().view().metric.empty()) {
        metric().setCurrentIndex(std::max(0, metric().findData(qs(perElementMetric))));
        fitToText(metric());
    }
}

void ViewBar::followColours() {
    const Scene* scene = model_.shownScene();
    setOffered(colour_,
               scene != nullptr && drawsTheMap(model_.kind()) && model_.kind() != FigureKind::slices);
    if (scene == nullptr)
        return;
    // Finding the colourings reads every cell, and the tolerance changes none of them.
    if (std::exchange(coloursOf_, scene->analysis().grid).lock() != scene->analysis().grid) {
        QList<std::pair<QString, QString>> colours;
        for (const auto& name : colourNames(scene->grid()))
            colours.emplace_back(qs(colourTitle(name)), qs(name));
        setEntries(*colour_, colours, qs(scene->scale().name));
    }
    colour_->setCurrentIndex(colour_->findData(qs(scene->scale().name)));
    fitToText(*colour_);
}

} // namespace plateau::ui
