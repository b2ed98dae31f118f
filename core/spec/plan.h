#pragma once

#include "core/model/row.h"
#include "core/spec/evaluator.h"
#include "core/spec/sources.h"

namespace plateau {

inline constexpr std::size_t maxConfigurations = 1'000'000;

struct PlannedCell {
    std::size_t shape = 0;
    std::vector<std::uint32_t> at;
    /// Why it will not be run; empty if it will.
    std::string skipped;
    /// The smaller shape that whole tiles would cover, where they do not divide the one asked for.
    std::string coveredShape;
};

/// How far the cell lies from the middle of the grid.
double remoteness(const Spec& spec, const PlannedCell& cell);
/// As PlannedCell::at, for a value of each axis. Throws where the grid lacks one.
std::vector<std::uint32_t> placeOf(const Spec& spec, const std::vector<Value>& values);

/// A spec worked out for every configuration. Constructing one finds every mistake that can be found without
/// a compiler, and throws it with its file and line. It reads the kernel's sources once, and runs nothing.
class Plan {
public:
    explicit Plan(Spec spec);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    const Spec& spec() const { return spec_; }
    /// Shape by shape, with the last axis changing fastest.
    const std::vector<PlannedCell>& cells() const { return cells_; }
    /// The cells that are not skipped.
    std::size_t runnable() const;

    const KernelSources& kernelSources() const { return kernelSources_; }
    const KernelSources& referenceSources() const { return referenceSources_; }
    /// One for each of the spec's baselines; empty for a library.
    const std::vector<KernelSources>& baselineSources() const { return baselineSources_; }
    /// Whether the plan must be made again once the device's properties are known.
    bool usesProperties() const { return evaluator_.usedProperties(); }

    /// The unit's target is left for the worker's toolchain to settle.
    Launch launch(const PlannedCell& cell);
    Launch baselineLaunch(std::size_t baseline, std::size_t shape);
    /// Geometry and varying arguments, as in Facts::launch.
    std::string describeLaunch(const Launch& launch);
    Problem problem(std::size_t shape);
    /// Works out `flops`, `bytes` or `elements`, if the spec gives it.
    std::optional<double> work(const Expression& expression, std::size_t shape);
    std::optional<double> workingSet(const PlannedCell& cell);
    /// The macros of the kernel, with the expression that each stands for.
    std::vector<std::pair<std::string, Expression>> macros() const;
    /// The text with the cell's value for each {name}.
    std::string fillIn(std::string_view text, const PlannedCell& cell);

private:
    void listCells();
    void decide(PlannedCell& cell);
    void checkMacroSpelling() const;
    void selectShape(std::size_t shape);

    Spec spec_;
    Evaluator evaluator_;
    KernelSources kernelSources_;
    KernelSources referenceSources_;
    std::vector<KernelSources> baselineSources_;
    std::vector<PlannedCell> cells_;
};

} // namespace plateau
