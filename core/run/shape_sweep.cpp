#include "core/run/shape_sweep.h"

#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

constexpr std::chrono::milliseconds aMoment(20);
/// How much work a GPU is given at once. A CPU gets one sample, so that this process sleeps while it is
/// timed.
constexpr double batchMs = 100;

/// The line of a compiler's log that says what is wrong.
std::string firstError(const std::string& log) {
    const auto lines = split(log, '\n');
    for (const char* mark : {"undefined reference", "error", "fatal"})
        for (const auto& line : lines)
            if (line.find(mark) != std::string::npos)
                return oneLine(line, 300);
    return oneLine(log, 300);
}

/// A template error can run to megabytes, in every cell.
std::string shortLog(const std::string& log) {
    constexpr std::size_t mostBytes = 16'000;
    return log.size() <= mostBytes
               ? log
               : log.substr(0, log.rfind('\n', mostBytes) + 1) + "[the rest is left out]\n";
}

} // namespace

ShapeSweep::ShapeSweep(Session& session, Rig& rig, CompilePool& pool, std::size_t shape, Group group)
    : session_(session), rig_(rig), pool_(pool), shape_(shape), group_(std::move(group)),
      overlap_(session.plan.spec().backend == Backend::cuda &&
               session.plan.spec().timing.scope == TimingScope::kernel),
      rounds_(session.plan.spec().timing, std::random_device()()) {}

void ShapeSweep::run() {
    takeStock();
    if (unsubmitted_.empty())
        return;
    const auto storeWarnings = [this] {
        for (const auto& warning : watch_.warnings())
            session_.writer->addWarning(warning);
    };
    try {
        measureAll();
    } catch (const Stopped&) {
        storeWarnings();
        throw;
    }
    storeWarnings();
}

/// Stores the cells that will not run, and works out which of the others an earlier run left unfinished.
void ShapeSweep::takeStock() {
    std::map<std::vector<std::uint32_t>, std::vector<const Row*>> earlier;
    for (const auto& row : session_.earlier.rows)
        if (session_.earlier.groups[row.group].askedShape == group_.askedShape)
            earlier[row.at].push_back(&row);

    const auto& cells = session_.plan.cells();
    std::vector<std::size_t> alive;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (cells[cell].shape != shape_)
            continue;
        const auto& rows = earlier[cells[cell].at];
        if (std::ranges::any_of(rows, [](const Row* row) { return row->status != Status::ok; })) {
            session_.count(true);
        } else if (!cells[cell].skipped.empty()) {
            Group group = group_;
            if (!cells[cell].coveredShape.empty())
                group.shape = cells[cell].coveredShape;
            const Facts facts{.reason = cells[cell].skipped, .takenAt = timestamp()};
            session_.writer->addRow(group, {.at = cells[cell].at,
                                            .status = Status::pruned,
                                            .details = std::make_shared<const Facts>(facts)});
            session_.count(true);
        } else {
            alive.push_back(cell);
            for (const Row* row : rows)
                for (const double ms : row->samples)
                    rounds_.record(cell, ms);
        }
    }
    for (const auto cell : alive) {
        if (rounds_.satisfied(cell))
            session_.count(false);
        else
            unsubmitted_.push_back(cell);
    }
    // Only cells that this run has verified may be sampled; admit() wakes them.
    rounds_.retireAll();
    std::shuffle(unsubmitted_.begin(), unsubmitted_.end(), std::mt19937_64(std::random_device()()));
    unadmitted_ = unsubmitted_.size();
}

void ShapeSweep::submitMore() {
    // Where compilers would disturb the timing, they work in bursts, so that cells still fill in all along.
    for (std::size_t room = overlap_ ? unsubmitted_.size() : 4 * pool_.jobs();
         room > 0 && !unsubmitted_.empty(); --room) {
        pool_.submit(unsubmitted_.back(), launchOf(unsubmitted_.back()).unit);
        unsubmitted_.pop_back();
    }
    if (overlap_)
        return;
    session_.monitor.progress.activity = "compiling";
    while (!pool_.waitUntilIdle(aMoment))
        session_.monitor.beat();
    session_.monitor.progress.activity = "measuring";
}

void ShapeSweep::measureAll() {
    Monitor& monitor = session_.monitor;
    submitMore();
    monitor.progress.activity = "preparing the data";
    prepared_ = rig_.prepare(session_.plan.problem(shape_));
    while (true) {
        monitor.progress.activity =
            overlap_ && !pool_.waitUntilIdle({}) ? "compiling and measuring" : "measuring";
        monitor.beat();
        sampleSentinel();
        if (admitNext({}))
            continue;
        if (!unsubmitted_.empty()) {
            submitMore();
        } else if (const auto cells = rounds_.next(unadmitted_ == 0, overlap_ ? batchMs : 0);
                   !cells.empty()) {
            sample(cells);
        } else if (unadmitted_ == 0) {
            return;
        } else {
            admitNext(aMoment);
        }
    }
}

bool ShapeSweep::admitNext(std::chrono::milliseconds wait) {
    const auto ready = pool_.take(wait);
    if (!ready)
        return false;
    const Stopwatch stopwatch;
    admit(ready->cell, ready->compiled);
    admitSeconds_ += stopwatch.seconds();
    ++admitted_;
    --unadmitted_;
    return true;
}

/// Verifies a freshly compiled cell, and stores its row with a first sample.
void ShapeSweep::admit(std::size_t cell, const protocol::Compiled& compiled) {
    const Launch launch = launchOf(cell);
    Facts facts{.log = shortLog(compiled.log),
                .deviceId = rig_.device().id,
                .codeHash = compiled.codeHash,
                .launch = session_.plan.describeLaunch(launch),
                .buildVerified = compiled.ok,
                .compileMs = compiled.ms > 0 ? std::optional(compiled.ms) : std::nullopt};
    session_.count(false);
    if (!compiled.ok)
        return fail(cell, {.status = Status::compileFailed, .reason = firstError(compiled.log)}, facts);
    if (prepared_.status != Status::ok)
        return fail(cell, prepared_, facts);

    const auto [checked, printed] = rig_.measure({protocol::Check{launch, session_.request.explain}}).front();
    facts.log += printed;
    facts.outputVerified = checked.verified;
    facts.registers = checked.registers;
    facts.sharedBytes = checked.sharedBytes;
    facts.localBytes = checked.localBytes;
    facts.blocksPerSm = checked.blocksPerSm;
    facts.occupancy = checked.occupancy;
    facts.allocateMs = prepared_.allocateMs;
    facts.copyMs = prepared_.copyMs;
    if (!prepared_.note.empty())
        facts.extras.emplace_back("tolerance", Value::word(prepared_.note));
    if (!checked.note.empty())
        facts.extras.emplace_back("worst mismatch", Value::word(checked.note));
    if (checked.status != Status::ok)
        return fail(cell, checked, facts);

    verified_[cell].facts = facts;
    if (const auto timed = timeCells({cell}); !timed.empty()) {
        const protocol::Outcome& first = timed.front().second;
        facts.takenAt = first.conditions.takenAt;
        facts.conditions = {first.conditions};
        verified_[cell].row =
            session_.writer->addRow(group_, {.at = session_.plan.cells()[cell].at,
                                             .samples = {first.ms},
                                             .details = std::make_shared<const Facts>(std::move(facts))});
        rounds_.record(cell, first.ms);
    }
}

void ShapeSweep::sample(const std::vector<std::size_t>& cells) {
    for (const auto& [cell, outcome] : timeCells(cells)) {
        session_.writer->addSample(verified_.at(cell).row, outcome.ms, outcome.conditions);
        rounds_.record(cell, outcome.ms);
    }
}

void ShapeSweep::sampleSentinel() {
    // The fastest of the first few, so that it costs little and resembles the cells that matter.
    if (!sentinel_ && (verified_.size() >= 8 || unadmitted_ == 0))
        sentinel_ = rounds_.fastest(false);
    if (!sentinel_ || !verified_.contains(*sentinel_) ||
        sinceSentinel_.milliseconds() < std::max(200.0, 50 * sentinelMs_))
        return;
    for (const auto& [cell, outcome] : timeCells({*sentinel_})) {
        session_.writer->addSample(verified_.at(cell).row, outcome.ms, outcome.conditions, true);
        sentinelMs_ = outcome.ms;
        watch_.observeSentinel(outcome.ms);
    }
    sinceSentinel_.restart();
}

std::vector<std::pair<std::size_t, protocol::Outcome>>
ShapeSweep::timeCells(const std::vector<std::size_t>& cells) {
    const Stopwatch stopwatch;
    std::vector<protocol::Message> requests;
    requests.reserve(cells.size());
    for (const auto cell : cells)
        requests.emplace_back(protocol::Sample{launchOf(cell)});
    auto results = rig_.measure(requests);

    std::vector<std::pair<std::size_t, protocol::Outcome>> timed;
    double ms = 0;
    for (std::size_t i = 0; i < results.size(); ++i) {
        protocol::Outcome& outcome = results[i].outcome;
        if (outcome.status == Status::ok && outcome.ms <= 0)
            outcome = {.status = Status::launchFailed,
                       .reason = "it took no measurable time; did it launch anything?"};
        if (outcome.status == Status::ok) {
            watch_.observe(outcome);
            ms += outcome.ms;
            timed.emplace_back(cells[i], outcome);
        } else {
            Facts facts = verified_.at(cells[i]).facts;
            facts.log += results[i].printed;
            fail(cells[i], outcome, std::move(facts));
        }
    }
    if (timed.size() == cells.size()) { // A time-out would spoil the estimate of the time left.
        samplesTaken_ += timed.size();
        sampledMs_ += ms;
        sampleOverheadSeconds_ += stopwatch.seconds() - ms / 1e3;
    }
    return timed;
}

void ShapeSweep::fail(std::size_t cell, const protocol::Outcome& outcome, Facts facts) {
    facts.reason = outcome.reason;
    facts.takenAt = timestamp();
    session_.writer->addRow(group_, {.at = session_.plan.cells()[cell].at,
                                     .status = outcome.status,
                                     .details = std::make_shared<const Facts>(std::move(facts))});
    ++session_.monitor.progress.failed;
    rounds_.drop(cell);
    verified_.erase(cell);
}

Launch ShapeSweep::launchOf(std::size_t cell) {
    Launch launch = session_.plan.launch(session_.plan.cells()[cell]);
    launch.unit.target = rig_.target();
    return launch;
}

double ShapeSweep::secondsPerCell() const {
    if (samplesTaken_ == 0 || admitted_ == 0)
        return 0;
    const auto& timing = session_.plan.spec().timing;
    const double perSample = (sampleOverheadSeconds_ + sampledMs_ / 1e3) / static_cast<double>(samplesTaken_);
    return admitSeconds_ / static_cast<double>(admitted_) +
           perSample * (timing.samples + timing.slowSamples) / 2;
}

std::optional<double> ShapeSweep::secondsLeft() const {
    if (admitted_ < 3 && unadmitted_ > 0)
        return std::nullopt;
    const auto [samples, ms] = rounds_.owed();
    const double owed = ms / 1e3 + static_cast<double>(samples) * sampleOverheadSeconds_ /
                                       static_cast<double>(std::max<std::size_t>(samplesTaken_, 1));
    const double measuring = static_cast<double>(unadmitted_) * secondsPerCell();
    const CompilePool::Tally tally = pool_.tally();
    const double perUnit =
        tally.seconds / static_cast<double>(std::max<std::size_t>(tally.compiled + tally.cached, 1));
    const double compiling =
        static_cast<double>(tally.unfinished + unsubmitted_.size()) * perUnit / pool_.jobs();
    // A quarter of the measuring is saved for when the last cell is compiled.
    return owed + (overlap_ ? std::max(compiling + measuring / 4, measuring) : compiling + measuring);
}

} // namespace plateau
