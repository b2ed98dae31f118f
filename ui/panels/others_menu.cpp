#include "ui/panels/others_menu.h"

#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/dialogs/small_dialogs.h"

#include <QMenu>

namespace plateau::ui {
namespace {

/// A menu cannot hold every value of a finely stepped axis; those are typed.
constexpr std::size_t mostPinnable = 64;

} // namespace

void fillOthersMenu(QMenu& menu, ViewTarget& model, const std::vector<std::string>& hidden) {
    menu.clear();
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    const View& view = model.view();
    constexpr EnumNames<Collapse, 3> label{
        {"Hold the hidden axes at the selection", "Best of the hidden axes", "Median of the hidden axes"}};
    for (const Collapse collapse : {Collapse::held, Collapse::best, Collapse::median})
        addChoice(menu, qs(label(collapse)), view.collapse.value_or(Collapse::held) == collapse,
                  [&model, collapse] { model.setCollapse(collapse); });
    menu.addSeparator();
    for (const std::string& hiddenName : hidden) {
        const auto index = findAxis(model.wholeSweep()->axes, hiddenName);
        if (!index)
            continue;
        const Axis& axis = model.wholeSweep()->axes[*index];
        const bool few = axis.values.size() <= mostPinnable;
        std::vector<Value> sorted = few ? axis.values : std::vector<Value>();
        std::sort(sorted.begin(), sorted.end());
        const auto pin = std::ranges::find(view.pins, axis.name, &Pin::name);
        const bool pinned = pin != view.pins.end();
        QMenu* values = menu.addMenu(withoutMnemonic(
            qs(oneLine(pinned ? axis.name + " = " + pin->value.text() : "Pin " + axis.name, 60))));
        addChoice(*values, "any", !pinned, [&model, name = axis.name] { model.pin(name, std::nullopt); });
        if (!few)
            addChoice(*values, "a value…", pinned, [&model, &menu, axis] {
                askAxisValue(menu.parentWidget()->window(), axis,
                             [&model, name = axis.name](const Value& value) { model.pin(name, value); });
            });
        for (const Value& value : sorted)
            addChoice(*values, qs(oneLine(value.text(), 60)), pinned && pin->value == value,
                      [&model, name = axis.name, value] { model.pin(name, value); });
    }
}

} // namespace plateau::ui
