#include "core/spec/evaluator.h"

#include "core/spec/architecture.h"
#include "core/support/error.h"
#include "core/support/formula.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {

Evaluator::Evaluator(const Spec& spec) : spec_(spec) {
    for (const auto& axis : spec.axes)
        variables_[axis.name].followsAxes = true;
    for (const auto& dimension : spec.dimensions)
        variables_[dimension];
    // The spec's own names come first.
    for (const auto& [name, number] :
         spec.properties.empty() ? standInProperties(spec.backend) : spec.properties)
        if (std::ranges::count(spec.derived, name, &std::pair<std::string, Expression>::first) == 0)
            variables_.try_emplace(name, Variable{number, formatExact(number), false, true});
    // One by one, so that a derived value can only use those above it.
    for (const auto& [name, expression] : spec.derived) {
        const bool followsAxes = usesAxes(expression);
        variables_[name].followsAxes = followsAxes;
    }
}

Evaluator::~Evaluator() = default;

void Evaluator::select(std::size_t shape, std::span<const std::uint32_t> at) {
    const auto set = [&](const std::string& name, double number, std::string text) {
        Variable& variable = variables_.find(name)->second;
        variable.number = number;
        variable.text = std::move(text);
    };
    for (std::size_t i = 0; i < spec_.dimensions.size(); ++i)
        set(spec_.dimensions[i], spec_.shapes[shape][i], formatExact(spec_.shapes[shape][i]));
    for (std::size_t i = 0; i < spec_.axes.size(); ++i) {
        const Value& value = spec_.axes[i].values[at[i]];
        set(spec_.axes[i].name, value.isNumber() ? value.number() : wordNumber(value.text()), value.text());
    }
    for (const auto& [name, expression] : spec_.derived) {
        // Not yet an error if it is infinite: a constraint may prune this configuration.
        const double number = formulaOf(expression).evaluate();
        set(name, number, formatExact(number));
    }
}

double Evaluator::number(const Expression& expression) {
    const double result = formulaOf(expression).evaluate();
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
    return variable != variables_.end() ? variable->second.text : formatExact(result);
}

std::string Evaluator::fillIn(std::string_view text) const {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto close =
            text[i] == '{' && (i == 0 || text[i - 1] != '$') ? text.find('}', i) : std::string_view::npos;
        const auto variable = close == std::string_view::npos
                                  ? variables_.end()
                                  : variables_.find(text.substr(i + 1, close - i - 1));
        if (variable == variables_.end()) {
            result += text[i];
        } else {
            result += variable->second.text;
            i = close;
        }
    }
    return result;
}

bool Evaluator::usesAxes(const Expression& expression) {
    return std::ranges::any_of(formulaOf(expression).usedNames(), [&](const std::string& name) {
        return variables_.find(name)->second.followsAxes;
    });
}

std::string Evaluator::describeSelection() const {
    std::vector<std::string> pieces;
    auto names = axisNames(spec_.axes);
    names.insert(names.end(), spec_.dimensions.begin(), spec_.dimensions.end());
    pieces.reserve(names.size());
    for (const auto& name : names)
        pieces.push_back(name + " = " + variables_.find(name)->second.text);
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
    // Far above any size, so that a word never equals a number.
    return words_.try_emplace(word, 0x1p52 + static_cast<double>(words_.size())).first->second;
}

} // namespace plateau
