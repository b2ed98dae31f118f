#include "core/spec/check_expressions.h"

#include "core/space/evaluator.h"
#include "core/spec/architecture.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace plateau {
namespace {

class ExpressionChecker {
public:
    explicit ExpressionChecker(const Spec& spec)
        : evaluator_(spec.axes, spec.allowing(), propertiesFor(spec)) {}

    /// `fixed` says why the value must be the same for every cell, if it must.
    void check(const Expression& expression, std::string_view fixed = "") {
        if (expression && evaluator_.usesAxes(expression) && !fixed.empty())
            throw Error("{}: '{}' depends on an axis, but {}", expression.where, expression.text, fixed);
    }

    void checkPlaceholders(const Located& text, std::string_view fixed = "") {
        for (auto open = text.text.find('{'); open != std::string::npos;
             open = text.text.find('{', open + 1)) {
            const std::string name = text.text.substr(open + 1, text.text.find('}', open) - open - 1);
            if (isIdentifier(name))
                check({name, text.where}, fixed);
        }
    }

    void checkKernel(const KernelSpec& kernel, std::string_view fixed = "") {
        checkPlaceholders(kernel.entry, fixed);
        for (const auto* sizes : {&kernel.grid, &kernel.block, &kernel.cluster})
            for (const auto& size : *sizes)
                check(size, fixed);
        check(kernel.sharedBytes, fixed);
        if (kernel.defines)
            for (const auto& define : *kernel.defines)
                check(define.second, fixed);
    }

private:
    Evaluator evaluator_;
};

} // namespace

void checkExpressions(const Spec& spec) {
    constexpr std::string_view sameData = "every cell gets the same data; only a scratch buffer may vary";
    constexpr std::string_view sameReference = "the reference is worked out once for each shape";
    ExpressionChecker checker(spec);
    for (const auto& constraint : spec.constraints)
        checker.check(constraint);
    for (const auto& tile : spec.tiles)
        checker.check(tile.second);
    checker.checkKernel(spec.kernel);
    for (const auto& argument : spec.arguments) {
        const bool mayVary = argument.role == ArgumentRole::scalar || argument.role == ArgumentRole::scratch;
        checker.check(argument.value, mayVary ? "" : sameData);
        for (const auto* list :
             {&argument.tensorMap.sizes, &argument.tensorMap.strides, &argument.tensorMap.box})
            for (const auto& size : *list)
                checker.check(size);
        checker.check(argument.tensorMap.swizzle);
        checker.check(argument.low, sameData);
        checker.check(argument.high, sameData);
        checker.checkPlaceholders(argument.file, sameData);
        checker.checkPlaceholders(argument.expected, sameReference);
    }
    for (const auto* work : {&spec.flops, &spec.bytes, &spec.elements})
        checker.check(*work, "cells can only be compared when they do the same work");
    checker.check(spec.workingSet);
    for (const auto& baseline : spec.baselines) {
        constexpr std::string_view sameBaseline = "a baseline is the same for every cell";
        checker.checkKernel(baseline.kernel, sameBaseline);
        for (const auto& value : baseline.gemm.values)
            checker.check(value, sameBaseline);
    }
    for (const auto& value : spec.reference.gemm.values)
        checker.check(value, sameReference);
    checker.checkKernel(spec.reference.kernel, sameReference);
}

} // namespace plateau
