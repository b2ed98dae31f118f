#include "core/run/remote/tasks.h"

#include "core/run/build_pair.h"
#include "core/run/execute/worker_client.h"
#include "core/run/identity.h"
#include "core/run/remote/shard_collector.h"
#include "core/store/database.h"
#include "core/store/edit.h"
#include "core/store/writer.h"
#include "core/support/hash.h"
#include "core/support/numbers.h"
#include "core/support/system.h"
#include "core/support/text.h"

#include <algorithm>
#include <thread>
#include <unistd.h>

namespace plateau {
namespace {

namespace fs = std::filesystem;

void checkShareable(const RunRequest& request) {
    const Placement& place = request.place;
    if (place.slurm && (!place.host.empty() || !place.devices.empty()))
        throw Error("Slurm chooses the hosts and the cards, so --slurm goes with neither --host nor "
                    "--devices; run Plateau where sbatch is");
    if (request.shard.count > 1)
        throw Error("--shard is for another scheduler; --devices and --slurm share the grid out themselves");
    if (request.compileOnly)
        throw Error("--compile-only runs as one task; leave out --devices and --slurm");
    if (const std::string& binary = request.spec.command.binary;
        !binary.empty() && binary.find('{') == std::string::npos)
        throw Error("tasks run at once in one folder, and would overwrite each other's {}; give each tile a "
                    "binary of its own, as in build/bench-{{bm}}",
                    binary);
}

/// Waits for cancelled tasks to store their last rows.
void windDown(Tasks& tasks) {
    tasks.cancel();
    for (const Stopwatch waited; !tasks.activity().empty() && waited.seconds() < 60;)
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

void follow(Tasks& tasks, ShardCollector& collector, std::size_t started, ProgressReporter& reporter) {
    Progress& progress = reporter.progress;
    const std::size_t before = collector.merger().cells();
    std::optional<Stopwatch> sinceFirst;
    reporter.estimate = [&]() -> std::optional<double> {
        if (!sinceFirst || progress.done < before + 8)
            return std::nullopt;
        return sinceFirst->seconds() * static_cast<double>(progress.total - progress.done) /
               static_cast<double>(progress.done - before);
    };
    const std::unique_ptr<ProgressReporter, void (*)(ProgressReporter*)> forget(
        &reporter, [](ProgressReporter* own) { own->estimate = nullptr; });
    for (bool ended = false; !ended;) {
        progress.activity = tasks.activity();
        collector.gather();
        progress.done = collector.merger().cells();
        progress.failed = collector.merger().failedCells();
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
    std::vector<std::string> parts{header.aboutText("shapes"), std::to_string(count)};
    for (const Axis& axis : header.axes)
        parts.push_back(joinValues(axis.values, ","));
    return fmt::format("task {} {}", hashOfParts(parts).substr(0, 8), shard);
}

/// The sweep's header for this run, with what an earlier one found out about the device.
Sweep headerForTasks(Plan& plan, const RunRequest& request, const Sweep& earlier) {
    Sweep header = describeSweep(plan, request);
    BuildPair(request).record(header);
    if (earlier.id == 0)
        return header;
    // What the tasks measure is checked against the stored build and method, so those must stay.
    auto about = earlier.about;
    for (const auto& [key, text] : header.about)
        if (earlier.builds.empty() || !about.contains(key) || key == "shapes" || key == "overridden" ||
            key == "timeout" || key.starts_with("place "))
            about[key] = text;
    header.about = about;
    header.id = earlier.id;
    return header;
}

} // namespace

RunRequest taskRequest(RunRequest request, const fs::path& folder, Shard shard) {
    // A task that Slurm starts again is another process, and gets another file.
    request.database = folder / fmt::format("task-{}-{}-{}.db", shard.index, hostName(), getpid());
    request.shard = shard;
    request.resume = false;
    request.sweep = 0;
    request.place = {.host = request.place.host, .program = request.place.program};
    return request;
}

RunResult runAsTasks(RunRequest request, const Sweep& earlier, ProgressReporter& reporter) {
    checkShareable(request);
    Plan plan(request.spec);
    Sweep header = headerForTasks(plan, request, earlier);
    const bool wasFinished = earlier.state == SweepState::finished;
    SweepWriter writer(request.database,
                       header); // It holds the sweep as running, and leaves it stopped after an error.
    RunResult result{.sweep = writer.id(),
                     .resumed = earlier.id != 0,
                     .paired = request.against.any() || request.spec.against.any()};
    reporter.progress.sweep = writer.id();
    reporter.progress.total = plan.cells().size();
    reporter.report();

    const int count = !request.again.empty() ? 1
                      : request.place.slurm  ? request.place.tasks
                                             : static_cast<int>(request.place.devices.size());
    ShardCollector collector(request.database, writer.id());
    if (const auto leftover = leftoverSlurmJob(collector.folder()))
        windDown(*leftover);
    collector.gather();
    collector.clear();

    Sweep ticket = loadSweep(request.database, writer.id());
    std::vector<int> shards;
    for (int shard = 1; shard <= count; ++shard)
        if (!request.again.empty() || !ticket.about.contains(finishedEntry(ticket, count, shard)))
            shards.push_back(shard);
    std::vector<std::string> problems;
    if (!shards.empty()) {
        request.basis = std::make_shared<const Sweep>(ticket);
        fs::create_directories(collector.folder());
        std::unique_ptr<Tasks> tasks;
        try {
            tasks = request.place.slurm ? submitToSlurm(request, ticket, collector.folder(), shards, count)
                                        : startOnDevices(request, collector.folder(), shards, count);
            follow(*tasks, collector, shards.size(), reporter);
        } catch (const Stopped&) {
            result.stopped = true;
            windDown(*tasks);
        } catch (const Error&) {
            if (tasks)
                windDown(*tasks);
            throw;
        }
        collector.gather();
        std::map<std::string, std::string> notes;
        if (const Sweep merged = loadHeader(request.database, writer.id()); request.again.empty())
            for (const int shard : collector.finished())
                notes[finishedEntry(merged, count, shard)] = "finished";
        collector.merger().note(notes);
        for (const int shard : shards)
            if (!collector.finished().contains(shard) && !result.stopped)
                problems.push_back(fmt::format(
                    "task {} did not finish: {}", shard,
                    collector.refusal(shard).value_or(oneLine(tasks->whyUnfinished(shard), 600))));
        tasks.reset();
        collector.clear();
    }
    const bool whole = request.again.empty() ? !result.stopped && problems.empty() : wasFinished;
    writer.finish(whole ? SweepState::finished : SweepState::stopped);
    if (!problems.empty() && !result.resumed && collector.merger().cells() == 0) {
        deleteSweep(request.database, writer.id());
        throw Error("{}", problems.front());
    }
    if (!problems.empty())
        throw Error(
            "{}{}. The rows so far are in {}#{}, and --resume measures what is missing", problems.front(),
            problems.size() > 1 ? fmt::format(" (nor did {})", formatCount(problems.size() - 1, "other"))
                                : "",
            request.database.string(), writer.id());
    result.seconds = reporter.seconds();
    return result;
}

} // namespace plateau
