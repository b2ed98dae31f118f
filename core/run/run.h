#pragma once

// Runs a sweep to its end. Kernels and commands only ever run in worker processes.

#include "core/model/shard.h"
#include "core/spec/spec.h"

#include <functional>
#include <stop_token>

namespace plateau {

/// Where a sweep runs; by default on one device of this machine.
struct Placement {
    /// As ssh knows it.
    std::string host;
    /// Plateau's path there; empty to look for it.
    std::string program;
    /// Cards to share the grid among.
    std::vector<int> devices;
    bool slurm = false;
    /// The user's own options for the job array, and its size.
    std::vector<std::string> sbatch;
    int tasks = 4;

    bool any() const { return !host.empty() || !devices.empty() || slurm; }
};

struct RunRequest {
    /// With the user's axes, shapes and timing already applied.
    Spec spec;
    std::filesystem::path database;
    /// The CUDA device's index.
    int device = 0;
    /// A name for the build; by default its git commit, or else the start of its hash.
    std::string label;
    /// Compilers at once; zero for one on each core.
    unsigned jobs = 0;
    /// Takes up an earlier sweep and measures only what it lacks, new axis values included.
    bool resume = false;
    /// Which one; zero for the latest of the same spec or command. If there is none, a new sweep begins.
    std::int64_t sweep = 0;
    /// Also records the worst mismatch of cells that pass, and what a command printed.
    bool explain = false;
    /// Fills the cache, and measures and stores nothing.
    bool compileOnly = false;
    /// If any, the samples of both builds are interleaved, with the first against itself as a control. It
    /// replaces the spec's own.
    SecondBuild against;
    /// If any, these cells of the resumed sweep get a fresh row each, and nothing else is measured.
    std::vector<std::vector<Value>> again;
    /// The one shape at which they are; empty for every shape.
    std::string againShape;
    /// A resumed sweep runs where it did before, unless this says otherwise.
    Placement place;
    Shard shard;

    // For one task of several:
    /// The sweep so far. What it has is not measured again, and the task's build must be its build.
    std::shared_ptr<const Sweep> basis;
    /// A command is shown only `device`.
    bool ownsDevice = false;
    /// How many tasks share this machine's cores.
    unsigned sharers = 1;
};

struct Progress {
    /// Zero until the sweep is in the database.
    std::int64_t sweep = 0;
    /// "starting", "compiling", "measuring", "waiting for another sweep on this device" …
    std::string activity;
    /// Configurations, and of them those with a row and those that failed or were pruned.
    std::size_t total = 0;
    std::size_t done = 0;
    std::size_t failed = 0;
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
    /// Until the last row was on disk.
    double seconds = 0;
};

/// Blocks until the sweep is done or `stop` is requested, and leaves no process behind. A cell's failure is a
/// row. Throws Error if the sweep cannot start, or cannot go on because the database or the device fails.
RunResult runSweep(RunRequest request, const std::stop_token& stop = {},
                   const ProgressHandler& onProgress = {});

/// The request that resumes a stored sweep as it was begun. Overriding an axis of its spec then extends the
/// grid.
RunRequest resumeRequest(const std::filesystem::path& database, std::int64_t sweep);

} // namespace plateau
