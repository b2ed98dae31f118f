// How much the search finds in recorded spaces, over many seeds. docs/benchmarks.md has the method.

#include "core/analysis/replay.h"
#include "core/formats/import.h"
#include "core/support/clock.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace {

using namespace plateau;

constexpr std::uint64_t seeds = 60;
constexpr std::array<std::size_t, 3> budgets{100, 200, 400};

/// Prints its line, and returns the mean loss within each budget.
std::array<double, budgets.size()> replayFile(const std::filesystem::path& file) {
    const auto table =
        std::make_shared<const ConfigurationTable>(std::make_shared<const Sweep>(importFile(file)));
    const Replay replay(std::make_shared<const Terrain>(table, 0, View()));
    const auto all = static_cast<double>(replay.recorded().all().size());
    const auto near = static_cast<double>(replay.nearBest(replay.recorded().ranking(), defaultTolerance));
    std::array<double, budgets.size()> losses{};
    double tried = 0;
    double found = 0;
    double ms = 0;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        for (std::size_t i = 0; i < budgets.size(); ++i)
            losses.at(i) +=
                100 * replay.lossOf(replay.search({budgets.at(i), seed}).tried).value_or(NAN) / seeds;
        const Stopwatch stopwatch;
        const Configurations settled = replay.search({.seed = seed}).tried;
        ms += stopwatch.milliseconds() / seeds;
        tried += static_cast<double>(settled.size()) / seeds;
        found += static_cast<double>(replay.nearBest(settled, defaultTolerance)) / seeds;
    }
    fmt::print("{:24} {:6.1f} {:6.1f} {:6.1f} {:8.0f} {:6.1f} {:9.0f} {:9.2f}\n", file.filename().string(),
               losses[0], losses[1], losses[2], tried, 100 * tried / all, 100 * found / near, ms / tried);
    return losses;
}

} // namespace

int main(int count, char** files) {
    fmt::print("{:24} {:>20} {:>25}\n{:24} {:6} {:6} {:6} {:>8} {:>6} {:>9} {:>9}\n", "", "loss in % within",
               "until it is settled", "", budgets[0], budgets[1], budgets[2], "tried", "%", "5 % set",
               "ms a cell");
    std::array<double, budgets.size()> means{};
    try {
        for (int file = 1; file < count; ++file) {
            const auto losses = replayFile(files[file]);
            for (std::size_t i = 0; i < means.size(); ++i)
                means.at(i) += losses.at(i) / (count - 1);
        }
    } catch (const std::exception& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 2;
    }
    fmt::print("{:24} {:6.1f} {:6.1f} {:6.1f}\n", "mean", means[0], means[1], means[2]);
}
