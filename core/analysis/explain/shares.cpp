#include "core/analysis/explain/shares.h"

#include "core/analysis/data/axis_roles.h"
#include "core/analysis/data/baselines.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace plateau {
namespace {

/// By `Phase`; empty where unknown.
using PhaseTotals = std::array<std::optional<double>, phaseName.names.size()>;

std::vector<PhaseTime> withShares(const PhaseTotals& totals) {
    std::vector<PhaseTime> times;
    double all = 0;
    for (std::size_t phase = 0; phase < totals.size(); ++phase) {
        if (const auto ms = totals.at(phase)) {
            times.push_back({static_cast<Phase>(phase), *ms});
            all += *ms;
        }
    }
    if (times.size() < 2 || !totals.back() || all <= 0)
        return {};
    for (PhaseTime& time : times)
        time.share = time.ms / all;
    return times;
}

/// From the first of its rows that gives it.
std::optional<double> spentOn(const ConfigurationTable& table, const Configuration& configuration,
                              std::string_view phase) {
    for (const auto row : table.repeats(configuration))
        if (const auto ms = table.sweep().rows[row].facts().measured(phase))
            return ms;
    return std::nullopt;
}

double timedMs(const ConfigurationTable& table, const Configuration& configuration) {
    double ms = 0;
    for (const auto index : table.repeats(configuration)) {
        const Row& row = table.sweep().rows[index];
        ms += row.samples.empty() && row.given ? row.given->median * std::max(row.given->reps, 1U)
                                               : std::accumulate(row.samples.begin(), row.samples.end(), 0.0);
    }
    return ms;
}

} // namespace

std::vector<PhaseTime> cellTimes(const Grid& grid, std::size_t cell) {
    if (grid[cell].state != CellState::measured || grid.group().metric.unit != "ms")
        return {};
    const Configuration& configuration = *grid[cell].configuration;
    return withShares({spentOn(grid.table(), configuration, fact::compileMs),
                       spentOn(grid.table(), configuration, fact::allocateMs),
                       spentOn(grid.table(), configuration, fact::copyMs), configuration.summary.median});
}

std::vector<PhaseTime> groupTimes(const Grid& grid) {
    if (grid.group().metric.unit != "ms")
        return {};
    PhaseTotals totals;
    std::set<std::pair<double, std::string_view>> compilations;
    auto& [compile, allocate, copy, kernel] = totals;
    for (const Configuration& configuration : grid.source().configurations) {
        const auto ms = spentOn(grid.table(), configuration, fact::compileMs);
        const std::string& code = grid.table().row(configuration).facts().codeHash;
        // Cells that differ only in their launch share one compilation.
        if (ms && ((code.empty() && !grid.sweep().planned) || compilations.emplace(*ms, code).second))
            compile = compile.value_or(0) + *ms;
        if (!allocate)
            allocate = spentOn(grid.table(), configuration, fact::allocateMs);
        if (!copy)
            copy = spentOn(grid.table(), configuration, fact::copyMs);
        if (configuration.status == Status::ok)
            kernel = kernel.value_or(0) + timedMs(grid.table(), configuration);
    }
    return withShares(totals);
}

std::vector<AxisEffect> rankAxes(const Grid& grid) {
    const auto kept = pinnedConfigurations(grid.sweep(), grid.source(), grid.pins());
    const AxisRoles roles(grid.table(), grid.source(), kept);
    std::vector<AxisEffect> ranking;
    for (const auto axis : grid.varyingAxes())
        if (grid.varyingAxes().size() == 1 || !roles.numbersRows(axis))
            ranking.push_back({axis, roles.effect(axis)});
    std::ranges::stable_sort(ranking, std::greater(), &AxisEffect::share);
    return ranking;
}

std::vector<BaselineShare> baselineShares(const Grid& grid, const Reading& reading) {
    std::vector<BaselineShare> shares;
    for (const Configuration* baseline : baselinesUnder(grid.table(), grid.source(), grid.pins())) {
        BaselineShare share{.name = grid.table().row(*baseline).facts().baseline, .configuration = baseline};
        // Format 1 could hold an OpenBLAS that ran without the processor's vector instructions.
        const bool heldBack = std::ranges::any_of(grid.sweep().warnings, [&](const Warning& warning) {
            return warning.code == "slow_baseline" && warning.message.find(share.name) != std::string::npos;
        });
        if (baseline->status == Status::ok && reading.best && !heldBack) {
            share.cell = reading.pick.value_or(*reading.best);
            share.share = grid.cost(*baseline) / grid[*share.cell].cost;
            share.tie = ties(grid.summary(*baseline), grid.summary(*share.cell));
        }
        shares.push_back(share);
    }
    return shares;
}

} // namespace plateau
