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

/// Spells `a < b <= c` as `(a < b) && (b <= c)`, which is what Python and mathematics mean by it. It reads
/// from `at` up to the bracket that closes this level.
std::string unchained(std::string_view text, std::size_t& at, int depth) {
    constexpr int deepest = 64;
    if (depth > deepest)
        throw Error("an expression has brackets more than {} deep", deepest);
    std::string result;
    // Operands and comparisons by turns, since the last operator that binds less tightly.
    std::vector<std::string> chain{""};
    const auto endChain = [&](std::string_view ending) {
        for (std::size_t i = 1; chain.size() > 3 && i < chain.size(); i += 2)
            result += fmt::format("{}({}{}{})", i > 1 ? "&&" : "", chain[i - 1], chain[i], chain[i + 1]);
        result.append(chain.size() > 3 ? "" : join(chain, "")).append(ending);
        if (result.size() > mu::MaxLenExpression)
            throw Error("an expression is longer than {} characters", mu::MaxLenExpression);
        chain = {""};
    };
    while (at < text.size() && (text[at] != ')' || depth == 0)) {
        const std::string_view pair = text.substr(at, 2);
        const bool isPair = pair == "&&" || pair == "||" ||
                            (pair.ends_with('=') && pair.size() == 2 && pair.find_first_of("<>=!") == 0);
        const std::string token(pair.substr(0, isPair ? 2 : 1));
        at += token.size();
        if (token == "&&" || token == "||" || token == "?" || token == ":" || token == ",")
            endChain(token);
        else if (isPair || token == "<" || token == ">")
            chain.insert(chain.end(), {token, ""});
        else if (chain.back() += token; token == "(")
            chain.back() += unchained(text, at, depth + 1);
    }
    endChain(at < text.size() ? text.substr(at++, 1) : "");
    return result;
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
        std::size_t start = 0;
        parser_->SetExpr(unchained(text, start, 0));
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
