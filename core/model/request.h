#pragma once

#include "core/model/search_terms.h"
#include "core/model/shard.h"
#include "core/model/timing.h"
#include "core/model/value.h"

#include <map>

namespace plateau {

/// Whole configurations, by the part of a sweep at which they are meant, as `Sweep::partOf` names it. Those
/// under
/// "" are meant at every part.
using CellsByPart = std::map<std::string, std::vector<std::vector<Pin>>>;

/// What makes the second build of a sweep that measures two together. The parts combine.
struct SecondBuild {
    /// Another spec file or built-in, with the same axes and buffers.
    std::string spec;
    /// Another source file for the same spec.
    std::string source;
    /// Compiler flags that only the second build gets.
    std::vector<std::string> flags;
    /// The git revisions of the first build and the second. With only one, the second is the files as they
    /// are.
    std::vector<std::string> revisions;
    /// None, or a name for each build.
    std::vector<std::string> labels;

    bool any() const { return !spec.empty() || !source.empty() || !flags.empty() || !revisions.empty(); }
    bool operator==(const SecondBuild&) const = default;
};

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
    bool operator==(const Placement&) const = default;
};

/// All that was asked for. The command line and the window both build one, and the sweep keeps it. What is
/// empty is left to the spec.
struct SweepRequest {
    /// Raised when a stored field changes its meaning. Fields may be added without.
    static constexpr int version = 1;

    /// A built-in's name, or a file's path, which is absolute once stored. Empty for a bare command.
    std::string spec;
    /// A bare command or a script's arguments, and the folder that a command or a Triton program runs in.
    std::vector<std::string> command;
    std::string folder;
    /// Of a Triton program, the kernels to sweep; all if there are none.
    std::vector<std::string> kernels;
    /// They replace the values of the spec's axes of these names, and add to those of a Triton program.
    std::vector<Axis> axes;
    std::vector<std::string> shapes;
    /// If any, only these cells of the grid are run.
    std::vector<std::vector<Pin>> cells;
    /// Whether to search the space, and not try all of it. One that is too large is searched in any case.
    bool search = false;
    Budget budget;
    /// Of the order in which cells are tried.
    std::optional<std::uint64_t> seed;
    /// A SOURCE whose fastest configurations are tried first.
    std::string from;
    std::optional<double> timeout;
    std::optional<CacheMode> cache;
    std::optional<TimingScope> scope;
    /// How often a command runs for each cell, and the file that it builds.
    std::optional<int> rounds;
    std::string binary;
    /// What is measured once the timing is done: counters at the pick and the edges, and the plateau's
    /// energy.
    bool profile = false;
    bool energy = false;
    /// It replaces the spec's own.
    SecondBuild against;
    /// A name for the build; by default its git commit, or else the start of its hash.
    std::string label;
    std::optional<int> device;
    /// Compilers at once; by default one for each core.
    std::optional<int> jobs;
    Placement place;
    Shard shard;

    /// Whether both are of the same spec, or the same command in one folder, and of the same shard, and were
    /// both given a second build or both not. `other` may leave out a script's arguments.
    bool isSameSweep(const SweepRequest& other) const;
    bool operator==(const SweepRequest&) const = default;
};

} // namespace plateau
