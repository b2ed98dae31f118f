#include "ui/panels/view_choosers.h"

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

namespace plateau::ui {
namespace {

QComboBox* namedBox(const QString& prefix, const QString& name, int characters) {
    return comboBox(qPrintable(prefix + name), characters);
}

} // namespace

ViewChoosers::ViewChoosers(ViewTarget& target, const QString& prefix, QWidget* parent)
    : QWidget(parent), target_(target),
      row_(new QHBoxLayout(this)), axes_{namedBox(prefix, "xAxis", 3), namedBox(prefix, "yAxis", 3),
                                         namedBox(prefix, "panelAxis", 3)},
      others_(pushButton("", qPrintable(prefix + "others"))),
      hold_(pushButton("Hold here", qPrintable(prefix + "hold"))), metric_(namedBox(prefix, "metric", 5)) {
    row_->setContentsMargins(0, 0, 0, 0);
    row_->setSpacing(em() / 2);
    add("&X", axes_[0], "The axis that runs across each heatmap");
    add("&Y", axes_[1], "The axis that runs up each heatmap");
    add("&Panels", axes_[2], "The axis that has a heatmap for each of its values");
    add("&Others", others_, "The hidden axes: held at the selection, or the best or the median over them");
    hold_->setToolTip("Hold all the hidden axes at the values of the selected cell");
    row_->addWidget(hold_);
    add("&Metric", metric_, "The unit of the slices and figures");
    for (QComboBox* box : {axes_[0], axes_[1], axes_[2], metric_})
        row_->setStretchFactor(box, 1000);

    for (std::size_t i = 0; i < axes_.size(); ++i)
        connect(axes_.at(i), &QComboBox::activated, this, [this, i] {
            target_.placeAxis(static_cast<AxisPlace>(i), axes_.at(i)->currentData().toString().toStdString());
        });
    auto* menu = new QMenu(others_);
    others_->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        if (target_.wholeSweep() != nullptr)
            fillOthersMenu(*menu, target_, hidden_);
    });
    connect(hold_, &QPushButton::clicked, this, [this] { target_.setCollapse(Collapse::held); });
    connect(metric_, &QComboBox::activated, this,
            [this] { target_.setMetric(metric_->currentData().toString().toStdString()); });
}

void ViewChoosers::fitToText(QComboBox& box) {
    const int width = box.fontMetrics().horizontalAdvance(box.currentText()) + 3 * em();
    box.setMinimumWidth(std::min(width, 6 * em()));
    box.setMaximumWidth(std::clamp(width, 5 * em(), 16 * em()));
}

void ViewChoosers::add(const QString& label, QWidget* control, const QString& tip) {
    QLabel* name = plainLabel(label, QPalette::PlaceholderText);
    name->setBuddy(control);
    name->setContentsMargins(row_->count() == 0 ? 0 : em() / 2, 0, 0, 0);
    control->setToolTip(tip);
    row_->addWidget(name);
    row_->addWidget(control);
}

void ViewChoosers::setOffered(QWidget* control, bool offered) {
    control->setVisible(offered);
    row_->itemAt(row_->indexOf(control) - 1)->widget()->setVisible(offered);
}

std::vector<ViewChoosers::Offer> ViewChoosers::offers(const std::vector<AxisEffect>& ranking) const {
    const Scene* scene = target_.shownScene();
    const Sweep* sweep = scene != nullptr ? &scene->grid().sweep() : target_.wholeSweep();
    std::vector<Offer> offered;
    for (std::size_t axis = 0; sweep != nullptr && axis < sweep->axes.size(); ++axis) {
        const auto effect = std::ranges::find(ranking, axis, &AxisEffect::axis);
        const Offer offer{sweep->axes[axis].name,
                          effect == ranking.end() ? std::nullopt : std::optional(effect->total),
                          scene != nullptr && scene->grid().placeOfAxis(axis)};
        const bool varies = scene == nullptr ? sweep->axes[axis].values.size() > 1
                                             : std::ranges::count(scene->terrain().varyingAxes(), axis) > 0;
        if (varies || offer.shown || std::ranges::count(target_.view().pins, offer.name, &Pin::name) > 0)
            offered.push_back(offer);
    }
    std::ranges::stable_sort(offered, std::greater(),
                             [](const Offer& offer) { return offer.effect.value_or(0); });
    return offered;
}

void ViewChoosers::followView(const std::vector<AxisEffect>& ranking, bool mapped) {
    const Scene* scene = target_.shownScene();
    const View& view = target_.view();
    const auto offered = offers(ranking);
    followAxes(offered, mapped);
    followMetrics();
    hidden_.clear();
    for (const Offer& offer : offered)
        if (!offer.shown)
            hidden_.push_back(offer.name);
    setOffered(others_, !hidden_.empty());
    const bool hides = scene == nullptr || !scene->grid().hiddenAxes().empty();
    others_->setText(qs(join(
        {hides || view.pins.empty() ? std::string(collapseName(view.collapse.value_or(Collapse::held))) : "",
         view.pins.empty() ? "" : formatCount(view.pins.size()) + " pinned"},
        hides && !view.pins.empty() ? ", " : "")));
    hold_->setVisible(mapped && scene != nullptr && !scene->grid().isPlane());
}

void ViewChoosers::followMetrics() {
    QList<std::pair<QString, QString>> metrics;
    if (const Scene* scene = target_.shownScene()) {
        for (const auto& name : metricNames(scene->grid()))
            metrics.emplace_back(qs(oneLine(metricLabel(name), 60)), qs(name));
        const std::string& wanted = scene->grid().view().metric;
        setEntries(*metric_, metrics, wanted.empty() ? metrics.front().second : qs(wanted));
    }
    setOffered(metric_, metrics.size() > 1);
    fitToText(*metric_);
}

void ViewChoosers::followAxes(const std::vector<Offer>& offered, bool mapped) {
    const Scene* scene = target_.shownScene();
    const std::size_t shown = scene != nullptr ? scene->grid().axes().size() : 0;
    const Arrangement now = scene != nullptr ? scene->arrangement() : Arrangement();
    const std::array current{now.x, now.y, now.panels};
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        QComboBox& box = *axes_.at(i);
        QList<std::pair<QString, QString>> entries;
        QStringList effects;
        for (const Offer& offer : offered) {
            // An unused place can only take a hidden axis: a shown one would leave a gap behind.
            if (current.at(i).empty() && offer.shown)
                continue;
            entries.emplace_back(qs(offer.name), qs(offer.name));
            effects << (offer.effect ? "explains " + qs(formatFixed(100 * *offer.effect, 0)) + " %" : "");
        }
        if (i > 0)
            entries.emplace_back("none", "");
        // A live sweep must not reorder a list under the mouse.
        if (box.view()->isVisible())
            continue;
        setEntries(box, entries, qs(current.at(i)));
        for (int entry = 0; entry < effects.size(); ++entry)
            box.setItemData(entry, effects[entry], asideRole);
        setOffered(&box, (entries.size() > 1 || scene == nullptr) && i <= shown && mapped);
        fitToText(box);
    }
}

} // namespace plateau::ui
