#include "core/support/formula.h"

#include "core/support/error.h"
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

Formula::Formula(const std::string& text, const Variables& variables, const std::string& shown)
    : parser_(std::make_unique<mu::Parser>()) {
    const std::string quoted = oneLine(shown.empty() ? text : shown);
    if (assigns(text))
        throw Error("'{}' has a single '='; compare with '=='", quoted);
    std::vector<std::string> names;
    try {
        defineOperations(*parser_);
        for (const auto& [name, address] : variables) {
            parser_->DefineVar(name, address);
            names.push_back(name);
        }
        parser_->SetExpr(text);
        parser_->Eval();
    } catch (const mu::ParserError& problem) {
        const std::string& token = problem.GetToken();
        if (problem.GetCode() == mu::ecUNASSIGNABLE_TOKEN && (token == "and" || token == "or"))
            throw Error("'{}' uses '{}', which is written {} here", quoted, token,
                        token == "and" ? "&&" : "||");
        if (problem.GetCode() == mu::ecUNASSIGNABLE_TOKEN && isIdentifier(token))
            throw Error("'{}' uses the unknown name '{}'; {}", quoted, token,
                        names.empty() ? "no names are known here"
                                      : "the names here are " + joinAsList(names));
        throw Error("cannot read '{}': {}", quoted, oneLine(problem.GetMsg()));
    }
    if (parser_->GetNumResults() != 1)
        throw Error("'{}' is a list, where one value is needed", quoted);
}

Formula::~Formula() = default;

double Formula::evaluate() const {
    return parser_->Eval();
}

std::vector<std::string> Formula::usedNames() const {
    std::vector<std::string> names;
    for (const auto& used : parser_->GetUsedVar())
        names.push_back(used.first);
    return names;
}

} // namespace plateau
