#include "ui/panels/view_bar.h"

#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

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
/// A menu cannot hold every value of a finely stepped axis; such an axis belongs on the map.
constexpr std::size_t mostPinnable = 64;

void addChoice(QMenu& menu, const QString& text, bool chosen, const std::function<void()>& choose) {
    QAction* action = menu.addAction(withoutMnemonic(text));
    action->setCheckable(true);
    action->setChecked(chosen);
    QObject::connect(action, &QAction::triggered, &menu, choose);
}

} // namespace

ViewBar::ViewBar(SweepModel& model, QWidget* parent)
    : QWidget(parent), model_(model),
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
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillOthers(*menu); });
    for (const auto name : colouringName.names)
        colour_->addItem(qs(name));
    connect(colour_, &QComboBox::activated, this,
            [this](int index) { model_.setColouring(static_cast<Colouring>(index)); });
    connect(metric_, &QComboBox::activated, this,
            [this] { model_.setMetric(metric_->currentData().toString().toStdString()); });

    tolerance_->setObjectName("tolerance");
    tolerance_->setRange(1, static_cast<int>(cliffLoss * stepsPerUnit));
    tolerance_->setMinimumWidth(5 * em());
    tolerance_->setMaximumWidth(11 * em());
    row_->setStretchFactor(tolerance_, 100);
    toleranceText_->setFixedWidth(fontMetrics().horizontalAdvance("88.8 %") + 2);
    connect(tolerance_, &QSlider::valueChanged, this, [this](int steps) {
        toleranceText_->setText(qs(formatPercent(steps / stepsPerUnit)));
        model_.setTolerance(steps / stepsPerUnit);
    });
    connect(&model, &SweepModel::sceneChanged, this, &ViewBar::follow);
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
    colour_->setCurrentIndex(static_cast<int>(choices.colouring));

    const Scene* scene = model_.scene().get();
    setVisible(scene != nullptr);
    if (scene == nullptr)
        return;
    followAxes(*scene);
    setOffered(others_, !hiddenAxes().empty());
    others_->setText(choices.view.pins.empty() ? qs(collapseName(choices.view.collapse))
                                               : qs(formatCount(choices.view.pins.size()) + " pinned"));
    QList<std::pair<QString, QString>> metrics;
    for (const auto& name : metricNames(scene->grid().group()))
        metrics.emplace_back(qs(name), qs(name));
    setEntries(*metric_, metrics, qs(scene->grid().metric().name));
    setOffered(metric_, metrics.size() > 1);
}

void ViewBar::followAxes(const Scene& scene) {
    const Grid& grid = scene.grid();
    std::vector<std::size_t> offered = hiddenAxes();
    for (const GridAxis& axis : grid.axes())
        offered.push_back(axis.source);
    std::ranges::sort(offered);
    const Arrangement now = scene.arrangement();
    const std::array current{now.x, now.y, now.panels};
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        QList<std::pair<QString, QString>> entries;
        for (const auto axis : offered) {
            const std::string& name = grid.sweep().axes[axis].name;
            // An unused place can only take a hidden axis: a shown one would leave a gap behind.
            if (!current.at(i).empty() || std::ranges::count(current, name) == 0)
                entries.emplace_back(qs(name), qs(name));
        }
        if (i > 0)
            entries.emplace_back("none", "");
        setEntries(*axes_.at(i), entries, qs(current.at(i)));
        setOffered(axes_.at(i), entries.size() > 1 && i <= grid.axes().size());
        const int width = fontMetrics().horizontalAdvance(axes_.at(i)->currentText());
        axes_.at(i)->setMinimumWidth(std::min(width + 3 * em(), 8 * em()));
        axes_.at(i)->setMaximumWidth(std::clamp(width + 3 * em(), 5 * em(), 16 * em()));
        row_->setStretchFactor(axes_.at(i), 1000);
    }
}

std::vector<std::size_t> ViewBar::hiddenAxes() const {
    const Grid& grid = model_.scene()->grid();
    std::vector<std::size_t> hidden = grid.varyingAxes();
    for (const Pin& pin : grid.pins())
        hidden.push_back(*findAxis(grid.sweep().axes, pin.name));
    std::erase_if(hidden,
                  [&](auto axis) { return std::ranges::count(grid.axes(), axis, &GridAxis::source) > 0; });
    std::ranges::sort(hidden);
    return hidden;
}

void ViewBar::fillOthers(QMenu& menu) {
    menu.clear();
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    if (!model_.scene())
        return;
    const View& view = model_.choices().view;
    for (const Collapse collapse : {Collapse::best, Collapse::median})
        addChoice(menu, "Show each cell's " + qs(collapseName(collapse)) + " row", view.collapse == collapse,
                  [this, collapse] { model_.setCollapse(collapse); });
    menu.addSeparator();
    for (const auto index : hiddenAxes()) {
        Axis axis = model_.scene()->grid().sweep().axes[index];
        std::sort(axis.values.begin(), axis.values.end());
        const auto pin = std::ranges::find(view.pins, axis.name, &Pin::name);
        const bool pinned = pin != view.pins.end();
        QMenu* values = menu.addMenu(withoutMnemonic(
            qs(oneLine(pinned ? axis.name + " = " + pin->value.text() : "Pin " + axis.name, 60))));
        values->setEnabled(axis.values.size() <= mostPinnable);
        addChoice(*values, "any", !pinned, [this, name = axis.name] { model_.pin(name, std::nullopt); });
        for (const Value& value : std::span(axis.values).first(std::min(axis.values.size(), mostPinnable)))
            addChoice(*values, qs(oneLine(value.text(), 60)), pinned && pin->value == value,
                      [this, name = axis.name, value] { model_.pin(name, value); });
    }
}

void setEntries(QComboBox& box, const QList<std::pair<QString, QString>>& entries, const QString& current) {
    bool same = box.count() == entries.size();
    for (int i = 0; same && i < box.count(); ++i)
        same = box.itemText(i) == entries[i].first && box.itemData(i).toString() == entries[i].second;
    if (!same) {
        box.clear();
        for (const auto& [label, data] : entries)
            box.addItem(label, data);
    }
    box.setCurrentIndex(box.findData(current));
}

} // namespace plateau::ui
