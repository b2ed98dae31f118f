#include "core/spec/plan.h"

#include "core/model/shape.h"
#include "core/spec/work_out.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

std::string describeSizes(const std::array<std::uint32_t, 3>& sizes) {
    const std::size_t used = sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1;
    return formatShape({sizes.begin(), sizes.begin() + used});
}

} // namespace

double remoteness(const Spec& spec, const PlannedCell& cell) {
    double distance = 0;
    for (std::size_t axis = 0; axis < cell.at.size(); ++axis)
        distance +=
            std::abs((cell.at[axis] + 0.5) / static_cast<double>(spec.axes[axis].values.size()) - 0.5);
    return distance;
}

std::vector<std::uint32_t> placeOf(const Spec& spec, const std::vector<Value>& values) {
    std::vector<std::uint32_t> at;
    for (const Axis& axis : spec.axes) {
        const Value& wanted = values.at(at.size());
        const auto found = std::ranges::find(axis.values, wanted);
        if (found == axis.values.end())
            throw Error("the grid has no {} = {}", axis.name, wanted.text());
        at.push_back(static_cast<std::uint32_t>(found - axis.values.begin()));
    }
    return at;
}

Plan::Plan(Spec spec) : spec_(std::move(spec)), evaluator_(spec_) {
    if (spec_.shapes.empty())
        spec_.shapes.emplace_back();
    listCells();

    const bool isKernel = spec_.backend != Backend::command;
    if (isKernel) {
        kernelSources_ = gatherSources(spec_, spec_.kernel);
        checkMacroSpelling();
    }
    if (spec_.reference.kind == ReferenceKind::kernel)
        referenceSources_ = gatherSources(spec_, spec_.reference.kernel);
    for (const auto& baseline : spec_.baselines)
        baselineSources_.push_back(
            baseline.kind == BaselineKind::kernel ? gatherSources(spec_, baseline.kernel) : KernelSources{});

    for (PlannedCell& cell : cells_) {
        decide(cell);
        if (isKernel && cell.skipped.empty()) {
            launch(cell);
            workingSet(cell);
        }
    }
    for (std::size_t shape = 0; isKernel && shape < spec_.shapes.size(); ++shape) {
        problem(shape);
        for (const auto* amount : {&spec_.flops, &spec_.bytes, &spec_.elements})
            work(*amount, shape);
        for (std::size_t baseline = 0; baseline < spec_.baselines.size(); ++baseline)
            baselineLaunch(baseline, shape);
    }
}

void Plan::listCells() {
    for (std::size_t shape = 0; shape < spec_.shapes.size(); ++shape)
        for (const auto& values : spec_.only)
            cells_.push_back({.shape = shape, .at = placeOf(spec_, values)});
    if (!cells_.empty())
        return;

    auto total = static_cast<double>(spec_.shapes.size());
    for (const auto& axis : spec_.axes)
        total *= static_cast<double>(axis.values.size());
    if (total > maxConfigurations)
        throw Error("these axes make {} configurations, and the limit is {}", formatExact(total),
                    formatCount(maxConfigurations));
    cells_.resize(static_cast<std::size_t>(total));
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        PlannedCell& cell = cells_[index];
        cell.at.resize(spec_.axes.size());
        cell.shape = index;
        for (auto axis = spec_.axes.size(); axis-- > 0;) {
            cell.at[axis] = static_cast<std::uint32_t>(cell.shape % spec_.axes[axis].values.size());
            cell.shape /= spec_.axes[axis].values.size();
        }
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
    if (spec_.kernel.defines || spec_.backend == Backend::python)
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
    return workOutLaunch(evaluator_, spec_, spec_.kernel, kernelSources_, macros());
}

Launch Plan::baselineLaunch(std::size_t baseline, std::size_t shape) {
    selectShape(shape);
    const BaselineSpec& given = spec_.baselines[baseline];
    return given.kind == BaselineKind::kernel
               ? workOutLaunch(evaluator_, spec_, given.kernel, baselineSources_[baseline],
                               *given.kernel.defines)
               : workOutGemm(evaluator_, spec_, given.gemm, baselineKindName(given.kind));
}

std::string Plan::describeLaunch(const Launch& launch) {
    std::vector<std::string> pieces;
    if (launch.unit.compiler == CompilerKind::nvrtc)
        pieces = {"grid " + describeSizes(launch.grid), "block " + describeSizes(launch.block)};
    if (launch.cluster != Launch().cluster)
        pieces.push_back("cluster " + describeSizes(launch.cluster));
    if (launch.sharedBytes > 0)
        pieces.push_back(fmt::format("{} B dynamic shared", launch.sharedBytes));
    for (std::size_t i = 0; i < spec_.arguments.size() && !launch.gemm; ++i)
        if (spec_.arguments[i].value && evaluator_.usesAxes(spec_.arguments[i].value))
            pieces.push_back(spec_.arguments[i].name + " " + formatExact(launch.values[i]));
    for (const TensorMap& map : launch.tensorMaps)
        pieces.push_back(fmt::format("{} box {}{}", spec_.arguments[map.argument].name,
                                     formatShape({map.box.begin(), map.box.end()}),
                                     map.swizzle > 0 ? fmt::format(" swizzle {}", map.swizzle) : ""));
    return join(pieces, ", ");
}

void Plan::selectShape(std::size_t shape) {
    // A reference kernel gets the same scalars as the kernel, so they must be those of a cell that runs.
    const auto runs = std::ranges::find_if(
        cells_, [&](const PlannedCell& cell) { return cell.shape == shape && cell.skipped.empty(); });
    evaluator_.select(shape, (runs == cells_.end() ? cells_.front() : *runs).at);
}

Problem Plan::problem(std::size_t shape) {
    selectShape(shape);
    Problem result{
        .reference = spec_.reference.kind, .scope = spec_.timing.scope, .cache = spec_.timing.cache};
    for (const auto& argument : spec_.arguments)
        result.arguments.push_back(workOutArgument(evaluator_, spec_, argument));
    for (std::size_t i = 0; i < spec_.dimensions.size(); ++i)
        result.shape[spec_.dimensions[i]] = spec_.shapes[shape][i];
    if (result.reference == ReferenceKind::cublas) {
        result.referenceLaunch = workOutGemm(evaluator_, spec_, spec_.reference.gemm, "cublas");
        result.referenceLaunch.unit.flags = {fullPrecisionFlag};
    }
    if (result.reference == ReferenceKind::kernel)
        result.referenceLaunch = workOutLaunch(evaluator_, spec_, spec_.reference.kernel, referenceSources_,
                                               *spec_.reference.kernel.defines);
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

std::optional<double> Plan::workingSet(const PlannedCell& cell) {
    if (!spec_.workingSet)
        return std::nullopt;
    evaluator_.select(cell.shape, cell.at);
    return evaluator_.number(spec_.workingSet);
}

std::string Plan::fillIn(std::string_view text, const PlannedCell& cell) {
    evaluator_.select(cell.shape, cell.at);
    return evaluator_.fillIn(text);
}

} // namespace plateau
