#include "core/spec/evaluator.h"

#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <muParser.h>

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

void defineOperations(mu::Parser& parser) {
    // The optimiser reorders divisions, which would make whole results inexact.
    parser.EnableOptimizer(false);
    parser.ClearConst();
    parser.ClearFun();
    parser.DefineConst("true", 1);
    parser.DefineConst("false", 0);
    parser.DefineOprt(
        "%", [](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
    parser.DefineInfixOprt("!", [](double a) { return a == 0 ? 1.0 : 0.0; });
    parser.DefineFun(
        "ceil_div", +[](double a, double b) { return std::ceil(a / b); });
    parser.DefineFun(
        "round_up", +[](double a, double b) { return std::ceil(a / b) * b; });
    parser.DefineFun(
        "ceil", +[](double a) { return std::ceil(a); });
    parser.DefineFun(
        "floor", +[](double a) { return std::floor(a); });
    parser.DefineFun(
        "abs", +[](double a) { return std::abs(a); });
    parser.DefineFun(
        "sqrt", +[](double a) { return std::sqrt(a); });
    parser.DefineFun(
        "log2", +[](double a) { return std::log2(a); });
    parser.DefineFun(
        "min", +[](const double* all, int count) { return *std::min_element(all, all + count); });
    parser.DefineFun(
        "max", +[](const double* all, int count) { return *std::max_element(all, all + count); });
}

/// muparser would take a lone '=' as an assignment, and so silently change the variable.
bool assigns(std::string_view text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (i + 1 < text.size() && text[i + 1] == '=' &&
            std::string_view("=!<>").find(text[i]) != std::string_view::npos)
            ++i;
        else if (text[i] == '=')
            return true;
    }
    return false;
}

} // namespace

Evaluator::Evaluator(const Spec& spec) : spec_(spec) {
    for (const auto& axis : spec.axes)
        variables_[axis.name].followsAxes = true;
    for (const auto& dimension : spec.dimensions)
        variables_[dimension];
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
        const double number = parserFor(expression).Eval();
        set(name, number, formatExact(number));
    }
}

double Evaluator::number(const Expression& expression) {
    const double result = parserFor(expression).Eval();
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
    mu::Parser& parser = parserFor(expression);
    return std::ranges::any_of(parser.GetUsedVar(), [&](const auto& used) {
        return variables_.find(used.first)->second.followsAxes;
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

mu::Parser& Evaluator::parserFor(const Expression& expression) {
    if (const auto known = parsers_.find(expression.text); known != parsers_.end())
        return *known->second;
    const std::string text = withWordsAsNumbers(expression);
    if (assigns(text))
        throw Error("{}: '{}' has a single '='; compare with '=='", expression.where, expression.text);
    auto parser = std::make_unique<mu::Parser>();
    std::vector<std::string> names;
    try {
        defineOperations(*parser);
        for (auto& [name, variable] : variables_) {
            parser->DefineVar(name, &variable.number);
            names.push_back(name);
        }
        parser->SetExpr(text);
        parser->Eval();
    } catch (const mu::ParserError& problem) {
        const std::string& token = problem.GetToken();
        if (problem.GetCode() == mu::ecUNASSIGNABLE_TOKEN && isIdentifier(token))
            throw Error("{}: '{}' uses the unknown name '{}'; the names here are {}", expression.where,
                        oneLine(expression.text), token, joinAsList(names));
        throw Error("{}: cannot read '{}': {}", expression.where, oneLine(expression.text),
                    oneLine(problem.GetMsg()));
    }
    if (parser->GetNumResults() != 1)
        throw Error("{}: '{}' is a list, where one value is needed", expression.where, expression.text);
    return *(parsers_[expression.text] = std::move(parser));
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
