#pragma once

// What a runner and a worker say to each other: one JSON object a line. CONTRIBUTING.md outlines the
// exchange.

#include "core/model/known_facts.h"
#include "core/spec/job.h"
#include "core/support/process.h"
#include "core/worker/compile/kernel_resources.h"

#include <set>
#include <variant>

namespace plateau::protocol {

inline constexpr int version = 5;

// Each request is followed by its reply.

/// Both the first request and its reply.
struct Hello {
    int protocol = version;
};

struct ListDevices {};
struct DeviceList {
    std::string cpu;
    std::vector<std::string> gpus;
    std::string gpuProblem;
};

/// The first request to a Python interpreter. Its reply is Done, or from a Triton program Reached.
struct RunScript {
    std::vector<std::string> arguments;
    /// Where it runs, if there is such a folder; otherwise beside the script.
    std::string folder;
    /// Whether it is a Triton program, rather than a script that calls `serve`.
    bool autotuned = false;
    /// The only card that it is to see.
    std::optional<int> device;
    unsigned jobs = 1;
    double compileSeconds = 0;
};
/// A Triton program is about to launch a kernel with a new tuning key, and waits for GoOn.
struct Reached {
    std::string kernel;
    std::vector<std::pair<std::string, std::string>> key;
    /// Of each argument that has an element type.
    std::vector<std::string> types;
    std::vector<std::string> axes;
    /// Its configurations, with a value for each axis: those that its pruning leaves, and the others.
    std::vector<std::vector<std::string>> kept;
    std::vector<std::vector<std::string>> pruned;
    /// Whether Prune may be asked of others.
    bool prunes = false;
};
struct Prune {
    std::vector<std::string> axes;
    std::vector<std::vector<std::string>> cells;
};
struct Pruned {
    std::vector<bool> allowed;
};
/// Its reply is the next Reached, unless the program ends first.
struct GoOn {
    /// The configuration to launch. Empty leaves the choice to Triton.
    std::map<std::string, std::string> cell;
    /// If any, the launch raises this instead.
    std::string refusal;
};

struct OpenDevice {
    /// Otherwise the processor. A script chooses for itself.
    bool gpu = false;
    int index = 0;
    /// Where there is no card, the reply then says why, and only compiling is possible.
    bool optional = false;
};
struct DeviceFacts {
    std::string absence;
    std::string model;
    std::string id;
    /// What units are compiled for unless the spec says otherwise.
    std::string target;
    std::string driver;
    DeviceProperties properties;
    /// From a script: the callables that it offers as baselines, and the name of its reference.
    std::vector<std::string> baselines;
    std::string reference;
    /// Whether, for want of a reference, its cells are to be checked against each other.
    bool crossChecks = false;
    /// Whether it runs on a card, whether it does so in Triton's interpreter, and whether it answers
    /// Rehearse.
    bool gpu = false;
    bool interpreted = false;
    bool compilesAhead = false;
    /// What it has loaded so far. A script leaves the hashes empty.
    Inputs inputs;
};

/// Tries to take all of these locks, and takes none if it cannot. They are held until the worker ends.
struct Lock {
    std::vector<std::string> exclusive;
    std::vector<std::string> shared;
};
struct Locked {
    bool locked = false;
};

struct FindCompiler {
    CompilerKind compiler = CompilerKind::host;
};
struct CompilerFacts {
    std::string version;
};

struct PutSources {
    SourceFiles files;
};
struct TrimCache {
    /// The one that has ended, as in Problem.
    std::string run;
};
struct Done {};

/// The units differ only in their entries and in their macros' values.
struct Compile {
    std::vector<CompileUnit> units;
};
struct Compiled {
    bool ok = false;
    std::string log;
    std::string codeHash;
    /// How long it took when it was compiled, which may have been in an earlier sweep.
    double ms = 0;
    bool cached = false;
    /// Each is a zlib stream in hexadecimal, or empty.
    std::string code;
    std::string ptx;
    /// What the compiler and the linker read beside the sources that were sent.
    Inputs inputs;
    /// As Binary has them.
    std::vector<std::string> symbols;
    std::string compiler;
    bool prefersCompany = false;
    bool isCubin = false;
    std::optional<KernelResources> resources;
};
struct CompiledUnits {
    std::vector<Compiled> units;
};

/// Has a script call a cell until that needs a kernel which is not compiled yet. Its reply is an Outcome,
/// which then names the compilation that has begun.
struct Rehearse {
    Launch launch;
    std::map<std::string, double> shape;
};
struct AwaitCompilers {
    int ms = 0;
};
struct Compilation {
    int number = 0;
    bool cached = false;
    double seconds = 0;
};
/// Those that have ended since the last such reply.
struct CompilersDone {
    std::vector<Compilation> jobs;
};

/// Allocates and fills the arguments and works out the right results. Its reply is an Outcome.
struct Prepare {
    Problem problem;
};
/// Runs a cell once, which also warms it up, and verifies its outputs.
struct Check {
    Launch launch;
    /// Reports the worst mismatch even of a cell that passes.
    bool explain = false;
    /// False leaves the right values out of it.
    bool compare = true;
};
/// Loads a cell's code and tells its resources, without running it. Its reply is an Outcome.
struct Describe {
    Launch launch;
};
/// Times one launch.
struct Sample {
    Launch launch;
};
/// Counts over one launch, which is replayed on restored inputs as often as that takes. Its Outcome has those
/// of the counters that the device knows. Where it cannot count, the reply is a Failure, and the worker goes
/// on.
struct Profile {
    Launch launch;
    /// As CUPTI or perf names them.
    std::vector<std::string> counters;
};
/// Gives the counters back, so that later launches are timed as before. Its reply is Done.
struct EndProfile {};
/// Launches once, between the calls that start and stop an outside profiler. Its reply is an Outcome.
struct Trace {
    Launch launch;
};
/// Launches back to back. Its Outcome has the measurements "began" and "ended", in seconds of the monotonic
/// clock, and "launches"; and the time of one more launch right after.
struct Burst {
    Launch launch;
    double seconds = 0;
};
struct Outcome {
    Status status = Status::ok;
    std::string reason;
    /// The worker's state can no longer be trusted, so it must be replaced.
    bool spent = false;
    bool verified = false;
    /// Of a wrong result that needs no majority to tell: it stops short of where its peer writes, it is the
    /// peer that stops short, or it writes outside its arguments.
    bool fallsShort = false;
    bool goesFurther = false;
    bool outOfBounds = false;
    /// From Rehearse.
    std::optional<int> awaits;
    /// From Prepare, the tolerances; from Check, the worst mismatch.
    std::string note;
    /// From Sample.
    double ms = 0;
    Conditions conditions;
    bool deviceShared = false;
    /// From Prepare, Check and Describe, by name; core/model/measurement.h has their units.
    std::map<std::string, double> measurements;
    /// Which library it is.
    std::string version;
    /// From the Check of a script, which compiles as it runs.
    std::optional<Compiled> compiled;
    std::string launch;
    std::string preHook;
    /// What the code that this request had to load was built from. A script leaves the hashes empty.
    Inputs inputs;

    void measure(std::string_view name, std::optional<double> value) {
        if (value)
            measurements[std::string(name)] = *value;
    }
};

// These two need no open device. `card` is as DeviceFacts has it.

/// Its reply is an Outcome, with the limits of core/model/counters.h as its measurements.
struct MeasureLimits {
    std::string card;
};
/// The first begins to follow the card's energy counter.
struct WatchEnergy {
    std::string card;
};
struct EnergyStep {
    /// When the new reading was first seen, as in Burst.
    double seconds = 0;
    double millijoules = 0;
};
/// Since the last such reply.
struct EnergySteps {
    std::vector<EnergyStep> steps;
};

struct RunCommand {
    Invocation invocation;
    /// A regular expression that finds its times. Without one, it prints tables.
    std::string pattern;
    /// Folders in which to note the files that it opens.
    std::vector<std::string> watched;
};
struct CommandRun {
    /// With only the end of what it printed.
    Finished finished;
    /// Out of all that it printed: each table, or the text of each time.
    std::vector<std::string> results;
    /// Why those could not be kept.
    std::string problem;
    /// Code and data that were read meanwhile, and that were written. A file that has only just been made has
    /// no hash.
    Inputs read;
    std::set<std::string> written;
};

struct InspectFile {
    std::string path;
};
/// Both a request and its reply, which has the hashes filled in. A file that is missing has none.
struct HashFiles {
    Inputs files;
};

struct FileFacts {
    /// Changes whenever the file is written. Empty where there is no file.
    std::string stamp;
    std::string codeHash;
};

/// Not a reply: the user's code begins or has ended, so the time-out begins or ends with it.
struct Running {
    bool running = false;
};
/// In place of any reply: the sweep cannot go on.
struct Failure {
    std::string message;
};

using Message =
    std::variant<Hello, ListDevices, DeviceList, OpenDevice, DeviceFacts, Lock, Locked, FindCompiler,
                 CompilerFacts, PutSources, TrimCache, Done, Compile, CompiledUnits, Prepare, Check, Sample,
                 Outcome, RunCommand, CommandRun, InspectFile, FileFacts, Running, Failure, Describe,
                 HashFiles, RunScript, Reached, Prune, Pruned, GoOn, Rehearse, AwaitCompilers, CompilersDone,
                 Profile, EndProfile, Trace, Burst, MeasureLimits, WatchEnergy, EnergySteps>;

/// One line, without its newline.
std::string encode(const Message& message);
/// Throws Error where the line is no message. Fields that are left out take their defaults.
Message decode(std::string_view line);

} // namespace plateau::protocol
