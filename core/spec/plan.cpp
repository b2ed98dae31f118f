#include "core/spec/plan.h"

#include "core/model/shape.h"
#include "core/spec/npy.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr double largestInt = 0x1p31 - 1;
constexpr double mostElements = 0x1p44;

std::string describeSizes(const std::array<std::uint32_t, 3>& sizes) {
    const std::size_t used = sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1;
    return formatShape({sizes.begin(), sizes.begin() + used});
}

} // namespace

Plan::Plan(Spec spec) : spec_(std::move(spec)), evaluator_(spec_) {
    if (spec_.shapes.empty())
        spec_.shapes.emplace_back();
    auto total = static_cast<double>(spec_.shapes.size());
    for (const auto& axis : spec_.axes)
        total *= static_cast<double>(axis.values.size());
    if (total > maxConfigurations)
        throw Error("these axes make {} configurations, and the limit is {}", formatExact(total),
                    formatCount(maxConfigurations));

    const bool isKernel = spec_.backend != Backend::command;
    if (isKernel) {
        kernelSources_ = gatherSources(spec_, spec_.kernel);
        checkMacroSpelling();
    }
    if (spec_.reference.kind == ReferenceKind::kernel)
        referenceSources_ = gatherSources(spec_, spec_.reference.kernel);

    cells_.resize(static_cast<std::size_t>(total));
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        PlannedCell& cell = cells_[index];
        cell.at.resize(spec_.axes.size());
        cell.shape = index;
        for (auto axis = spec_.axes.size(); axis-- > 0;) {
            cell.at[axis] = static_cast<std::uint32_t>(cell.shape % spec_.axes[axis].values.size());
            cell.shape /= spec_.axes[axis].values.size();
        }
        decide(cell);
        if (isKernel && cell.skipped.empty())
            launch(cell);
    }
    for (std::size_t shape = 0; isKernel && shape < spec_.shapes.size(); ++shape) {
        problem(shape);
        work(spec_.flops, shape);
        work(spec_.bytes, shape);
    }
}

std::size_t Plan::runnable() const {
    return static_cast<std::size_t>(std::ranges::count(cells_, "", &PlannedCell::skipped));
}

void Plan::decide(PlannedCell& cell) {
    evaluator_.select(cell.shape, cell.at);
    for (const auto& constraint : spec_.constraints) {
        if (evaluator_.number(constraint) == 0) {
            cell.skipped = "breaks the constraint " + constraint.text;
            return;
        }
    }
    const auto& asked = spec_.shapes[cell.shape];
    auto covered = asked;
    for (const auto& [dimension, expression] : spec_.tiles) {
        const double tile = evaluator_.whole(expression, 1, largestInt);
        const double left = std::fmod(asked[dimension], tile);
        if (left == 0)
            continue;
        covered[dimension] = std::min(covered[dimension], asked[dimension] - left);
        cell.coveredShape = formatShape(covered);
        cell.skipped =
            fmt::format("{} = {} does not divide {} = {}, and the kernel does not handle remainders",
                        expression.text, tile, spec_.dimensions[dimension], formatExact(asked[dimension]));
    }
}

void Plan::checkMacroSpelling() const {
    if (spec_.kernel.defines)
        return;
    for (const auto& [name, expression] : macros())
        if (!mentions(kernelSources_.files, name) && mentions(kernelSources_.files, toUpper(name)))
            throw Error("{0}: the source uses {1} but not {2}, the macro that this axis defines; call the "
                        "axis {1}, or add defines = {{ {1} = \"{2}\" }}",
                        spec_.kernel.source.where, toUpper(name), name);
}

std::vector<std::pair<std::string, Expression>> Plan::macros() const {
    if (spec_.kernel.defines)
        return *spec_.kernel.defines;
    std::vector<std::pair<std::string, Expression>> result;
    for (const auto& axis : spec_.axes)
        if (spec_.kernel.entry.text.find("{" + axis.name + "}") == std::string::npos)
            result.emplace_back(axis.name, Expression{axis.name, spec_.kernel.source.where});
    return result;
}

Launch Plan::launch(const PlannedCell& cell) {
    evaluator_.select(cell.shape, cell.at);
    return launchOf(spec_.kernel, kernelSources_, macros());
}

Launch Plan::launchOf(const KernelSpec& kernel, const KernelSources& sources,
                      const std::vector<std::pair<std::string, Expression>>& defines) {
    Launch result{.unit = {.compiler = kernel.compiler,
                           .sources = sources.hash,
                           .file = sources.file,
                           .includeFolders = sources.includeFolders,
                           .entry = evaluator_.fillIn(kernel.entry.text),
                           .flags = kernel.flags}};
    for (const auto& [name, expression] : defines)
        result.unit.defines[name] = evaluator_.spell(expression);
    for (std::size_t i = 0; i < kernel.grid.size(); ++i)
        result.grid.at(i) = static_cast<std::uint32_t>(evaluator_.whole(kernel.grid[i], 1, largestInt));
    for (std::size_t i = 0; i < kernel.block.size(); ++i)
        result.block.at(i) = static_cast<std::uint32_t>(evaluator_.whole(kernel.block[i], 1, largestInt));
    if (kernel.sharedBytes)
        result.sharedBytes = static_cast<std::uint32_t>(evaluator_.whole(kernel.sharedBytes, 0, largestInt));
    for (const auto& argument : spec_.arguments) {
        result.unit.parameters.push_back({argument.type, argument.role});
        if (argument.role != ArgumentRole::scalar) {
            result.values.push_back(evaluator_.whole(
                argument.value, argument.role == ArgumentRole::scratch ? 0 : 1, mostElements));
            continue;
        }
        const double value = evaluator_.number(argument.value);
        if (!fitsElement(argument.type, value))
            throw Error("{}: '{}' is {} at {}, which is no {}", argument.value.where, argument.value.text,
                        formatExact(value), evaluator_.describeSelection(), elementTypeName(argument.type));
        result.values.push_back(value);
    }
    return result;
}

std::string Plan::describeLaunch(const Launch& launch) {
    std::vector<std::string> pieces;
    if (launch.unit.compiler == CompilerKind::nvrtc)
        pieces = {"grid " + describeSizes(launch.grid), "block " + describeSizes(launch.block)};
    if (launch.sharedBytes > 0)
        pieces.push_back(fmt::format("{} B dynamic shared", launch.sharedBytes));
    for (std::size_t i = 0; i < spec_.arguments.size(); ++i)
        if (evaluator_.usesAxes(spec_.arguments[i].value))
            pieces.push_back(spec_.arguments[i].name + " " + formatExact(launch.values[i]));
    return join(pieces, ", ");
}

void Plan::selectShape(std::size_t shape) {
    // A reference kernel gets the same scalars as the kernel, so they must be those of a cell that runs.
    const auto runs = std::ranges::find_if(
        cells_, [&](const PlannedCell& cell) { return cell.shape == shape && cell.skipped.empty(); });
    evaluator_.select(shape, (runs == cells_.end() ? cells_.front() : *runs).at);
}

Argument Plan::argumentOf(const ArgumentSpec& argument) {
    Argument result{
        .name = argument.name, .type = argument.type, .role = argument.role, .fill = {.kind = argument.fill}};
    if (argument.role == ArgumentRole::scalar || argument.role == ArgumentRole::scratch)
        return result;
    result.count = static_cast<std::uint64_t>(evaluator_.whole(argument.value, 1, mostElements));
    result.rtol = spec_.reference.rtol.value_or(defaultRtol(argument.type));
    result.atol = spec_.reference.atol;

    const auto element = [&](const Expression& expression, double otherwise) {
        const double value = expression ? evaluator_.number(expression) : otherwise;
        if (!fitsElement(argument.type, value))
            throw Error("{}: {} is no {}", expression.where, formatExact(value),
                        elementTypeName(argument.type));
        return value;
    };
    result.fill.low = element(argument.low, isFloating(argument.type) ? -1 : 0);
    result.fill.high = element(argument.high, isFloating(argument.type) ? 1 : 100);
    if (argument.high && result.fill.high < result.fill.low)
        throw Error("{}: the range ends before it begins", argument.high.where);

    const auto npyFile = [&](const Located& name) -> std::string {
        if (!name)
            return "";
        const auto file = spec_.folder / evaluator_.fillIn(name.text);
        try {
            checkNpy(file, argument.type, result.count);
        } catch (const Error& problem) {
            throw Error("{}: {}", name.where, problem.what());
        }
        return file;
    };
    result.fill.file = npyFile(argument.file);
    result.expected = npyFile(argument.expected);
    return result;
}

Gemm Plan::gemmOf(const std::vector<Argument>& arguments) {
    const auto& values = spec_.reference.gemmValues;
    Gemm gemm = spec_.reference.gemm;
    gemm.m = static_cast<int>(evaluator_.whole(values[0], 1, largestInt));
    gemm.n = static_cast<int>(evaluator_.whole(values[1], 1, largestInt));
    gemm.k = static_cast<int>(evaluator_.whole(values[2], 1, largestInt));
    gemm.alpha = evaluator_.number(values[3]);
    gemm.beta = evaluator_.number(values[4]);
    const auto checkSize = [&](std::size_t argument, std::uint64_t rows, std::uint64_t columns) {
        if (arguments[argument].count != rows * columns)
            throw Error("{}: {} has {} elements, but m, n and k make it {} by {}", spec_.reference.where,
                        arguments[argument].name, arguments[argument].count, rows, columns);
    };
    checkSize(gemm.a, gemm.m, gemm.k);
    checkSize(gemm.b, gemm.k, gemm.n);
    checkSize(gemm.c, gemm.m, gemm.n);
    if (gemm.beta != 0 && arguments[gemm.c].role != ArgumentRole::inout)
        throw Error("{}: with a beta other than 0 the kernel reads {}, so its role must be inout",
                    values[4].where, arguments[gemm.c].name);
    return gemm;
}

Problem Plan::problem(std::size_t shape) {
    selectShape(shape);
    Problem result{
        .reference = spec_.reference.kind, .scope = spec_.timing.scope, .cache = spec_.timing.cache};
    for (const auto& argument : spec_.arguments)
        result.arguments.push_back(argumentOf(argument));
    if (result.reference == ReferenceKind::cublas)
        result.gemm = gemmOf(result.arguments);
    if (result.reference == ReferenceKind::kernel)
        result.referenceLaunch =
            launchOf(spec_.reference.kernel, referenceSources_, *spec_.reference.kernel.defines);
    return result;
}

std::optional<double> Plan::work(const Expression& expression, std::size_t shape) {
    if (!expression)
        return std::nullopt;
    selectShape(shape);
    const double amount = evaluator_.number(expression);
    if (amount <= 0)
        throw Error("{}: '{}' must be above zero", expression.where, expression.text);
    return amount;
}

std::string Plan::fillIn(std::string_view text, const PlannedCell& cell) {
    evaluator_.select(cell.shape, cell.at);
    return evaluator_.fillIn(text);
}

} // namespace plateau
