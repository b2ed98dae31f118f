#pragma once

#include "core/analysis/data/configuration_table.h"
#include "core/run/execute/launch_executor.h"
#include "core/store/writer.h"

namespace plateau {

inline constexpr const char* commandsAreOutOfReach =
    "counters and energy are measured around single launches, and a command's are out of Plateau's reach";

/// Measures counters and energy at cells whose timing is over. What cannot be measured leaves a warning, and
/// fails neither the cell nor the sweep.
class Inspector {
public:
    Inspector(const ExecutorContext& context, LaunchExecutor& executor)
        : context_(context), executor_(executor) {}

    /// Whether the run asks for either.
    bool hasWork() const { return wants(Observable::counters) || wants(Observable::energy); }
    /// The sweep so far, with all that the writer has been given.
    std::shared_ptr<const ConfigurationTable> tableSoFar(SweepWriter& writer) const;
    /// `named` are the cells of `RunOptions::again` at this shape.
    void inspect(const std::shared_ptr<const ConfigurationTable>& table, std::size_t shape,
                 const std::set<Point>& named, SweepWriter& writer);
    /// After the last shape. It may end the executor's workers, to measure the card's limits.
    void finish(SweepWriter& writer);
    /// Why what `RunOptions::again` asks for was not measured; empty if it was.
    const std::string& problem() const { return problem_; }

private:
    struct Cell {
        Trial trial;
        Group group;
        double ms = 0;
        std::string name;
    };

    bool wants(Observable what) const;
    std::vector<Cell> choose(Observable what, const std::shared_ptr<const ConfigurationTable>& table,
                             std::size_t shape, const std::set<Point>& named) const;
    void profile(const std::vector<Cell>& cells, SweepWriter& writer);
    void measureEnergy(std::vector<Cell> cells, SweepWriter& writer);
    /// In millijoules; empty where this burst cannot tell.
    std::optional<double> energyOf(const Cell& cell, SweepWriter& writer);
    void warn(Observable what, const std::string& message, SweepWriter& writer);

    ExecutorContext context_;
    LaunchExecutor& executor_;
    std::set<Observable> begun_;
    std::set<Observable> givenUp_;
    bool needsLimits_ = false;
    std::optional<WorkerClient> meter_;
    std::vector<protocol::EnergyStep> steps_;
    std::string problem_;
};

/// Launches every allowed cell of a shape once in each build, for an outside profiler. Throws Error where one
/// fails.
void traceAll(const ExecutorContext& context, LaunchExecutor& executor, std::size_t shape);

} // namespace plateau
