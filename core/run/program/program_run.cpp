#include "core/run/program/program_run.h"

#include "core/model/masking.h"
#include "core/run/device_lock.h"
#include "core/run/identity.h"
#include "core/run/inspect/inspector.h"
#include "core/run/kernel/compile_all.h"
#include "core/run/program/program_executor.h"
#include "core/run/program/tuning.h"
#include "core/run/remote/relay.h"
#include "core/run/resume.h"
#include "core/run/shape_searches.h"
#include "core/support/lists.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

/// Where a program's own list is no large part of a search, all of it is measured first.
std::set<Point> ownToMeasure(const Tuning& tuning, const Plan& plan, const Budget& budget) {
    std::set<Point> own;
    for (const TuningSpec& build : tuning.builds)
        own.insert(build.own.begin(), build.own.end());
    if (static_cast<double>(2 * own.size()) > plan.survey(0)->count ||
        2 * own.size() > budget.cells.value_or(SIZE_MAX))
        return {};
    for (const Row& row : tuning.earlier.rows)
        own.erase(row.at);
    return own;
}

class ProgramRun {
public:
    ProgramRun(const RunOptions& options, const Spec& spec, const Sweep& earlier, ProgressReporter& reporter)
        : options_(options), earlier_(earlier), reporter_(reporter), builds_(spec, options.request),
          variants_(builds_.variants()),
          header_(describeSweep(*variants_.front().plan, builds_, options.request)) {
        result_.paired = variants_.size() > 1;
    }

    RunResult run() {
        try {
            const Placement& place = options_.request.place;
            if (!place.host.empty())
                reporter_.progress.activity = "connecting to " + place.host;
            site_ = openSite(place.host, place.program, [this] { reporter_.beat(); });
            executor_.emplace(context());
            inspector_.emplace(context(), *executor_);
            for (auto reached = reachNext(); !reached.empty(); reached = reachNext())
                visit(reached);
            conclude();
        } catch (const Stopped&) {
            result_.stopped = true;
        }
        // Measuring some cells again neither finishes a sweep nor leaves it unfinished.
        const bool whole = options_.again.empty() ? !result_.stopped && executor_->failure().empty()
                                                  : earlier_.state == SweepState::finished;
        if (writer_)
            writer_->finish(whole ? SweepState::finished : SweepState::stopped);
        return result_;
    }

private:
    ExecutorContext context() { return {options_, builds_, variants_, *site_, reporter_, earlier_}; }

    std::vector<protocol::Reached> reachNext() {
        Progress& progress = reporter_.progress;
        progress.activity = "running the program";
        progress.tuning = "";
        progress.secondsLeft.reset();
        progress.total = progress.done;
        return executor_->reachNext();
    }

    /// Why a launch is left to Triton; empty if it is swept.
    std::string obstacle(const std::vector<protocol::Reached>& reached) const {
        if (reached.size() < builds_.count())
            return "the second build does not reach it";
        if (!haveSameAxes(reached))
            return "its configurations have other parameters in the second build";
        return lock_ && executor_->device().id != device_ ? "it runs on another device than the first kernel"
                                                          : "";
    }

    void visit(const std::vector<protocol::Reached>& reached) {
        const std::string part = tuningOf(groupAt(reached.front()));
        if (const std::string why = obstacle(reached); !why.empty()) {
            leftOut_.push_back(fmt::format("{} was not swept, because {}", part, why));
            return;
        }
        reporter_.progress.tuning = part;
        reporter_.progress.fraction = 0;
        reporter_.progress.activity = "starting";
        const Tuning tuning =
            tuningAt(reached, options_, earlier_, [this](std::size_t build, const protocol::Prune& cells) {
                return executor_->allows(build, cells);
            });
        std::size_t next = 0;
        variants_ = builds_.variants([&](Spec& spec) { tuning.applyTo(spec, next++); });
        addMissing(axes_, axisNames(tuning.axes));
        anyNamed_ = anyNamed_ || !tuning.named.empty();
        if (!lock_)
            setUp();
        if (!options_.compileOnly && !options_.once)
            return measure(tuning, part);
        if (options_.compileOnly)
            compileAll(*executor_, builds_, variants_, reporter_);
        else if (!tuning.named.empty() || options_.request.cells.empty())
            traceAll(context(), *executor_, 0);
        chooseUntimed(tuning);
    }

    void setUp() {
        device_ = executor_->device().id;
        lock_.emplace(executor_->locks(), *site_, reporter_);
        addFacts(header_, executor_->setUp(), site_->host());
        header_.id = earlier_.id;
        header_.axes = earlier_.axes;
        header_.space = earlier_.space;
        maskHeader(header_);
        continueHeader(header_, earlier_);
    }

    /// The program goes on with the first of its own that runs.
    void chooseUntimed(const Tuning& tuning) {
        executor_->beginShape(0);
        for (std::size_t build = 0; build < builds_.count(); ++build) {
            const auto& own = tuning.builds[build].own;
            const auto runs = std::ranges::find_if(own, [&](const Point& at) {
                Trial trial{build, 0, at};
                return executor_->check(trial).status == Status::ok;
            });
            if (runs != own.end())
                executor_->choose(build, {variants_[build].plan->launch({0, *runs}).unit.defines});
        }
    }

    void measure(const Tuning& tuning, const std::string& part) {
        RunOptions own = options_;
        if (!options_.again.empty())
            own.again = {{"", tuning.named}};
        const bool wanted =
            !tuning.named.empty() || (options_.again.empty() && options_.request.cells.empty());
        Plan& plan = *variants_.front().plan;
        Sweep sketch{.axes = tuning.axes,
                     .space = {.shapes = {tuning.group.askedShape},
                               .searches = searchRecords(variants_, own, tuning.earlier)}};
        ShapeWork work = workOn(0, builds_, variants_, own, tuning.earlier);
        work.task.part = part;
        if (work.task.searched)
            work.task.afresh = ownToMeasure(tuning, plan, own.request.budget);

        auto& found = found_[tuning.group.kernel];
        ShapeSearches searches(own, tuning.earlier,
                               found.first == tuning.axes ? found.second : std::vector<Hints>());
        Search& search = searches.begin(work, sketch);
        Driver driver(*executor_, search, std::move(work.task), tuning.earlier, reporter_);
        if (wanted) {
            Progress& progress = reporter_.progress;
            progress.searching = !sketch.space.searches.empty() && own.again.empty();
            store(tuning, part, sketch);
            const ProgressReporter::Estimating estimating(reporter_, [&] {
                progress.total = progress.done + driver.cellsLeft();
                return driver.secondsLeft();
            });
            if (options_.againFor == Observable::time && driver.prepare())
                driver.run(*writer_);
            if (const auto stop = searches.end()) {
                header_.space.searches.at(part).stop = *stop;
                writer_->endSearch(part, header_.space.searches.at(part));
            }
            found = {tuning.axes, searches.found()};
            if (inspector_->hasWork())
                inspector_->inspect(inspector_->tableSoFar(*writer_), 0,
                                    namedPoints(own.again, plan.spec(), 0), *writer_);
        }
        for (std::size_t build = 0; build < builds_.count(); ++build)
            choose(tuning, build, driver);
    }

    /// Adds the launch to the sweep's plan, with a row for each configuration that its pruning leaves out.
    void store(const Tuning& tuning, const std::string& part, const Sweep& sketch) {
        SweepIndex index(header_);
        for (const Axis& axis : tuning.axes)
            for (const Value& value : axis.values)
                index.value(index.axis(axis.name), value);
        if (tuning.widened)
            header_.space.grids[part] = tuning.axes;
        for (const auto& entry : sketch.space.searches)
            header_.space.searches[part] = entry.second;
        header_.groups.clear();
        for (std::size_t variant = 0; variant < variants_.size(); ++variant)
            header_.groups.push_back(executor_->groupOf(variant, 0));
        if (!writer_) {
            writer_.emplace(options_.database, header_);
            result_.resumed = header_.id != 0;
            result_.sweep = reporter_.progress.sweep = writer_->id();
            reporter_.report();
        }
        writer_->extend(header_, tuning.axes);

        std::set<Point> stored;
        for (const Row& row : tuning.earlier.rows)
            stored.insert(row.at);
        const auto facts =
            std::make_shared<const Facts>(Facts{.reason = "the program's prune_configs_by leaves it out"});
        std::vector<std::pair<Group, Row>> rows;
        for (std::size_t variant = 0; !reporter_.progress.searching && variant < variants_.size(); ++variant)
            for (const Point& at : tuning.pruned[variant % 2])
                if (!stored.contains(at))
                    rows.emplace_back(header_.groups[variant],
                                      Row{.at = at, .status = Status::pruned, .details = facts});
        writer_->addRows(std::move(rows));
    }

    /// The fastest; but one that the program never had, only where others vouch for its result.
    void choose(const Tuning& tuning, std::size_t build, const Driver& driver) {
        const auto& own = tuning.builds[build].own;
        const auto ranked = driver.fastestFirst(build);
        const auto fastest = std::ranges::find_if(ranked, [&](const Point& at) {
            return std::ranges::binary_search(own, at) ||
                   (driver.hasMeasured() && executor_->hasMajority(build));
        });
        if (fastest != ranked.end())
            executor_->choose(build, {variants_[build].plan->launch({0, *fastest}).unit.defines});
        else if (driver.hasTimedOut())
            executor_->choose(build, {.refusal = fmt::format("no configuration of {} works, and some hang",
                                                             tuning.group.kernel)});
    }

    /// How the program failed, or what was asked of it in vain.
    std::string problem() const {
        const SweepRequest& request = options_.request;
        const std::string name = std::filesystem::path(request.spec).filename();
        if (!executor_->failure().empty())
            return executor_->failure();
        if (executor_->kernels().empty())
            return fmt::format("{} ran to its end and launched no kernel that has @triton.autotune; those in "
                               "other processes or inside torch.compile are out of reach. "
                               "To sweep any other function, hand it to plateau.serve() and name its axes "
                               "under [tool.plateau]: `plateau init python` writes an example",
                               name);
        for (const std::string& kernel : request.kernels)
            if (std::ranges::count(executor_->kernels(), kernel) == 0)
                return fmt::format("{} launched no autotuned kernel '{}', only {}", name, oneLine(kernel),
                                   joinAsList(executor_->kernels()));
        if (!lock_)
            return leftOut_.front();
        for (const Axis& axis : request.axes)
            if (std::ranges::none_of(axes_, [&](auto& own) { return equalsIgnoringCase(own, axis.name); }))
                return fmt::format("no kernel has an axis '{}'; theirs are {}", axis.name, joinAsList(axes_));
        if (!anyNamed_ && !(request.cells.empty() && options_.again.empty()))
            return fmt::format(
                "the cells to measure fit no kernel; give each of its axes that varies, among {}",
                joinAsList(axes_));
        return "";
    }

    void conclude() {
        result_.problem = problem();
        if (!writer_ && !result_.problem.empty())
            throw Error("{}", result_.problem);
        for (const std::string& why : leftOut_)
            if (writer_)
                writer_->addWarning({"not_swept", why + "."});
        if (writer_)
            inspector_->finish(*writer_);
        if (result_.problem.empty())
            result_.problem = inspector_->problem();
        const Executor::Tally tally = executor_->finish();
        result_.compiled = tally.compiled;
        result_.cached = tally.cached;
    }

    const RunOptions& options_;
    const Sweep& earlier_;
    ProgressReporter& reporter_;
    BuildPair builds_;
    std::vector<BuildVariant> variants_;
    Sweep header_;
    std::unique_ptr<Site> site_;
    /// Outlives the executor's workers.
    std::optional<DeviceLock> lock_;
    std::string device_;
    std::optional<ProgramExecutor> executor_;
    std::optional<Inspector> inspector_;
    std::optional<SweepWriter> writer_;
    /// By kernel: what its latest tuning keys have shown, on these axes.
    std::map<std::string, std::pair<std::vector<Axis>, std::vector<Hints>>> found_;
    /// Of all kernels that were swept.
    std::vector<std::string> axes_;
    bool anyNamed_ = false;
    std::vector<std::string> leftOut_;
    RunResult result_;
};

} // namespace

RunResult sweepProgram(const RunOptions& options, const Spec& spec, const Sweep& earlier,
                       ProgressReporter& reporter) {
    return ProgramRun(options, spec, earlier, reporter).run();
}

} // namespace plateau
