#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plateau {

/// A value of an axis: a number or a word. A number keeps its spelling, but compares by size.
class Value {
public:
    Value() = default;
    explicit Value(double number);
    static Value word(std::string text);
    /// A number where `text` spells one, else a word.
    static Value parse(std::string_view text);

    bool isNumber() const { return number_.has_value(); }
    /// Zero for a word.
    double number() const { return number_.value_or(0); }
    const std::string& text() const { return text_; }

    bool operator==(const Value& other) const;
    /// Numbers come before words.
    bool operator<(const Value& other) const;

private:
    std::optional<double> number_;
    std::string text_;
};

std::string joinValues(const std::vector<Value>& values, std::string_view separator);

struct Axis {
    std::string name;
    std::vector<Value> values;

    bool operator==(const Axis&) const = default;
};

/// An axis, or a property of a group, with one value.
struct Pin {
    std::string name;
    Value value;

    bool operator==(const Pin&) const = default;
};

/// The position of the axis with this name, in any letter case; an exact match wins.
std::optional<std::size_t> findAxis(const std::vector<Axis>& axes, std::string_view name);
std::vector<std::string> axisNames(const std::vector<Axis>& axes);

} // namespace plateau
