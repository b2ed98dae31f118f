#include "ui/compare/comparison_bar.h"

#include "ui/common/strings.h"
#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QPushButton>

#include <algorithm>

namespace plateau::ui {
namespace {

QDoubleSpinBox* perCentBox(const char* name, double least, double greatest) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setLocale(QLocale::c());
    box->setRange(least, greatest);
    box->setDecimals(1);
    box->setSingleStep(0.5);
    box->setSuffix(" %");
    box->setKeyboardTracking(false);
    return box;
}

std::vector<std::string> shownAxisNames(const ComparisonScene& scene) {
    const Arrangement arrangement = scene.geometry().arrangement();
    std::vector<std::string> names{arrangement.x, arrangement.y, arrangement.panels};
    std::erase(names, "");
    return names;
}

} // namespace

ComparisonBar::ComparisonBar(ComparisonModel& model, QWidget* parent)
    : QWidget(parent), model_(model),
      row_(new QHBoxLayout(this)), axes_{comboBox("comparedX", 3), comboBox("comparedY", 3),
                                         comboBox("comparedPanels", 3)},
      floor_(perCentBox("floor", 0, 50)), spread_(perCentBox("statedSpread", 0, 50)),
      tolerance_(perCentBox("comparedTolerance", 0.5, 25)), swap_(pushButton("Swap", "swap")) {
    row_->setContentsMargins(0, 0, 0, 0);
    row_->setSpacing(em() / 2);
    add("&X", axes_[0], "The axis that runs across each heatmap");
    add("&Y", axes_[1], "The axis that runs up each heatmap");
    add("&Panels", axes_[2], "The axis that has a heatmap for each of its values");
    add("F&loor", floor_, "A smaller change is never a win or a loss");
    add("Sp&read", spread_, "How much repeats vary, for rows that have no spread of their own");
    add("&Tolerance", tolerance_, "How much slower than the fastest a cell on a plateau may be");
    spread_->setSpecialValueText("none");
    swap_->setToolTip("Let the two sweeps trade places");
    row_->addWidget(swap_);
    row_->addStretch(1);

    for (std::size_t place = 0; place < axes_.size(); ++place) {
        row_->setStretchFactor(axes_.at(place), 1000);
        connect(axes_.at(place), &QComboBox::activated, this, [this, place] { placeAxis(place); });
    }
    for (QDoubleSpinBox* box : {floor_, spread_, tolerance_}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
            CompareOptions options = model_.options();
            options.rule = {floor_->value() / 100,
                            spread_->value() > 0 ? std::optional(spread_->value() / 100) : std::nullopt};
            options.view.tolerance = tolerance_->value() / 100;
            model_.setOptions(options);
        });
    }
    connect(swap_, &QPushButton::clicked, &model, &ComparisonModel::swap);
    connect(&model, &ComparisonModel::changed, this, &ComparisonBar::follow);
    follow();
}

void ComparisonBar::add(const QString& label, QWidget* field, const QString& tip) {
    QLabel* name = plainLabel(label, QPalette::PlaceholderText);
    name->setBuddy(field);
    field->setToolTip(tip);
    name->setContentsMargins(row_->count() > 0 ? em() / 3 : 0, 0, 0, 0);
    row_->addWidget(name);
    row_->addWidget(field);
    labels_[field] = name;
}

void ComparisonBar::showField(QWidget* field, bool shown) {
    field->setVisible(shown);
    labels_.at(field)->setVisible(shown);
}

void ComparisonBar::focusSpread() {
    spread_->setFocus();
    spread_->selectAll();
}

void ComparisonBar::placeAxis(std::size_t place) {
    if (!model_.scene())
        return;
    auto names = shownAxisNames(*model_.scene());
    names.resize(axes_.size());
    const std::string wanted = axes_.at(place)->currentData().toString().toStdString();
    if (const auto shown = std::ranges::find(names, wanted); !wanted.empty() && shown != names.end())
        *shown = names[place];
    names[place] = wanted;
    std::erase(names, "");
    model_.showAxes(names);
}

void ComparisonBar::follow() {
    const ComparisonScene* scene = model_.scene().get();
    const CompareOptions& options = model_.options();
    for (const auto& [box, value] : {std::pair{floor_, options.rule.floor},
                                     {spread_, options.rule.statedSpread.value_or(0)},
                                     {tolerance_, options.view.tolerance}}) {
        const QSignalBlocker quiet(box);
        // Setting the value that it has would wipe out what is being typed.
        if (std::abs(box->value() - 100 * value) > 1e-6)
            box->setValue(100 * value);
    }
    showField(spread_, options.rule.statedSpread ||
                           (scene != nullptr && std::ranges::count(scene->comparison().warnings, "no_spread",
                                                                   &Warning::code) > 0));
    swap_->setVisible(model_.canSwap());

    const auto shown = scene != nullptr ? shownAxisNames(*scene) : std::vector<std::string>();
    QList<std::pair<QString, QString>> entries;
    int widest = 0;
    for (std::size_t axis = 0; scene != nullptr && axis < scene->group().axes.size(); ++axis) {
        const Axis& own = scene->geometry().grid().sweep().axes[axis];
        if (own.values.size() > 1 || std::ranges::count(shown, own.name) > 0) {
            entries.emplace_back(qs(own.name), qs(own.name));
            widest = std::max(widest, fontMetrics().horizontalAdvance(qs(own.name)));
        }
    }
    for (std::size_t place = 0; place < axes_.size(); ++place) {
        auto own = entries;
        if (place > 0)
            own.emplace_back("none", "");
        setEntries(*axes_.at(place), own, place < shown.size() ? qs(shown[place]) : "");
        axes_.at(place)->setMaximumWidth(std::clamp(widest + 4 * em(), 6 * em(), 14 * em()));
        showField(axes_.at(place), entries.size() > std::max<qsizetype>(1, static_cast<qsizetype>(place)));
    }
}

} // namespace plateau::ui
