#include "core/model/value.h"

#include "core/support/numbers.h"
#include "core/support/text.h"

namespace plateau {

Value::Value(double number) : number_(number), text_(formatExact(number)) {}

Value Value::word(std::string text) {
    Value value;
    value.text_ = std::move(text);
    return value;
}

Value Value::parse(std::string_view text) {
    Value value = word(std::string(text));
    value.number_ = parseNumber(text);
    return value;
}

bool Value::operator==(const Value& other) const {
    return number_ == other.number_ && (isNumber() || text_ == other.text_);
}

bool Value::operator<(const Value& other) const {
    if (isNumber() != other.isNumber())
        return isNumber();
    return isNumber() ? number() < other.number() : text_ < other.text_;
}

std::string joinValues(const std::vector<Value>& values, std::string_view separator) {
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (const auto& value : values)
        texts.push_back(value.text());
    return join(texts, separator);
}

std::optional<std::size_t> findAxis(const std::vector<Axis>& axes, std::string_view name) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (axes[i].name == name)
            return i;
        if (!found && equalsIgnoringCase(axes[i].name, name))
            found = i;
    }
    return found;
}

std::vector<std::string> axisNames(const std::vector<Axis>& axes) {
    std::vector<std::string> names;
    names.reserve(axes.size());
    for (const auto& axis : axes)
        names.push_back(axis.name);
    return names;
}

} // namespace plateau
