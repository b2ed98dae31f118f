#include "core/run/remote/tasks.h"

#include "core/model/build_parts.h"
#include "core/model/masking.h"
#include "core/run/execute/worker_client.h"
#include "core/run/identity.h"
#include "core/run/remote/shard_collector.h"
#include "core/run/resume.h"
#include "core/run/shape_searches.h"
#include "core/store/database.h"
#include "core/store/edit.h"
#include "core/store/writer.h"
#include "core/support/hash.h"
#include "core/support/numbers.h"
#include "core/support/system.h"
#include "core/support/text.h"

#include <algorithm>
#include <numeric>
#include <thread>
#include <unistd.h>

namespace plateau {
namespace {

namespace fs = std::filesystem;

void checkShareable(const RunOptions& options, const Spec& spec) {
    const Placement& place = options.request.place;
    if (place.slurm && (!place.host.empty() || !place.devices.empty()))
        throw Error("Slurm chooses the hosts and the cards, so --slurm goes with neither --host nor "
                    "--devices; run Plateau where sbatch is");
    if (options.request.shard.count > 1)
        throw Error("--shard is for another scheduler; --devices and --slurm share the grid out themselves");
    if (options.compileOnly || options.once)
        throw Error("{} runs as one task; leave out --devices and --slurm",
                    options.once ? "--once" : "--compile-only");
    if (const std::string& binary = spec.command.binary;
        !binary.empty() && binary.find('{') == std::string::npos)
        throw Error("tasks run at once in one folder, and would overwrite each other's {}; give each tile a "
                    "binary of its own, as in build/bench-{{bm}}",
                    binary);
}

/// Waits for the tasks to store their last rows. False where they may still be running.
bool awaitEnd(Tasks& tasks) {
    tasks.expectEnd();
    for (const Stopwatch waited; waited.seconds() < 60;
         std::this_thread::sleep_for(std::chrono::milliseconds(50)))
        if (tasks.activity().empty())
            return true;
    return false;
}

bool windDown(Tasks& tasks) {
    tasks.cancel();
    return awaitEnd(tasks);
}

void follow(Tasks& tasks, ShardCollector& collector, std::size_t started, std::size_t pruned,
            ProgressReporter& reporter) {
    Progress& progress = reporter.progress;
    const std::size_t before = collector.merger().cells() + pruned;
    std::optional<Stopwatch> sinceFirst;
    const ProgressReporter::Estimating estimating(reporter, [&]() -> std::optional<double> {
        if (!sinceFirst || progress.done < before + 8)
            return std::nullopt;
        return sinceFirst->seconds() * static_cast<double>(progress.total - progress.done) /
               static_cast<double>(progress.done - before);
    });
    for (bool ended = false; !ended;) {
        progress.activity = tasks.activity();
        collector.gather();
        progress.done = collector.merger().cells() + pruned;
        progress.failed = collector.merger().failedCells() + pruned;
        progress.total = std::max(progress.total, progress.done);
        if (!sinceFirst && progress.done > before)
            sinceFirst.emplace();
        ended = progress.activity.empty() || collector.finished().size() == started;
        for (int nap = 0; nap < 10 && !ended; ++nap) {
            reporter.beat();
            std::this_thread::sleep_for(std::chrono::milliseconds(30));
        }
    }
}

/// Entries of `about` that say which tasks need not run again while the grid stays as it is.
std::string finishedEntry(const Sweep& header, int count, int shard) {
    std::vector<std::string> parts{join(header.space.shapes, ";"), std::to_string(count)};
    for (const Axis& axis : header.axes)
        parts.push_back(joinValues(axis.values, ","));
    return fmt::format("task {} {}", hashOfParts(parts).substr(0, 8), shard);
}

/// The sweep's header for this run, with what an earlier one found out about the device.
Sweep headerForTasks(Sweep header, const Sweep& earlier) {
    header.id = earlier.id;
    maskHeader(header);
    if (earlier.builds.empty())
        return header;
    // Only the tasks can see the build and the device, and what they measure is checked against the stored
    // ones.
    header.builds = earlier.builds;
    header.about.erase(observedKey);
    header.about.insert(earlier.about.begin(), earlier.about.end());
    for (const char* key : {"reference", "host", "arguments", "constraints"})
        header.about[key] = earlier.aboutText(key);
    header.request->against = earlier.request->against;
    header.space.constraints = earlier.space.constraints;
    header.space.pruned = header.isSearched() ? std::vector<PrunedCount>() : earlier.space.pruned;
    continueHeader(header, earlier);
    return header;
}

} // namespace

RunOptions taskOptions(RunOptions options, const fs::path& folder, Shard shard) {
    // A task that Slurm starts again is another process, and gets another file.
    options.database = folder / fmt::format("task-{}-{}-{}.db", shard.index, hostName(), getpid());
    options.resume = false;
    options.sweep = 0;
    options.request.shard = shard;
    options.request.place = {.host = options.request.place.host, .program = options.request.place.program};
    return options;
}

RunResult runAsTasks(RunOptions options, const Spec& spec, const Sweep& earlier, ProgressReporter& reporter) {
    checkShareable(options, spec);
    const auto shared = std::make_shared<Plan>(spec);
    const Plan& plan = *shared;
    Sweep asked = describeSweep(plan, BuildPair(spec, options.request), options.request);
    asked.space.searches = searchRecords({{shared}}, options, earlier);
    const Sweep header = headerForTasks(asked, earlier);
    const Placement& place = (options.request = *asked.request).place;
    const bool wasFinished = earlier.state == SweepState::finished;
    // A task that finished has more to do where its failures are to be run again, or its cells more often.
    const RetryPolicy retry = retryPolicyOf(options, spec);
    const bool reopens =
        !options.again.empty() || asked.aboutText("rounds") != earlier.aboutText("rounds") ||
        std::ranges::any_of(asked.space.searches,
                            [](const auto& shape) { return shape.second.stop == SearchStop::interrupted; }) ||
        std::ranges::any_of(earlier.rows, [&](const Row& row) { return retry.covers(row); });
    std::size_t pruned = 0;
    std::size_t cells = 0;
    for (std::size_t shape = 0; shape < spec.shapes.size(); ++shape) {
        pruned += std::reduce(plan.pruned(shape).begin(), plan.pruned(shape).end());
        cells +=
            spec.isSearched() ? usualSearchLength(plan.survey(shape)->count) : plan.allowed(shape).size();
    }

    // It holds the sweep as running, and leaves it stopped after an error.
    SweepWriter writer(options.database, header);
    RunResult result{.sweep = writer.id(),
                     .resumed = earlier.id != 0,
                     .paired = options.request.against.any() || spec.against.any()};
    reporter.progress.sweep = writer.id();
    reporter.progress.total = pruned + std::min(cells, options.request.budget.cells.value_or(cells));
    reporter.progress.searching = spec.isSearched();
    reporter.report();

    const int count = !options.again.empty() ? 1
                      : place.slurm          ? place.tasks
                                             : static_cast<int>(place.devices.size());
    ShardCollector collector(options.database, writer.id());
    if (const auto leftover = leftoverSlurmJob(collector.folder()); leftover && !windDown(*leftover))
        throw Error("this sweep's earlier job has not been seen to end ({}); resume once it has",
                    leftover->activity());
    collector.gatherLast();
    collector.clear();

    Sweep ticket = loadSweep(options.database, writer.id());
    std::vector<int> shards;
    for (int shard = 1; shard <= count; ++shard)
        if (reopens || !ticket.about.contains(finishedEntry(ticket, count, shard)))
            shards.push_back(shard);
    std::vector<std::string> problems;
    if (!shards.empty()) {
        options.basis = std::make_shared<const Sweep>(ticket);
        fs::create_directories(collector.folder());
        std::unique_ptr<Tasks> tasks;
        bool ended = false;
        try {
            tasks = place.slurm ? submitToSlurm(options, plan, collector.folder(), shards, count)
                                : startOnDevices(options, collector.folder(), shards, count);
            follow(*tasks, collector, shards.size(), pruned, reporter);
            ended = awaitEnd(*tasks);
        } catch (const Stopped&) {
            result.stopped = true;
            ended = windDown(*tasks);
        } catch (const Error&) {
            if (tasks)
                windDown(*tasks);
            throw;
        }
        if (ended)
            collector.gatherLast();
        else
            collector.gather();
        std::map<std::string, std::string> notes;
        if (const Sweep merged = loadHeader(options.database, writer.id()); options.again.empty())
            for (const int shard : collector.finished())
                notes[finishedEntry(merged, count, shard)] = "finished";
        collector.merger().note(notes);
        if (collector.finished().size() == shards.size())
            for (const auto& [shape, record] : collector.searches())
                writer.endSearch(shape, record);
        for (const int shard : shards)
            if (!collector.finished().contains(shard) && !result.stopped)
                problems.push_back(fmt::format(
                    "task {} did not finish: {}", shard,
                    collector.refusal(shard).value_or(oneLine(tasks->whyUnfinished(shard), 600))));
        tasks.reset();
        if (ended || !place.slurm)
            collector.clear();
    }
    const bool whole = options.again.empty() ? !result.stopped && problems.empty() : wasFinished;
    writer.finish(whole ? SweepState::finished : SweepState::stopped);
    if (!problems.empty() && !result.resumed && collector.merger().cells() == 0) {
        deleteSweep(options.database, writer.id());
        throw Error("{}", problems.front());
    }
    if (!problems.empty())
        throw Error(
            "{}{}. The rows so far are in {}#{}, and --resume measures what is missing", problems.front(),
            problems.size() > 1 ? fmt::format(" (nor did {})", formatCount(problems.size() - 1, "other"))
                                : "",
            options.database.string(), writer.id());

    return result;
}

} // namespace plateau
