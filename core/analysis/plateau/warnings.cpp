#include "core/analysis/plateau/warnings.h"

#include "core/analysis/data/cards.h"
#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/new_values.h"
#include "core/model/known_facts.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace plateau {
namespace {

using Warnings = std::vector<Warning>;

void warnOfLabels(const Grid& grid, Warnings& warnings) {
    const std::size_t stale = grid.terrain().source().count(Status::staleBuild);
    const std::size_t wrongShape = grid.terrain().source().count(Status::wrongShape);
    if (stale > 0)
        warnings.push_back(
            {"stale_build", fmt::format("{} ran a binary that was built for another tile. Make the build "
                                        "depend on the tile, or force it with make -B.",
                                        formatCount(stale, "configuration"))});
    if (wrongShape > 0)
        warnings.push_back(
            {"wrong_shape", fmt::format("Left out of the reading: {} whose work is not the shape {}. Use "
                                        "tiles that divide it.",
                                        formatCount(wrongShape, "configuration"), grid.group().shape)});
    Configurations failedOnce;
    std::ranges::copy_if(grid.terrain().ranking(), std::back_inserter(failedOnce),
                         &Configuration::failedOnce);
    if (!failedOnce.empty())
        warnings.push_back({"failed_once", fmt::format("Measured, but not picked after failing once: {}.",
                                                       wholeNames(grid, failedOnce))});
    if (grid.terrain().source().unverifiedBuilds > 0)
        warnings.push_back({"build_unverified",
                            "The build is unverified: nothing shows that each tile reached the "
                            "binary. Name the built file with --binary."});
    const GroupConfigurations& group = grid.terrain().source();
    const bool agree = group.agreedOutputs == group.unverifiedOutputs;
    // A program has no reference to add, and the caption says that its outputs agree.
    if (grid.sweep().isProgram() && !agree && group.count(Status::ok) > 1)
        warnings.push_back({"output_unverified",
                            "Outputs are unverified, since no clear majority of the configurations gives the "
                            "same: a wrong one could be the fastest. "
                            "plateau.serve() can check them against a reference."});
    else if (!grid.sweep().isProgram() && group.unverifiedOutputs > 0 && !ranCommand(grid.sweep()))
        warnings.push_back({"output_unverified", agree
                                                     ? "The outputs agree with each other, but nothing shows "
                                                       "that they are right. Add a [reference] to the spec."
                                                     : "Outputs are unverified: a wrong tile could be the "
                                                       "fastest. Add a [reference] to the spec."});
}

void warnOfShape(const Grid& grid, const Reading& reading, Warnings& warnings) {
    // A sawtooth shows that they do, and drift may hide it.
    if (reading.verdict == Verdict::flat && !reading.sawtooth && reading.noise <= reading.tolerance)
        warnings.push_back(
            {"flat", "Every cell is equally fast. Check that the parameters reach the binary."});
    for (const auto& spike : reading.spikes) {
        const std::string lead = formatPercent(-reading.loss(*spike.configuration));
        const std::string name = wholeName(grid, *spike.configuration);
        if (spike.confirmed)
            warnings.push_back(
                {"peak",
                 fmt::format("{} is confirmed as a real but fragile peak: it leads by {} and held up when "
                             "measured again, but its neighbours are far slower.",
                             name, lead)});
        else if (!spike.luck)
            warnings.push_back(
                {"spike", fmt::format("{} is a spike: it leads by {} while its neighbours are far "
                                      "slower. Measure it and its neighbours again.",
                                      name, lead)});
    }
    for (const Luck& luck : reading.lucky)
        warnings.push_back(
            {"luck",
             fmt::format("The spike at {} was luck: it led by {} at first, but measured again it is {} "
                         "against the fastest.",
                         wholeName(grid, *luck.configuration), formatPercent(luck.firstLead),
                         formatLoss(luck.laterLoss))});
    if (reading.sawtooth)
        warnings.push_back(
            {"sawtooth",
             fmt::format("Time jumps just past each multiple of {0} along {1}, so only "
                         "multiples of {0} are read.",
                         reading.sawtooth->period, grid.terrain().axis(reading.sawtooth->axis).name)});
    if (reading.verdict == Verdict::narrow)
        warnings.push_back({"narrow", fmt::format("No three neighbouring {}s are within {} of the fastest.{}",
                                                  grid.hiddenAxes().empty() ? "cell" : "configuration",
                                                  formatPercent(std::max(reading.tolerance, reading.noise)),
                                                  valuesBetween(reading).empty()
                                                      ? ""
                                                      : " A finer grid around it may show a plateau.")});
    std::vector<std::string> open;
    for (const NewValue& one : valuesBeyond(reading)) {
        const GridAxis& axis = grid.terrain().axis(one.axis);
        open.push_back(one.side == Side::low
                           ? fmt::format("below {} = {}", axis.name, axis.values.front().text())
                           : fmt::format("above {} = {}", axis.name, axis.values.back().text()));
    }
    if (!open.empty())
        warnings.push_back(
            {"open_edge",
             fmt::format("The fastest cells reach the end of the grid. Extend it {}.", joinAsList(open))});
}

void warnOfMissingRows(const Grid& grid, const Reading& reading, Warnings& warnings) {
    const Terrain& terrain = grid.terrain();
    const bool unprinted = ranCommand(grid.sweep()) && !grid.sweep().isSearched() &&
                           terrain.source().unlisted.empty() && grid.sweep().state == SweepState::finished &&
                           2 * static_cast<double>(terrain.all().size()) > terrain.points();
    auto missing = reading.hasHoles || unprinted ? terrain.missingPoints() : std::vector<Point>();
    std::erase_if(missing, [&](const Point& at) { return reading.role(at) == Role::unread; });
    if (missing.empty())
        return;
    if (reading.hasHoles)
        warnings.push_back(
            {"holes", fmt::format("The grid has no row for {}. Such a hole counts as a failed neighbour; "
                                  "it may have crashed.",
                                  wholeNames(grid, missing))});
    else
        warnings.push_back(
            {"missing_rows", fmt::format("The command ran {}, but printed no line for this kernel and shape.",
                                         wholeNames(grid, missing))});
}

void warnOfUnequalCells(const Grid& grid, Warnings& warnings) {
    std::uint32_t fewest = noValue;
    std::uint32_t most = 0;
    for (std::size_t cell = 0; cell < grid.size(); ++cell) {
        if (grid[cell].collapsed > 0)
            fewest = std::min(fewest, grid[cell].collapsed);
        most = std::max(most, grid[cell].collapsed);
    }
    if (most > 0 && most >= 4 * fewest)
        warnings.push_back(
            {"unequal_collapse", fmt::format("Cells collapse very unequal numbers of rows, from {} to {}, "
                                             "so they had unequal chances. Pin the other axes with --where.",
                                             formatCount(fewest), formatCount(most))});
}

void warnOfNoise(const Reading& reading, Warnings& warnings) {
    std::vector<double> costs; // Ascending.
    bool anySpread = false;
    for (const Configuration* one : reading.terrain->ranking()) {
        if (reading.role(*one) == Role::unread)
            continue;
        costs.push_back(reading.terrain->cost(*one));
        anySpread = anySpread || one->summary.spread.has_value();
    }
    if (costs.empty())
        return;
    if (!anySpread)
        warnings.push_back({"no_spread",
                            "The data has no spread, so ties and wins cannot be told from noise. Repeat "
                            "each measurement to get one."});

    // The luckiest of many equal cells leads the typical one by up to twice the noise.
    const bool fastestStandsOut = quantile(costs, 0.5) / costs.front() - 1 > 2 * reading.noise;
    // A search gathers its cells where they are alike.
    if (costs.size() > 1 && reading.noise > 0 && !fastestStandsOut &&
        !reading.terrain->sweep().isSearched() &&
        (quantile(costs, 0.75) - quantile(costs, 0.25)) / quantile(costs, 0.5) <= reading.noise)
        warnings.push_back({"indistinguishable",
                            fmt::format("The cells cannot be told apart: their medians vary no more "
                                        "than the noise of {}. Take more samples or use a larger shape.",
                                        formatPercent(reading.noise))});
    if (reading.noise > reading.tolerance)
        warnings.push_back(
            {"noisy", fmt::format("The noise of {} is above the tolerance, so it sets the level. Measure "
                                  "on a quieter machine or use a larger shape.",
                                  formatPercent(reading.noise))});
}

/// Whether stepping along the axis was seen to leave both machine code and launch as they were, every time.
bool hasNoEffect(const ConfigurationTable& table, const std::vector<std::uint32_t>& rows, std::size_t axis) {
    const Sweep& sweep = table.sweep();
    std::vector<std::size_t> others;
    for (std::size_t other = 0; other < sweep.axes.size(); ++other)
        if (other != axis)
            others.push_back(other);
    const auto keys = table.keys(rows, others);
    std::map<std::uint64_t, const Facts*> firsts;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Facts& facts = sweep.rows[rows[i]].facts();
        const Facts* first = firsts.try_emplace(keys[i], &facts).first->second;
        if (first->codeHash != facts.codeHash || first->launch != facts.launch)
            return false;
    }
    return firsts.size() < rows.size();
}

/// Whether some value of the axis was tried, and never gave a measurement.
bool failsAtSomeValue(const GroupConfigurations& group, std::size_t axis) {
    std::map<std::uint32_t, bool> works;
    for (std::size_t i = 0; i < group.configurations.size(); ++i)
        if (const Status status = group.configurations[i].status; status != Status::pruned)
            works[group.columns[axis][i]] |= status == Status::ok;
    return std::ranges::any_of(works, [](const auto& value) { return !value.second; });
}

/// The number of rows whose code and launch are those of an earlier one.
std::size_t countTwins(const Sweep& sweep, const std::vector<std::uint32_t>& rows) {
    std::set<std::pair<std::string, std::string>> seen;
    for (const auto row : rows)
        seen.emplace(sweep.rows[row].facts().codeHash, sweep.rows[row].facts().launch);
    return rows.size() - seen.size();
}

void warnOfIdenticalCode(const ConfigurationTable& table, const GroupConfigurations& group,
                         Warnings& warnings) {
    const Sweep& sweep = table.sweep();
    std::vector<std::uint32_t> rows;
    for (const auto& configuration : group.configurations)
        if (configuration.status == Status::ok && !table.row(configuration).facts().codeHash.empty())
            rows.push_back(configuration.row);
    const std::size_t twins = countTwins(sweep, rows);
    if (twins == 0)
        return;
    // Plateau's own compilations cannot be stale, but a command's can be even where it links anew.
    const bool isCommand = ranCommand(sweep);
    const std::string doubt =
        isCommand ? " If that is a surprise, look for an object file that is not recompiled." : "";
    Warnings found;
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
        if (hasNoEffect(table, rows, axis) && !failsAtSomeValue(group, axis))
            found.push_back(
                {"axis_no_effect", fmt::format("The axis {} has no effect: the binary was made anew for each "
                                               "of its values and came out identical.{}",
                                               sweep.axes[axis].name, doubt)});
    if (found.empty() && isCommand)
        found.push_back({"identical_code", fmt::format("{} ran the same machine code as another tile.{}",
                                                       formatCount(twins, "configuration"), doubt)});
    for (const auto& warning : found)
        if (std::ranges::count(warnings, warning) == 0)
            warnings.push_back(warning);
}

/// A program may have hundreds of tuning keys, and the same to say of each.
void addStored(const Sweep& sweep, Warnings& warnings) {
    constexpr std::size_t mostAlike = 3;
    std::map<std::string, std::size_t> counts;
    for (const Warning& warning : sweep.warnings)
        ++counts[warning.code];
    std::set<std::string> told;
    for (const Warning& warning : sweep.warnings) {
        if (!sweep.isProgram() || counts[warning.code] <= mostAlike)
            warnings.push_back(warning);
        else if (told.insert(warning.code).second)
            warnings.push_back({warning.code, fmt::format("{} The like holds for {} more.", warning.message,
                                                          formatCount(counts[warning.code] - 1))});
    }
}

} // namespace

std::vector<Warning> readingWarnings(const Grid& grid, const Reading& reading) {
    Warnings warnings;
    warnOfLabels(grid, warnings);
    // The shape of half a curve would raise alarms that the other half takes back.
    if (grid.sweep().state != SweepState::running) {
        warnOfShape(grid, reading, warnings);
        warnOfMissingRows(grid, reading, warnings);
        warnOfNoise(reading, warnings);
        if (!grid.isPlane() && !grid.sweep().isSearched())
            warnOfUnequalCells(grid, warnings);
    }
    // Advice on the grid is worth little until the rest is settled.
    std::stable_partition(warnings.begin(), warnings.end(), [](const Warning& warning) {
        return warning.code != "narrow" && warning.code != "open_edge";
    });
    return warnings;
}

std::vector<Warning> sweepWarnings(const ConfigurationTable& table) {
    const Sweep& sweep = table.sweep();
    Warnings warnings;
    if (sweep.state == SweepState::stopped || sweep.state == SweepState::interrupted)
        warnings.push_back({"unfinished",
                            "This sweep ended before it was complete. Resuming it (--resume) measures "
                            "only what is missing."});
    if (sweep.state == SweepState::running)
        warnings.push_back({"running", "This sweep is still running, so the reading may change."});
    else
        for (const auto& group : table.groups())
            warnOfIdenticalCode(table, group, warnings);
    std::ranges::transform(table.slowCards(), std::back_inserter(warnings), warningOf);
    addStored(sweep, warnings);
    return warnings;
}

void sortByGravity(std::vector<Warning>& warnings) {
    // The empty code stands for all that are not listed.
    constexpr std::array<std::string_view, 21> order{"stale_build",
                                                     "wrong_shape",
                                                     "axis_no_effect",
                                                     "unfinished",
                                                     "noisy",
                                                     "indistinguishable",
                                                     "drift",
                                                     "throttled",
                                                     "device_shared",
                                                     "spike",
                                                     "flat",
                                                     "",
                                                     "build_unverified",
                                                     "output_unverified",
                                                     "no_spread",
                                                     "unequal_collapse",
                                                     "luck",
                                                     "peak",
                                                     "sawtooth",
                                                     "narrow",
                                                     "open_edge"};
    std::ranges::stable_sort(warnings, {}, [&](const Warning& warning) {
        const auto* found = std::ranges::find(order, warning.code);
        return found != order.end() ? found : std::ranges::find(order, "");
    });
}

} // namespace plateau
