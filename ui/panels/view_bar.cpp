#include "ui/panels/view_bar.h"

#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/panels/others_menu.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QSlider>

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

/// The slider moves in half per cents, up to where a cliff begins.
constexpr double stepsPerUnit = 200;

/// As wide as its text where there is room, and no wider.
void fitToText(QComboBox& box) {
    const int width = box.fontMetrics().horizontalAdvance(box.currentText()) + 3 * em();
    box.setMinimumWidth(std::min(width, 6 * em()));
    box.setMaximumWidth(std::clamp(width, 5 * em(), 16 * em()));
}

} // namespace

ViewBar::ViewBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent), model_(workspace.model()), insights_(workspace.insights()),
      row_(new QHBoxLayout(this)), axes_{comboBox("xAxis", 3), comboBox("yAxis", 3),
                                         comboBox("panelAxis", 3)},
      others_(pushButton("", "others")), colour_(comboBox("colour", 7)), metric_(comboBox("metric", 5)),
      tolerance_(new QSlider(Qt::Horizontal)), toleranceText_(plainLabel()) {
    row_->setContentsMargins(0, 0, 0, 0);
    row_->setSpacing(em() / 2);
    add("&X", axes_[0], "The axis that runs across each heatmap");
    add("&Y", axes_[1], "The axis that runs up each heatmap");
    add("&Panels", axes_[2], "The axis that has a heatmap for each of its values");
    add("&Others", others_,
        "Which row stands for a cell where further axes vary, or a value to hold them at");
    add("&Colour", colour_, "What the colour of a cell shows");
    add("&Metric", metric_, "The unit of the slices and figures");
    add("&Tolerance", tolerance_, "How much slower than the fastest a cell on the plateau may be");
    row_->addWidget(toleranceText_);
    row_->addStretch(1);

    for (std::size_t i = 0; i < axes_.size(); ++i)
        connect(axes_.at(i), &QComboBox::activated, this, [this, i] {
            model_.placeAxis(static_cast<AxisPlace>(i), axes_.at(i)->currentData().toString().toStdString());
        });
    auto* menu = new QMenu(others_);
    others_->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        if (model_.table())
            fillOthersMenu(*menu, model_, hiddenAxes());
    });
    connect(colour_, &QComboBox::activated, this,
            [this] { model_.setColour(colour_->currentData().toString().toStdString()); });
    connect(metric_, &QComboBox::activated, this,
            [this] { model_.setMetric(metric_->currentData().toString().toStdString()); });

    tolerance_->setObjectName("tolerance");
    tolerance_->setRange(1, static_cast<int>(cliffLoss * stepsPerUnit));
    tolerance_->setMinimumWidth(5 * em());
    tolerance_->setMaximumWidth(11 * em());
    row_->setStretchFactor(tolerance_, 100);
    for (QComboBox* box : {axes_[0], axes_[1], axes_[2], colour_, metric_})
        row_->setStretchFactor(box, 1000);
    toleranceText_->setFixedWidth(fontMetrics().horizontalAdvance("88.8 %") + 2);
    connect(tolerance_, &QSlider::valueChanged, this, [this](int steps) {
        toleranceText_->setText(qs(formatPercent(steps / stepsPerUnit)));
        model_.setTolerance(steps / stepsPerUnit);
    });
    connect(&model_, &SweepModel::sceneChanged, this, &ViewBar::follow);
    connect(&insights_, &Insights::changed, this, &ViewBar::follow);
    follow();
}

void ViewBar::add(const QString& label, QWidget* control, const QString& tip) {
    QLabel* name = plainLabel(label, QPalette::PlaceholderText);
    name->setBuddy(control);
    name->setContentsMargins(row_->count() == 0 ? 0 : em() / 2, 0, 0, 0);
    control->setToolTip(tip);
    row_->addWidget(name);
    row_->addWidget(control);
}

void ViewBar::setOffered(QWidget* control, bool offered) {
    control->setVisible(offered);
    row_->itemAt(row_->indexOf(control) - 1)->widget()->setVisible(offered);
}

void ViewBar::follow() {
    const Choices& choices = model_.choices();
    const QSignalBlocker quiet(tolerance_);
    tolerance_->setValue(static_cast<int>(std::lround(choices.view.tolerance * stepsPerUnit)));
    toleranceText_->setText(qs(formatPercent(choices.view.tolerance)));

    // With rows but no scene, other axes are the way out.
    const bool hasRows = model_.table() && !model_.table()->groups().empty();
    setVisible(hasRows);
    if (!hasRows || (model_.scene() && &model_.scene()->grid().table() != model_.table().get()))
        return;
    followAxes();
    // Finding the colourings reads every cell, and the tolerance changes none of this.
    const Scene* scene = model_.scene().get();
    if (scene == nullptr || looksOf_.lock() != scene->analysis().grid)
        listLooks(scene);
    if (scene != nullptr)
        colour_->setCurrentIndex(colour_->findData(qs(scene->scale().name)));
    setOffered(colour_, scene != nullptr &&
                            (model_.kind() == FigureKind::overview || model_.kind() == FigureKind::heatmap));
    fitToText(*colour_);
    // Until one is chosen, the block-size curve has a metric of its own.
    if (scene != nullptr && scene->grid().view().metric.empty()) {
        const bool blocks = model_.kind() == FigureKind::blockSize;
        metric_->setCurrentIndex(blocks ? std::max(0, metric_->findData(qs(perElementMetric))) : 0);
        fitToText(*metric_);
    }
    setOffered(others_, !hiddenAxes().empty());
    others_->setText(choices.view.pins.empty() ? qs(collapseName(choices.view.collapse))
                                               : qs(formatCount(choices.view.pins.size()) + " pinned"));
}

void ViewBar::listLooks(const Scene* scene) {
    QList<std::pair<QString, QString>> colours;
    QList<std::pair<QString, QString>> metrics;
    looksOf_ = scene != nullptr ? scene->analysis().grid : nullptr;
    if (scene != nullptr) {
        for (const auto& name : colourNames(scene->grid()))
            colours.emplace_back(qs(colourTitle(name)), qs(name));
        for (const auto& name : metricNames(scene->grid()))
            metrics.emplace_back(qs(oneLine(metricLabel(name), 60)), qs(name));
        const std::string& wanted = scene->grid().view().metric;
        setEntries(*colour_, colours, qs(scene->scale().name));
        setEntries(*metric_, metrics, wanted.empty() ? metrics.front().second : qs(wanted));
    }
    setOffered(metric_, metrics.size() > 1);
    fitToText(*metric_);
}

void ViewBar::followAxes() {
    const Scene* scene = model_.scene().get();
    const auto& axes = model_.table()->sweep().axes;
    std::vector<std::size_t> offered = hiddenAxes();
    const std::size_t shown = scene != nullptr ? scene->grid().axes().size() : 0;
    for (std::size_t i = 0; i < shown; ++i)
        offered.push_back(scene->grid().axes()[i].source);
    std::ranges::sort(offered, {},
                      [this](auto axis) { return std::pair(-effectOf(axis).value_or(0), axis); });
    const Arrangement now = model_.arrangement();
    const std::array current{now.x, now.y, now.panels};
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        QComboBox& box = *axes_.at(i);
        QList<std::pair<QString, QString>> entries;
        QStringList effects;
        for (const auto axis : offered) {
            const std::string& name = axes[axis].name;
            // An unused place can only take a hidden axis: a shown one would leave a gap behind.
            if (current.at(i).empty() && std::ranges::count(current, name) > 0)
                continue;
            entries.emplace_back(qs(name), qs(name));
            effects << (effectOf(axis) ? "explains " + qs(formatFixed(100 * *effectOf(axis), 0)) + " %" : "");
        }
        if (i > 0)
            entries.emplace_back("none", "");
        // A live sweep must not reorder a list under the mouse.
        if (box.view()->isVisible())
            continue;
        setEntries(box, entries, qs(current.at(i)));
        for (int entry = 0; entry < effects.size(); ++entry)
            box.setItemData(entry, effects[entry], asideRole);
        setOffered(&box, (entries.size() > 1 || scene == nullptr) && i <= shown &&
                             (drawsTheMap(model_.kind()) || model_.kind() == FigureKind::shapes));
        fitToText(box);
    }
}

std::optional<double> ViewBar::effectOf(std::size_t axis) const {
    const auto found = std::ranges::find(insights_.ranking(), axis, &AxisEffect::axis);
    return found == insights_.ranking().end() ? std::nullopt : std::optional(found->share);
}

std::vector<std::size_t> ViewBar::hiddenAxes() const {
    const Scene* scene = model_.scene().get();
    const auto& axes = (scene != nullptr ? scene->grid().sweep() : model_.table()->sweep()).axes;
    std::vector<std::size_t> hidden;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const bool varies =
            scene == nullptr ? axes[axis].values.size() > 1
                             : std::ranges::count(scene->grid().varyingAxes(), axis) > 0 ||
                                   std::ranges::count(scene->grid().pins(), axes[axis].name, &Pin::name) > 0;
        if (varies &&
            (scene == nullptr || std::ranges::count(scene->grid().axes(), axis, &GridAxis::source) == 0))
            hidden.push_back(axis);
    }
    std::ranges::stable_sort(hidden, std::greater(),
                             [this](auto axis) { return effectOf(axis).value_or(1); });
    return hidden;
}

} // namespace plateau::ui
