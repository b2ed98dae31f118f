#include "core/run/shape_sweep.h"

#include <algorithm>
#include <csignal>

namespace plateau {
namespace {

constexpr std::chrono::milliseconds aMoment(20);
/// How much work a GPU is given at once. A CPU gets one sample, so that this process sleeps while it is
/// timed.
constexpr double batchMs = 100;

TimingSpec timingFor(const Session& session) {
    TimingSpec timing = session.plan().spec().timing;
    // A slow cell matters as much as any to a comparison.
    if (session.paired())
        timing.slowSamples = timing.samples;
    if (session.request.again.empty())
        return timing;
    // More than the first attempt had, so that the fresh samples decide the median.
    std::set<std::vector<std::uint32_t>> places;
    for (std::size_t cell = 0; cell < session.duties.size(); ++cell)
        if (session.duties[cell] == Duty::afresh)
            places.insert(session.plan().cells()[cell].at);
    int count = 2 * timing.samples + 1;
    for (const Row& row : session.earlier.rows)
        if (places.contains(row.at))
            count = std::max(count, std::min(static_cast<int>(row.samples.size()), timing.maxSamples) + 2);
    timing.slowSamples = timing.samples = timing.maxSamples = count;
    return timing;
}

} // namespace

Trial* ShapeSweep::TrialGroup::lead() {
    const auto found = std::ranges::find_if(entries, &Trial::alive);
    return found == entries.end() ? nullptr : &*found;
}

ShapeSweep::ShapeSweep(Session& session, CompilePool& pool, std::vector<VariantOnShape> tracks)
    : session_(session), pool_(pool), tracks_(std::move(tracks)), timing_(timingFor(session)),
      overlap_(session.plan().spec().backend == Backend::cuda && timing_.scope == TimingScope::kernel),
      rounds_(timing_, random_()), pace_(timing_, tracks_.size(), overlap_) {}

void ShapeSweep::run() {
    for (const Trial& entry : pruned_)
        entry.skip(*session_.writer);
    if (unadmitted_ == 0)
        return;
    const auto storeWarnings = [this] {
        for (const auto& warning : watch_.warnings())
            session_.writer->addWarning(warning);
    };
    anchor_ = ResumeCheck::of(tracks_.front(), session_.earlier);
    try {
        measureAll();
        settleDoubts();
        if (const auto warning = anchor_ ? anchor_->verdict() : std::nullopt)
            session_.writer->addWarning(*warning);
    } catch (const Stopped&) {
        storeWarnings();
        throw;
    }
    storeWarnings();
}

/// Sets aside the cells that will not run, and works out which of the others an earlier run left unfinished.
void ShapeSweep::takeStock() {
    std::map<std::vector<std::uint32_t>, std::vector<const Row*>> earlier;
    for (const auto& row : session_.earlier.rows)
        if (session_.earlier.groups[row.group].askedShape == tracks_.front().group.askedShape)
            earlier[row.at].push_back(&row);

    const auto& cells = session_.plan().cells();
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
        if (cells[cell].shape == tracks_.front().shape && session_.duties[cell] != Duty::none)
            enlist(cell, earlier[cells[cell].at]);
    for (std::size_t team = 0; team < teams_.size(); ++team) {
        if (rounds_.satisfied(team))
            session_.count(teams_[team].failed);
        else
            unsubmitted_.push_back(team);
    }
    // Only cells that this run has verified may be sampled; admit() wakes them.
    rounds_.retireAll();
    std::shuffle(unsubmitted_.begin(), unsubmitted_.end(), random_);
    unadmitted_ = unsubmitted_.size();
}

void ShapeSweep::enlist(std::size_t cell, const std::vector<const Row*>& earlier) {
    TrialGroup team;
    for (const VariantOnShape& track : tracks_) {
        auto rows = earlier;
        std::erase_if(rows,
                      [&](const Row* row) { return !track.lane->owns(session_.earlier.groups[row->group]); });
        const PlannedCell& planned = track.lane->plan->cells()[cell];
        const bool failed =
            std::ranges::any_of(rows, [](const Row* row) { return row->status != Status::ok; });
        if (!failed && !planned.skipped.empty())
            pruned_.emplace_back(track, planned);
        if (failed || !planned.skipped.empty()) {
            team.failed = true;
            continue;
        }
        for (const Row* row : session_.duties[cell] == Duty::complete ? rows : std::vector<const Row*>{}) {
            for (const double ms : row->samples) {
                if (team.entries.empty())
                    rounds_.record(teams_.size(), ms);
                if (session_.paired())
                    doubts_.record(teams_.size(), track.position, ms);
            }
        }
        team.entries.emplace_back(track, planned);
    }
    doubts_.settle(teams_.size(), true); // Until this run has verified it.
    if (team.entries.empty())
        session_.count(true);
    else
        teams_.push_back(std::move(team));
}

void ShapeSweep::prepare() {
    takeStock();
    if (unsubmitted_.empty())
        return;
    if (overlap_)
        submitMore();
    session_.reporter.progress.activity = "preparing the data";
    for (VariantOnShape& track : tracks_) {
        const auto sharer = std::ranges::find(tracks_, track.rig, &VariantOnShape::rig);
        Problem problem = track.lane->plan->problem(track.shape);
        problem.referenceLaunch.unit.target = track.rig->target(track.lane->plan->spec());
        track.prepared = &*sharer == &track ? track.rig->prepare(std::move(problem)) : sharer->prepared;
    }
}

void ShapeSweep::admitBaselines() {
    const VariantOnShape& track = tracks_.front();
    std::vector<std::string> names = track.rig->device().baselines;
    for (const auto& baseline : track.lane->plan->spec().baselines)
        names.push_back(baseline.name);
    for (std::size_t i = 0; i < names.size() && session_.request.again.empty() && !session_.request.explain;
         ++i) {
        Trial entry(track, i, names[i]);
        if (const Launch launch = entry.launch(); launch.unit.compiler == CompilerKind::library) {
            const auto loaded = track.rig->describe(launch);
            if (loaded.status != Status::ok) {
                session_.writer->addWarning(
                    {"no_baseline", fmt::format("The baseline {} was left out, since it cannot be loaded: "
                                                "{}. Install it to see the cells against it.",
                                                names[i], loaded.reason)});
                continue;
            }
            if (!loaded.reason.empty())
                session_.writer->addWarning(
                    {"slow_baseline", fmt::format("The baseline {} is slower than it could be: {}.", names[i],
                                                  loaded.reason)});
        }
        entry.adopt({.ok = true}, *session_.writer);
        entry.verify(*session_.writer, false);
        if (!entry.alive())
            continue;
        baselines_.push_back(teams_.size());
        rounds_.accompany(teams_.size());
        teams_.push_back({{entry}});
        sample({baselines_.back()});
    }
}

void ShapeSweep::submitMore() {
    // Where compilers would disturb the timing, they work in bursts, so that cells still fill in all along.
    for (std::size_t room = overlap_ ? unsubmitted_.size() : 4 * pool_.jobs();
         room > 0 && !unsubmitted_.empty(); --room, unsubmitted_.pop_back()) {
        TrialGroup& team = teams_[unsubmitted_.back()];
        for (const Trial& entry : team.entries)
            pool_.submit(unsubmitted_.back() * tracks_.size() + team.uncompiled++, entry.launch().unit);
    }
    if (overlap_)
        return;
    session_.reporter.progress.activity = "compiling";
    while (!pool_.waitUntilIdle(aMoment))
        session_.reporter.beat();
    session_.reporter.progress.activity = "measuring";
}

void ShapeSweep::measureAll() {
    ProgressReporter& reporter = session_.reporter;
    admitBaselines();
    while (true) {
        reporter.progress.activity =
            overlap_ && !pool_.waitUntilIdle({}) ? "compiling and measuring" : "measuring";
        reporter.beat();
        sampleSentinel();
        if (admitNext({}))
            continue;
        if (!unsubmitted_.empty()) {
            submitMore();
        } else if (const auto teams = rounds_.next(
                       unadmitted_ == 0, overlap_ ? batchMs / static_cast<double>(tracks_.size()) : 0);
                   !teams.empty()) {
            sample(teams);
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
    if (!ready->compiled.ok && ready->compiled.log.find("Terminated") != std::string::npos)
        waitIfTerminated({.signal = SIGTERM}, [this] { session_.reporter.beat(); });
    const std::size_t team = ready->cell / tracks_.size();
    teams_[team].entries[ready->cell % tracks_.size()].adopt(ready->compiled, *session_.writer);
    if (--teams_[team].uncompiled == 0)
        admit(team);
    return true;
}

/// Verifies a freshly compiled cell, and stores its rows with a first sample.
void ShapeSweep::admit(std::size_t team) {
    const Stopwatch stopwatch;
    auto& entries = teams_[team].entries;
    session_.count(teams_[team].failed);
    for (Trial& entry : entries)
        entry.verify(*session_.writer, session_.request.explain);
    if (!std::ranges::all_of(entries, &Trial::alive))
        noteFailure(team);
    doubts_.settle(team, teams_[team].failed || (entries.size() > 1 && entries[0].sameCodeAs(entries[1])));
    sample({team});
    pace_.admitted(stopwatch.seconds());
    ++admitted_;
    --unadmitted_;
}

void ShapeSweep::noteFailure(std::size_t team) {
    const bool isCell = teams_[team].entries.front().baselineName().empty();
    if (!std::exchange(teams_[team].failed, true) && isCell)
        ++session_.reporter.progress.failed;
    doubts_.settle(team, true);
    if (teams_[team].lead() == nullptr)
        rounds_.drop(team);
}

void ShapeSweep::sampleSentinel() {
    // The fastest of the first few, so that it costs little and resembles the cells that matter.
    if (!sentinel_ && (admitted_ >= 8 || unadmitted_ == 0))
        sentinel_ = rounds_.fastest(false);
    Trial* entry = sentinel_ ? teams_[*sentinel_].lead() : nullptr;
    if (entry == nullptr || sinceSentinel_.milliseconds() < std::max(200.0, 50 * sentinelMs_))
        return;
    time({{*sentinel_, entry}}, true);
    // The cells' samples are spread over the whole sweep, so those of a baseline must be too.
    sample(baselines_);
    if (anchor_)
        anchor_->sample();
    sinceSentinel_.restart();
}

double ShapeSweep::allowance() const {
    return std::max(3 * pace_.secondsPerCell() * static_cast<double>(admitted_), 5.0);
}

void ShapeSweep::settleDoubts() {
    if (!session_.paired())
        return;
    session_.reporter.progress.activity = "measuring the unclear cells again";
    for (settling_.emplace(); settling_->seconds() < allowance();) {
        auto teams = doubts_.unclear(static_cast<std::size_t>(timing_.maxSamples));
        if (teams.empty())
            return;
        // Judging after every single sample would give chance too many tries.
        for (int round = 0; round < 4; ++round) {
            std::shuffle(teams.begin(), teams.end(), random_);
            for (const auto team : teams) {
                session_.reporter.beat();
                sampleSentinel();
                sample({team});
            }
        }
    }
}

void ShapeSweep::sample(const std::vector<std::size_t>& teams) {
    std::vector<std::pair<std::size_t, Trial*>> turns;
    for (const auto team : teams) {
        const auto start = std::ssize(turns);
        for (Trial& entry : teams_[team].entries)
            if (entry.alive())
                turns.emplace_back(team, &entry);
        std::shuffle(turns.begin() + start, turns.end(), random_);
    }
    if (overlap_ && !turns.empty())
        return time(turns, false);
    for (const auto& turn : turns)
        time({turn}, false);
}

void ShapeSweep::time(const std::vector<std::pair<std::size_t, Trial*>>& turns, bool sentinel) {
    const Stopwatch stopwatch;
    std::vector<protocol::Message> requests;
    requests.reserve(turns.size());
    for (const auto& turn : turns)
        requests.emplace_back(protocol::Sample{turn.second->launch()});
    auto results = turns.front().second->track().rig->measure(requests);

    std::size_t timed = 0;
    double ms = 0;
    for (std::size_t i = 0; i < results.size(); ++i) {
        const auto [team, entry] = turns[i];
        protocol::Outcome& outcome = results[i].outcome;
        if (outcome.status == Status::ok && outcome.ms <= 0)
            outcome = {.status = Status::launchFailed,
                       .reason = "it took no measurable time; did it launch anything?"};
        if (outcome.status != Status::ok) {
            entry->fail(results[i], *session_.writer);
            noteFailure(team);
            continue;
        }
        ++timed;
        ms += outcome.ms;
        watch_.observe(outcome);
        entry->addSample(outcome, *session_.writer, sentinel);
        if (sentinel) {
            sentinelMs_ = outcome.ms;
            watch_.observeSentinel(outcome.ms);
            continue;
        }
        if (entry == teams_[team].lead())
            rounds_.record(team, outcome.ms);
        if (session_.paired())
            doubts_.record(team, entry->track().position, outcome.ms);
    }
    if (timed == turns.size()) // A time-out would spoil the estimate of the time left.
        pace_.sampled(timed, ms, stopwatch.seconds());
}

} // namespace plateau
