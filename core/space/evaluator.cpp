#include "core/space/evaluator.h"

#include "core/support/error.h"
#include "core/support/formula.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {

Evaluator::Evaluator(std::vector<Axis> axes, const Constraints& names, const DeviceProperties& properties)
    : axes_(std::move(axes)), dimensions_(names.dimensions) {
    for (const Axis& axis : axes_)
        inputs_.push_back(&(variables_[axis.name] = {.lastAxis = inputs_.size()}));
    for (const auto& dimension : dimensions_)
        inputs_.push_back(&variables_[dimension]);
    // The spec's own names come first.
    for (const auto& [name, number] : properties)
        if (std::ranges::count(names.derived, name, &std::pair<std::string, Expression>::first) == 0)
            variables_.try_emplace(name, Variable{.number = number, .isProperty = true});
    // One by one, so that a derived value can only use those above it.
    for (const auto& [name, expression] : names.derived) {
        const auto lastAxis = lastAxisOf(expression);
        derived_.emplace_back(&(variables_[name] = {.lastAxis = lastAxis}), &formulaOf(expression));
    }
}

Evaluator::~Evaluator() = default;

std::string Evaluator::Variable::text() const {
    return value != nullptr ? value->text() : formatExact(number);
}

void Evaluator::select(std::span<const double> sizes, const Point& at) {
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        const Value& value = axes_[i].values[at[i]];
        inputs_[i]->value = &value;
        inputs_[i]->number = value.isNumber() ? value.number() : wordNumber(value.text());
    }
    for (std::size_t i = 0; i < std::min(dimensions_.size(), sizes.size()); ++i)
        inputs_[axes_.size() + i]->number = sizes[i];
    // Not yet an error if one is infinite: a constraint may prune this configuration.
    for (const auto& [variable, formula] : derived_)
        variable->number = formula->evaluate();
}

double Evaluator::anyNumber(const Expression& expression) {
    return formulaOf(expression).evaluate();
}

double Evaluator::number(const Expression& expression) {
    const double result = anyNumber(expression);
    if (!std::isfinite(result))
        throw Error("{}: '{}' is not a number at {}; does it divide by zero?", expression.where,
                    expression.text, describeSelection());
    return result;
}

double Evaluator::whole(const Expression& expression, double least, double greatest) {
    const double result = number(expression);
    if (std::abs(result - std::round(result)) > 1e-9)
        throw Error("{}: '{}' is {} at {}, but must be a whole number; use ceil_div(), or add a constraint",
                    expression.where, expression.text, formatSignificant(result, 6), describeSelection());
    if (result < least || result > greatest)
        throw Error("{}: '{}' is {} at {}, but must be from {} to {}", expression.where, expression.text,
                    formatExact(result), describeSelection(), formatExact(least), formatExact(greatest));
    return std::round(result);
}

std::string Evaluator::spell(const Expression& expression) {
    const double result = number(expression);
    const auto variable = variables_.find(trim(expression.text));
    return variable != variables_.end() ? variable->second.text() : formatExact(result);
}

std::string Evaluator::fillIn(std::string_view text, const std::map<std::string, std::string>& more) const {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto close =
            text[i] == '{' && (i == 0 || text[i - 1] != '$') ? text.find('}', i) : std::string_view::npos;
        const std::string name(close == std::string_view::npos ? "" : text.substr(i + 1, close - i - 1));
        if (variables_.contains(name) || more.contains(name)) {
            result += variables_.contains(name) ? variables_.at(name).text() : more.at(name);
            i = close;
        } else {
            result += text[i];
        }
    }
    return result;
}

std::optional<std::size_t> Evaluator::lastAxisOf(const Expression& expression) {
    std::optional<std::size_t> last;
    for (const std::string& name : formulaOf(expression).usedNames())
        last = std::max(last, variables_.find(name)->second.lastAxis);
    return last;
}

std::string Evaluator::describeSelection() const {
    std::vector<std::string> pieces;
    auto names = axisNames(axes_);
    names.insert(names.end(), dimensions_.begin(), dimensions_.end());
    pieces.reserve(names.size());
    for (const auto& name : names)
        pieces.push_back(name + " = " + variables_.find(name)->second.text());
    return join(pieces, ", ");
}

const Formula& Evaluator::formulaOf(const Expression& expression) {
    if (const auto known = formulas_.find(expression.text); known != formulas_.end())
        return *known->second;
    const std::string text = withWordsAsNumbers(expression);
    Formula::Variables addresses;
    for (auto& [name, variable] : variables_)
        addresses[name] = &variable.number;
    try {
        auto formula = std::make_unique<Formula>(text, addresses, expression.text);
        for (const auto& name : formula->usedNames())
            usedProperties_ = usedProperties_ || variables_.find(name)->second.isProperty;
        return *(formulas_[expression.text] = std::move(formula));
    } catch (const Error& problem) {
        throw Error("{}: {}", expression.where, problem.what());
    }
}

std::string Evaluator::withWordsAsNumbers(const Expression& expression) {
    std::string text = expression.text;
    for (auto open = text.find_first_of("'\""); open != std::string::npos;
         open = text.find_first_of("'\"", open)) {
        const auto close = text.find(text[open], open + 1);
        if (close == std::string::npos)
            throw Error("{}: '{}' has a quote that is not closed", expression.where,
                        oneLine(expression.text));
        text.replace(open, close - open + 1,
                     formatExact(wordNumber(text.substr(open + 1, close - open - 1))));
    }
    return text;
}

double Evaluator::wordNumber(const std::string& word) {
    if (word == "true" || word == "false")
        return word == "true" ? 1 : 0;
    if (const auto number = parseNumber(word))
        return *number;
    // Far above any size, so that a word never equals a number.
    return words_.try_emplace(word, 0x1p52 + static_cast<double>(words_.size())).first->second;
}

} // namespace plateau
