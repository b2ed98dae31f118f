#include "ui/compare/comparison_bar.h"

#include "ui/common/widgets.h"

#include <QBoxLayout>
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

} // namespace

ComparisonBar::ComparisonBar(ComparisonModel& model, QWidget* parent)
    : ViewChoosers(model, "compared ", parent), model_(model), floor_(perCentBox("floor", 0, 50)),
      spread_(perCentBox("statedSpread", 0, 50)), tolerance_(perCentBox("comparedTolerance", 0.5, 25)),
      swap_(pushButton("Swap", "swap")) {
    add("F&loor", floor_, "A smaller change is never a win or a loss");
    add("Sp&read", spread_, "How much repeats vary, for rows that have no spread of their own");
    add("&Tolerance", tolerance_, "How much slower than the fastest a cell on a plateau may be");
    spread_->setSpecialValueText("none");
    swap_->setToolTip("Let the two sweeps trade places");
    row().addWidget(swap_);
    row().addStretch(1);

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

void ComparisonBar::focusSpread() {
    spread_->setFocus();
    spread_->selectAll();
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
    setOffered(spread_, options.rule.statedSpread ||
                            (scene != nullptr && std::ranges::count(scene->comparison().warnings, "no_spread",
                                                                    &Warning::code) > 0));
    swap_->setVisible(model_.canSwap());

    followView({}, scene != nullptr);
}

} // namespace plateau::ui
