#pragma once

// Runs a sweep to its end. Kernels and commands only ever run in worker processes.

#include "core/model/sweep.h"
#include "core/run/compilation.h"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace plateau {

/// What is measured of cells that a sweep already has. For their time they get a fresh row each, failed or
/// not.
enum class Observable : std::uint8_t { time, counters, energy };
inline constexpr EnumNames<Observable, 3> observableName{{"time", "counters", "energy"}};

/// One run of a sweep. Only the request is stored with it.
struct RunOptions {
    SweepRequest request;
    std::filesystem::path database;
    /// Takes up an earlier sweep and measures only what it lacks, new axis values and shapes included. What
    /// the request leaves empty stays as it was asked for then.
    bool resume = false;
    /// Which one; zero for the latest of the same spec or command. If there is none, a new sweep begins.
    std::int64_t sweep = 0;
    /// Runs that sweep's failed cells again, but for those with a wrong result.
    bool retryFailed = false;
    /// Searches that sweep further, even if it was settled.
    bool searchOn = false;
    /// Also records the worst mismatch of cells that pass, and what a command printed. Without a card, it
    /// only compiles.
    bool explain = false;
    /// Fills the cache, and measures and stores nothing.
    bool compileOnly = false;
    /// Launches each cell once for an outside profiler, and measures and stores nothing.
    bool once = false;
    /// Profiles as if the request said so, if the sweep turns out to run on a card.
    bool profileOnGpu = false;
    /// If any, only these cells of the resumed sweep are measured.
    CellsByPart again;
    Observable againFor = Observable::time;

    /// Gets what a Triton program prints. By default that goes to standard error.
    std::function<void(std::string_view)> onPrinted;

    // For one task of several:
    /// The sweep so far. What it has is not measured again, and the task's build must be its build.
    std::shared_ptr<const Sweep> basis;
    /// How many tasks share this machine's cores.
    unsigned sharers = 1;
};

struct Progress {
    /// Zero until the sweep is in the database.
    std::int64_t sweep = 0;
    /// "starting", "compiling", "measuring", "waiting for another sweep on this device" …
    std::string activity;
    /// Of a Triton program: the kernel and tuning key that it waits at. Empty while it runs.
    std::optional<std::string> tuning;
    /// Configurations, and of them those with a row and those that failed or were pruned.
    std::size_t total = 0;
    std::size_t done = 0;
    std::size_t failed = 0;
    /// The total is then a guess, which moves.
    bool searching = false;
    /// Of all the work, later rounds of samples included. It never goes back.
    double fraction = 0;
    std::optional<double> secondsLeft;
};

/// Called on the thread that runs the sweep, at most ten times a second, and first as soon as `sweep` is
/// known.
using ProgressHandler = std::function<void(const Progress&)>;

struct RunResult {
    /// Zero if it was stopped before it was stored.
    std::int64_t sweep = 0;
    bool stopped = false;
    bool resumed = false;
    /// Whether it measured two builds together.
    bool paired = false;
    /// Units that were compiled, and those that came from the cache.
    std::size_t compiled = 0;
    std::size_t cached = 0;
    /// How a Triton program failed, or what was asked of it in vain. Its rows are stored all the same.
    std::string problem;
    /// Where a kernel was only compiled.
    std::optional<Compilation> compilation;
    /// Until the last row was on disk.
    double seconds = 0;
};

/// Blocks until the sweep is done or `stop` is requested, and leaves no process behind. A cell's failure is a
/// row. Throws Error if the sweep cannot start, or cannot go on because the database or the device fails.
RunResult runSweep(RunOptions options, const std::stop_token& stop = {},
                   const ProgressHandler& onProgress = {});

/// Resumes a stored sweep as it was asked for. Throws Error where it was imported.
RunOptions resumeOptions(const std::filesystem::path& database, std::int64_t sweep);

} // namespace plateau
