#include "app/view_flags.h"

#include "core/support/error.h"
#include "core/support/formula.h"
#include "core/support/text.h"

#include <cmath>

namespace plateau {

Pin parsePin(const std::string& text) {
    const auto equals = text.find('=');
    if (equals == std::string::npos)
        throw Error("'{}' is not NAME=VALUE, as in bk=32", text);
    return {std::string(trim(text.substr(0, equals))), Value::parse(trim(text.substr(equals + 1)))};
}

void addViewFlags(Flags& flags, View& view) {
    flags.handle(
        "--axes", "A,B,C", [&](const std::string& text) { view.axes = split(text, ','); },
        "One to three axes; by default the tile sizes");
    flags.handle(
        "--where", "NAME=VALUE", [&](const std::string& text) { view.pins.push_back(parsePin(text)); },
        "Keep only this value of an axis, kernel, shape or device", true);
    flags.handle(
        "--others", "held|best|median",
        [&](const std::string& text) {
            const auto collapse = collapseName.parse(text);
            if (!collapse)
                throw Error("must be {}, not '{}'", collapseName.choices(), text);
            view.collapse = *collapse;
        },
        "The axes that are not shown: held at the pick, or the best or median row over them");
    flags.text("--metric", "NAME", view.metric,
               "time, tflops, gflops, gbps, per-element, share (of a baseline), or a column of a file");
    flags.handle(
        "--elements", "COUNT",
        [&](const std::string& text) {
            view.elements = Formula(text, {}).evaluate();
            if (!std::isfinite(*view.elements) || *view.elements <= 0)
                throw Error("must be above zero, not '{}'", oneLine(text));
        },
        "The elements that a launch handles, such as 2^24, where the rows do not say");
    flags.handle(
        "--rule", "'NAME: AXIS=EXPRESSION, …'",
        [&](const std::string& text) { view.rules.push_back(parseRule(text)); },
        "A rule of thumb to judge against the sweep", true);
    flags.text("--size-axis", "NAME", view.sizeAxis, "The axis that is the problem's size");
    flags.number(
        "--tolerance", "PERCENT", 0, 1000, [&](double percent) { view.tolerance = percent / 100; },
        "How much slower a plateau's cells may be; 5 by default");
}

} // namespace plateau
