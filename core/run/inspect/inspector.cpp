#include "core/run/inspect/inspector.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/cells_to_inspect.h"
#include "core/run/inspect/counter_set.h"
#include "core/run/inspect/energy_log.h"
#include "core/store/database.h"
#include "core/support/lists.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

constexpr int burstsPerCell = 5;
/// Below this share of a burst, the card spends too much of its energy waiting for the host.
constexpr double leastBusyShare = 0.75;

const char* warningCode(Observable what) {
    return what == Observable::counters ? "no_counters" : "no_energy";
}

void requireOk(const protocol::Outcome& outcome, const std::string& cell) {
    if (outcome.status != Status::ok)
        throw Error("{} {} ({})", cell, outcome.status == Status::timedOut ? "timed out" : "failed",
                    oneLine(outcome.reason, 300));
}

} // namespace

bool Inspector::wants(Observable what) const {
    const RunOptions& options = context_.options;
    if (givenUp_.contains(what))
        return false;
    if (options.againFor != Observable::time)
        return options.againFor == what;
    // One task of several sees only a part of the sweep.
    if (options.basis)
        return false;
    return what == Observable::energy
               ? options.request.energy
               : options.request.profile || (options.profileOnGpu && executor_.isOnCard());
}

std::shared_ptr<const ConfigurationTable> Inspector::tableSoFar(SweepWriter& writer) const {
    const RunOptions& options = context_.options;
    for (; !writer.isFlushed(); std::this_thread::sleep_for(std::chrono::milliseconds(10)))
        context_.reporter.beat();
    return std::make_shared<const ConfigurationTable>(
        options.basis ? options.basis
                      : std::make_shared<const Sweep>(loadSweep(options.database, writer.id())));
}

std::vector<Inspector::Cell> Inspector::choose(Observable what,
                                               const std::shared_ptr<const ConfigurationTable>& table,
                                               std::size_t shape, const std::set<Point>& named) const {
    const Sweep& sweep = table->sweep();
    std::map<std::size_t, GroupAnalysis> builds;
    for (std::size_t build = 0; build < context_.builds.count(); ++build) {
        const Group own = executor_.groupOf(build, shape);
        for (std::size_t index = 0; index < table->groups().size(); ++index)
            if (const Group& group = table->groups()[index].group;
                sweep.partOf(group) == sweep.partOf(own) && sideOf(group) == sideOf(own))
                builds[build] = analyse(std::make_shared<const Terrain>(table, index, View()), {});
    }

    const Sweep plan{.axes = context_.plan().spec().axes};
    const bool isNamed = context_.options.againFor != Observable::time;
    std::vector<std::vector<Pin>> wanted;
    for (const Point& at : isNamed ? named : std::set<Point>())
        wanted.push_back(settingsOf(plan, at));
    for (const auto& [build, analysis] : builds)
        if (!isNamed)
            addMissing(wanted, (what == Observable::counters ? profileStep : energyStep)(analysis).cells);

    std::vector<Cell> cells;
    for (const auto& [build, analysis] : builds) {
        const Terrain& terrain = analysis.grid->terrain();
        for (const auto& settings : wanted) {
            const auto stored = withSettings(sweep, Point(sweep.axes.size(), noValue), settings);
            const Configuration* one = stored ? terrain.find(*stored) : nullptr;
            if (const auto at = withSettings(plan, Point(plan.axes.size()), settings);
                at && one != nullptr && one->status == Status::ok)
                cells.push_back({{build, shape, *at},
                                 executor_.groupOf(build, shape),
                                 one->summary.median,
                                 formatPins(settings)});
        }
    }
    return cells;
}

void Inspector::inspect(const std::shared_ptr<const ConfigurationTable>& table, std::size_t shape,
                        const std::set<Point>& named, SweepWriter& writer) {
    for (const Observable what : {Observable::counters, Observable::energy}) {
        const auto cells = wants(what) ? choose(what, table, shape, named) : std::vector<Cell>();
        if (cells.empty())
            continue;
        if (begun_.insert(what).second)
            writer.dropWarnings(warningCode(what));
        try {
            if (executor_.presentShape() != shape)
                executor_.beginShape(shape);
            context_.reporter.progress.secondsLeft.reset();
            what == Observable::counters ? profile(cells, writer) : measureEnergy(cells, writer);
        } catch (const Error& problem) {
            givenUp_.insert(what);
            warn(what,
                 what == Observable::counters ? "No counters were read: " + withRemedy(problem.what())
                                              : fmt::format("Energy was not measured: {}", problem.what()),
                 writer);
        }
    }
    if (executor_.abilities().findsKernels) // Its next kernel is timed in the same process.
        executor_.endProfile();
}

void Inspector::profile(const std::vector<Cell>& cells, SweepWriter& writer) {
    const bool onCard = executor_.isOnCard();
    for (const Cell& cell : cells) {
        context_.reporter.progress.activity =
            fmt::format("profiling cell {} of {}", &cell - cells.data() + 1, cells.size());
        const protocol::Outcome outcome = executor_.profile(cell.trial, countersToAsk(onCard));
        requireOk(outcome, cell.name);
        writer.addProbes(cell.group, cell.trial.at, measurementsOf(outcome.measurements, onCard, cell.ms));
        needsLimits_ = onCard && !deviceProperties(context_.earlier).contains(limit::dram);
    }
}

void Inspector::measureEnergy(std::vector<Cell> cells, SweepWriter& writer) {
    if (!executor_.isOnCard())
        throw Error("it takes an NVIDIA card's counter, and this sweep ran on the CPU");
    executor_.endProfile();
    if (!meter_)
        meter_.emplace([this] { context_.reporter.beat(); }, context_.site);
    meter_->call<protocol::EnergySteps>(protocol::WatchEnergy{executor_.device().id});
    steps_.clear();
    context_.reporter.progress.activity = "measuring energy";
    // A card draws more as it warms, so the first burst is not kept.
    executor_.burst(cells.front().trial, 2 * burstSeconds);
    std::mt19937_64 random{std::random_device()()};
    for (int round = 0; round < burstsPerCell; ++round) {
        std::shuffle(cells.begin(), cells.end(), random);
        std::vector<Cell> kept;
        for (const Cell& cell : cells) {
            context_.reporter.progress.activity =
                fmt::format("measuring energy, round {} of {}", round + 1, burstsPerCell);
            if (const auto energy = energyOf(cell, writer)) {
                writer.addProbes(cell.group, cell.trial.at,
                                 {{{std::string(energyName), std::string(energyUnit)}, *energy}});
                kept.push_back(cell);
            }
        }
        cells = std::move(kept);
    }
}

std::optional<double> Inspector::energyOf(const Cell& cell, SweepWriter& writer) {
    for (const double seconds : {burstSeconds, 4 * burstSeconds}) {
        const protocol::Outcome burst = executor_.burst(cell.trial, seconds);
        requireOk(burst, cell.name);
        if (burst.deviceShared)
            throw Error("another process is using the card, and its energy would be counted too");
        const double began = burst.measurements.at("began");
        const double ended = burst.measurements.at("ended");
        const double ms = (ended - began) * 1e3 / burst.measurements.at("launches");
        if (burst.ms < leastBusyShare * ms) {
            warn(Observable::energy,
                 "Energy was not measured where launches are too short to keep the card busy, since starting "
                 "them "
                 "and restoring their inputs takes over a quarter of the time. Use a larger shape",
                 writer);
            return std::nullopt;
        }
        std::ranges::copy(meter_->call<protocol::EnergySteps>(protocol::WatchEnergy{}).steps,
                          std::back_inserter(steps_));
        if (const auto watts = wattsDuring(steps_, began, ended))
            return *watts * ms;
    }
    throw Error("the card's energy counter steps too seldom");
}

void Inspector::finish(SweepWriter& writer) {
    if (begun_.empty() && context_.options.againFor != Observable::time)
        problem_ =
            "only a cell that was timed, and did not fail, can be profiled or have its energy measured";
    if (!needsLimits_)
        return;
    context_.reporter.progress.activity = "measuring the card's limits";
    const std::string card = executor_.device().id;
    executor_.dropWorkers();
    try {
        WorkerClient worker([this] { context_.reporter.beat(); }, context_.site);
        const auto limits = worker.call<protocol::Outcome>(protocol::MeasureLimits{card});
        requireOk(limits, "the measuring");
        writer.addProperties(limits.measurements);
    } catch (const Error& problem) {
        warn(Observable::counters,
             fmt::format("There is no roofline, for want of the card's limits: {}", problem.what()), writer);
    }
}

void Inspector::warn(Observable what, const std::string& message, SweepWriter& writer) {
    writer.addWarning({warningCode(what), message + "."});
    if (context_.options.againFor == what)
        problem_ = message;
}

void traceAll(const ExecutorContext& context, LaunchExecutor& executor, std::size_t shape) {
    executor.beginShape(shape);
    context.reporter.progress.activity = "launching";
    const Sweep plan{.axes = context.plan().spec().axes};
    for (std::size_t build = 0; build < context.builds.count(); ++build)
        for (const Point& at : context.plan(build).allowed(shape))
            requireOk(executor.trace({build, shape, at}), formatPins(settingsOf(plan, at)));
}

} // namespace plateau
