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

    /// The unit's target is left for the worker's toolchain to settle.
    Launch launch(const PlannedCell& cell);
    /// Geometry and varying arguments, as in Facts::launch.
    std::string describeLaunch(const Launch& launch);
    Problem problem(std::size_t shape);
    /// Works out `flops` or `bytes`, if the spec gives it.
    std::optional<double> work(const Expression& expression, std::size_t shape);
    /// The macros of the kernel, with the expression that each stands for.
    std::vector<std::pair<std::string, Expression>> macros() const;
    /// The text with the cell's value for each {name}.
    std::string fillIn(std::string_view text, const PlannedCell& cell);

private:
    void decide(PlannedCell& cell);
    void checkMacroSpelling() const;
    void selectShape(std::size_t shape);
    Launch launchOf(const KernelSpec& kernel, const KernelSources& sources,
                    const std::vector<std::pair<std::string, Expression>>& defines);
    Argument argumentOf(const ArgumentSpec& argument);
    Gemm gemmOf(const std::vector<Argument>& arguments);

    Spec spec_;
    Evaluator evaluator_;
    KernelSources kernelSources_;
    KernelSources referenceSources_;
    std::vector<PlannedCell> cells_;
};

} // namespace plateau
