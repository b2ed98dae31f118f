#include "core/run/run.h"

#include "core/analysis/explain/cells_to_inspect.h"
#include "core/model/masking.h"
#include "core/run/device_lock.h"
#include "core/run/execute/backends.h"
#include "core/run/follow_up.h"
#include "core/run/identity.h"
#include "core/run/inspect/inspector.h"
#include "core/run/kernel/compile_all.h"
#include "core/run/program/program_run.h"
#include "core/run/remote/relay.h"
#include "core/run/remote/tasks.h"
#include "core/run/resume.h"
#include "core/run/shape_searches.h"
#include "core/run/source_hints.h"
#include "core/spec/load.h"
#include "core/store/database.h"
#include "core/support/numbers.h"

namespace plateau {
namespace {

/// A sweep that this process drives, on this machine or over ssh.
class SweepRun {
public:
    SweepRun(const RunOptions& options, const Spec& spec, const Sweep& earlier, ProgressReporter& reporter)
        : options_(options), earlier_(earlier), reporter_(reporter), builds_(spec, options.request),
          variants_(builds_.variants()) {
        result_.paired = variants_.size() > 1;
    }

    RunResult run() {
        try {
            if (std::ranges::none_of(variants_, [](auto& variant) { return variant.plan->usesProperties(); }))
                checkAllowsSomething(variants_);
            open();
            searches_.emplace(options_, earlier_);
            const ExecutorFacts facts = executor_->setUp();
            checkAllowsSomething(variants_);
            if (options_.compileOnly || !facts.setting.absence.empty())
                compile(facts.setting);
            else if (options_.once)
                launchOnce();
            else
                measure(makeHeader(facts));
            const Executor::Tally tally = executor_->finish();
            result_.compiled = tally.compiled;
            result_.cached = tally.cached;
        } catch (const Stopped&) {
            result_.stopped = true;
        }
        // Measuring some cells again neither finishes a sweep nor leaves it unfinished.
        const bool whole = options_.again.empty() || options_.basis ? timed_ || !result_.stopped
                                                                    : earlier_.state == SweepState::finished;
        if (writer_)
            writer_->finish(whole ? SweepState::finished : SweepState::stopped);
        return result_;
    }

private:
    ExecutorContext context() { return {options_, builds_, variants_, *site_, reporter_, earlier_}; }

    void open() {
        const Placement& place = options_.request.place;
        const Plan& plan = *variants_.front().plan;
        reporter_.progress.searching = plan.spec().isSearched() && options_.again.empty();
        reporter_.progress.total = plan.spec().isSearched() ? 0 : plan.configurations();
        if (!place.host.empty())
            reporter_.progress.activity = "connecting to " + place.host;
        site_ = openSite(place.host, place.program, [this] { reporter_.beat(); });
        executor_ = makeExecutor(context());
        lock_.emplace(executor_->locks(), *site_, reporter_);
    }

    void compile(const CompileSetting& setting) {
        auto cells = compileAll(*executor_, builds_, variants_, reporter_);
        const Spec& spec = variants_.front().plan->spec();
        if (!spec.can().compiles)
            return;
        result_.compilation = {spec.name, spec.axes, {}, setting, std::move(cells)};
        if (result_.paired)
            result_.compilation->labels = {variants_[0].label, variants_[1].label};
    }

    std::size_t shapes() const { return variants_.front().plan->spec().shapes.size(); }

    Sweep makeHeader(const ExecutorFacts& facts) {
        Sweep header = describeSweep(*variants_.front().plan, builds_, options_.request);
        header.id = options_.basis ? 0 : earlier_.id;
        addFacts(header, facts, site_->host());
        countPruned(variants_, earlier_, header.space);
        header.space.searches = searchRecords(variants_, options_, earlier_);
        // A command's kernels are not known yet, but what is pruned needs a group to be counted in.
        for (std::size_t shape = 0; shape < shapes(); ++shape)
            for (std::size_t variant = 0; variant < variants_.size(); ++variant)
                if (Group group = executor_->groupOf(variant, shape);
                    !group.isForEveryKernel() || !header.space.pruned.empty())
                    header.groups.push_back(std::move(group));
        maskHeader(header);
        continueHeader(header, earlier_);
        return header;
    }

    SweepWriter& begin(const Sweep& header) {
        if (!writer_) {
            writer_.emplace(options_.database, header);
            result_.resumed = header.id != 0;
            result_.sweep = reporter_.progress.sweep = writer_->id();
            reporter_.report();
        }
        return *writer_;
    }

    void launchOnce() {
        for (std::size_t shape = 0; shape < shapes(); ++shape)
            traceAll(context(), dynamic_cast<LaunchExecutor&>(*executor_), shape);
    }

    void measure(const Sweep& header) {
        if (options_.againFor == Observable::time) {
            timeAll(header);
            timed_ = true;
        }
        SweepWriter& writer = begin(header);
        auto* launches = dynamic_cast<LaunchExecutor*>(executor_.get());
        if (launches == nullptr)
            return;
        Inspector inspector(context(), *launches);
        if (!inspector.hasWork())
            return;
        const auto table = inspector.tableSoFar(writer);
        // The last shape's data is still there.
        for (std::size_t shape = shapes(); shape-- > 0;)
            inspector.inspect(table, shape,
                              namedPoints(options_.again, variants_.front().plan->spec(), shape), writer);
        inspector.finish(writer);
        result_.problem = inspector.problem();
    }

    void timeAll(const Sweep& header) {
        Progress& progress = reporter_.progress;
        std::deque<ShapeWork> later;
        std::size_t cellsLater = 0;
        while (later.size() < shapes()) {
            const ShapeWork& work =
                later.emplace_back(workOn(later.size(), builds_, variants_, options_, earlier_));
            cellsLater += work.cells;
            progress.failed = progress.done += work.pruned;
        }
        progress.total = progress.done + cellsLater;
        for (; !later.empty(); later.pop_front()) {
            ShapeWork& work = later.front();
            cellsLater -= work.cells;
            const std::string shape = header.space.shapes[work.task.shape];
            Search& search = searches_->begin(work, header);
            Driver driver(*executor_, search, std::move(work.task), earlier_, reporter_);
            const ProgressReporter::Estimating estimating(reporter_, [&]() -> std::optional<double> {
                if (progress.searching)
                    progress.total = progress.done + driver.cellsLeft() + cellsLater;
                const auto left = driver.secondsLeft();
                return left ? std::optional(*left + static_cast<double>(cellsLater) * driver.secondsPerCell())
                            : std::nullopt;
            });
            // The sweep is stored only then, so that a reference that fails leaves no empty one behind.
            if (driver.prepare())
                driver.run(begin(header));
            if (const auto stop = searches_->end()) {
                SearchRecord record = header.space.searches.at(shape);
                record.stop = *stop;
                begin(header).endSearch(shape, record);
            }
        }
    }

    const RunOptions& options_;
    const Sweep& earlier_;
    ProgressReporter& reporter_;
    BuildPair builds_;
    std::vector<BuildVariant> variants_;
    std::unique_ptr<Site> site_;
    /// Outlives the executor's workers.
    std::optional<DeviceLock> lock_;
    std::unique_ptr<Executor> executor_;
    std::optional<ShapeSearches> searches_;
    std::optional<SweepWriter> writer_;
    /// Every cell has all its samples, whatever becomes of the profiling.
    bool timed_ = false;
    RunResult result_;
};

/// The sweep that the run adds to, whose request it then continues. Empty for a new one.
Sweep takeUpEarlier(RunOptions& options) {
    if (options.basis)
        return *options.basis;
    // Asked in any case, so that a file which is no database is refused before anything runs.
    const auto latest = findSweep(options.database, options.request);
    const auto id = options.sweep != 0 ? options.sweep : latest;
    if (!options.resume || id == 0)
        return {};
    refuseIfRunning(options.database, id);
    Sweep earlier = loadSweep(options.database, id);
    options.request = continuedRequest(options.request, earlier);
    return earlier;
}

/// Refuses what a search cannot do, and completes the request, so that the sweep and its tasks keep all of
/// it.
void settleSearch(RunOptions& options, const Spec& spec) {
    SweepRequest& request = options.request;
    if (request.search && !request.cells.empty())
        throw Error("--at names the cells to measure, so there is nothing to search for");
    const std::string why = request.search ? ""
                                           : fmt::format("a grid of over {} cells is searched, and ",
                                                         formatCount(maxListedPoints));
    if (spec.isSearched() && options.compileOnly)
        throw Error(
            "{}a search chooses what to compile by what it measures, so --compile-only does not apply", why);
    if (spec.isSearched() && request.shard.count > 1)
        throw Error("{}the parts of a search must learn from each other, which shards cannot; use --devices "
                    "or --slurm",
                    why);
    request.search = spec.isSearched();
    if (request.search && !request.seed)
        request.seed = std::random_device()() % 1'000'000;
    if (!request.from.empty())
        request.from = pinnedHintSource(request.from, spec.axes);
}

void checkInspectable(const RunOptions& options, const Spec& spec) {
    const SweepRequest& request = options.request;
    const bool inspects = request.profile || request.energy || options.againFor != Observable::time;
    if ((inspects || options.once) && !spec.can().timesLaunches)
        throw Error("{}", commandsAreOutOfReach);
    if (request.energy && spec.can().compiles && !spec.can().needsGpu)
        throw Error("--energy reads an NVIDIA card's counter, and this spec runs on the CPU");
    if (inspects && request.shard.count > 1 && !options.basis)
        throw Error(
            "a shard does not know where the plateau is; merge the shards, and then use `plateau next`");
}

/// No task of a sweep sees all of it, so one more is started once they have ended.
void inspectAfterTasks(const RunOptions& options, RunResult& result, const std::stop_token& stop,
                       const ProgressHandler& onProgress, bool onCard) {
    const bool profiles = options.request.profile || (options.profileOnGpu && onCard);
    for (const StepKind kind : {StepKind::profile, StepKind::energy}) {
        if (result.stopped || !(kind == StepKind::profile ? profiles : options.request.energy))
            continue;
        const auto steps = inspectionSteps(analyse(loadSweep(options.database, result.sweep)), kind);
        if (!steps.empty())
            result.stopped =
                runSweep(followUp(steps, options.database, result.sweep), stop, onProgress).stopped;
    }
}

} // namespace

RunResult runSweep(RunOptions options, const std::stop_token& stop, const ProgressHandler& onProgress) {
    ProgressReporter reporter(stop, onProgress);
    const std::string asTyped = std::exchange(options.request.spec, originOf(options.request.spec));
    const Sweep earlier = takeUpEarlier(options);
    unmaskSecrets(options.request);
    SweepRequest typed = options.request;
    typed.spec = asTyped; // Mistakes in it are named by that path.
    Spec spec = specOf(typed);
    if (earlier.request && !spec.can().findsKernels)
        adoptGrid(spec, earlier, (options.again.empty() || earlier.isSearched()) && !options.basis);
    if (!options.basis)
        settleSearch(options, spec);
    if (options.compileOnly && !spec.can().timesLaunches)
        throw Error("--compile-only fills Plateau's own cache, which a command does not use");
    checkInspectable(options, spec);
    if (spec.can().findsKernels && options.request.folder.empty())
        options.request.folder = std::filesystem::current_path();

    const Placement& place = options.request.place;
    const bool asTasks = !spec.can().findsKernels && (place.slurm || !place.devices.empty());
    RunResult result = spec.can().findsKernels ? sweepProgram(options, spec, earlier, reporter)
                       : asTasks               ? runAsTasks(options, spec, earlier, reporter)
                                               : SweepRun(options, spec, earlier, reporter).run();
    if (asTasks && options.againFor == Observable::time)
        inspectAfterTasks(options, result, stop, onProgress, spec.can().needsGpu);
    result.seconds = reporter.seconds();
    return result;
}

RunOptions resumeOptions(const std::filesystem::path& database, std::int64_t sweep) {
    const Sweep header = loadHeader(database, sweep);
    if (!header.request)
        throw Error("sweep {} was imported, so there is nothing to resume", header.id);
    RunOptions options{.request = *header.request, .database = database, .resume = true, .sweep = header.id};
    options.request.from.clear(); // Its own rows are the better guide by now, and that file may be gone.
    return options;
}

} // namespace plateau
