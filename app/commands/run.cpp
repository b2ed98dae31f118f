#include "app/commands/commands.h"
#include "app/commands/place_flags.h"
#include "app/commands/terminal_run.h"
#include "core/spec/load.h"
#include "core/spec/overrides.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/process.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau::commands {
namespace {

void checkWhatToRun(const std::string& name, bool hasCommand) {
    if (hasCommand && !name.empty() && !name.ends_with(".py"))
        throw Error("give a spec or a command after --, not both");
    if (!hasCommand && name.empty())
        throw Error("say what to run: a spec file, a built-in such as gemm-cpu, or a command after --");
    if (!name.ends_with(".toml") && !name.ends_with(".py") && name.find('/') != std::string::npos &&
        findProgram(name))
        throw Error("{0} is a program, not a spec; to sweep it, put it after two dashes: -- {0}", name);
}

void checkFlagsApply(const RunOptions& options, bool json) {
    const SweepRequest& request = options.request;
    if (options.retryFailed && !options.resume)
        throw Error("--retry-failed goes with --resume, which takes up the sweep whose cells failed");
    for (const auto& [given, flag] : {std::pair(json, "--json"),
                                      {!request.label.empty(), "--label"},
                                      {request.profile, "--profile"},
                                      {request.energy, "--energy"},
                                      {options.once && options.compileOnly, "--once"},
                                      {options.once && request.search, "a search"}})
        if (given && (options.compileOnly || options.once))
            throw Error("{} measures and stores nothing, so {} does not apply",
                        options.compileOnly ? "--compile-only" : "--once", flag);
    if (request.device && !request.place.devices.empty())
        throw Error("give --device or --devices, not both");
    if (!request.jobs && !request.device)
        return;
    const Abilities can = request.spec.empty() ? Abilities() : loadSpec(request.spec).can();
    if (request.jobs && !can.timesLaunches)
        throw Error(
            "--jobs is the number of compilers that Plateau starts, and it starts none for a command");
    if (request.device && can.compiles && !can.needsGpu)
        throw Error("--device chooses a GPU, and this spec runs on the CPU");
}

} // namespace

int run(const Arguments& arguments) {
    const auto divide = std::ranges::find(arguments, "--");
    RunOptions options;
    SweepRequest& request = options.request;
    SecondBuild& against = request.against;
    std::string database = defaultDatabase();
    bool json = false;

    Flags flags("plateau run", "Sweeps a spec, a Triton program, a built-in or a command, stores every row, "
                               "and prints the reading.");
    flags.text("SPEC", "", request.spec,
               "A .toml file, a .py script, or a name from `plateau list --builtins`");
    flags.text("--db", "FILE", database, "The database; by default " + database);
    flags.texts("--kernel", "NAME", request.kernels,
                "Of a Triton program, sweep only this kernel; repeat it for several");
    flags.handle(
        "--axis", "NAME=V,V,...", [&](const std::string& text) { request.axes.push_back(parseAxis(text)); },
        "An axis's values; ranges are 8..32, 16..128:16 or 4..64:x2", true);
    flags.handle(
        "--at", "NAME=VALUE,...", [&](const std::string& text) { request.cells.push_back(parseCell(text)); },
        "Measure only this cell of the grid; repeat it for several", true);
    flags.toggle("--search", request.search,
                 "Search for the plateau until it is settled, and do not try everything");
    flags.handle(
        "--budget", "CELLS|30s|5m", [&](const std::string& text) { request.budget = Budget::parse(text); },
        "Search, within so many configurations or so much time");
    flags.handle(
        "--seed", "N", [&](const std::string& text) { request.seed = parseSeed(text); },
        "Sets the order in which configurations are tried");
    flags.text("--from", "SOURCE", request.from, "Start from the plateau of another build or card");
    addRequestFlags(flags, request);
    flags.toggle("--profile", request.profile,
                 "Afterwards, read hardware counters at the pick and on both sides of each edge");
    flags.toggle("--energy", request.energy, "Afterwards, measure the energy of the plateau's cells");
    flags.toggle("--resume", options.resume, "Measure only what the latest such sweep lacks");
    flags.toggle("--retry-failed", options.retryFailed, "With --resume, also run its failed cells again");
    flags.text("--label", "NAME", request.label, "A name for this build");
    flags.count(
        "--rounds", 1, [&](int count) { request.rounds = count; },
        "How often a command runs for each cell; once by default");
    flags.count(
        "--jobs", 1, [&](int count) { request.jobs = count; },
        "Compilers at once; by default one for each core");
    flags.text("--against", "SPEC", against.spec,
               "Measure a second build together with this one: another spec");
    flags.text("--against-source", "FILE", against.source, "The second build has this source file");
    flags.handle(
        "--against-flags", "'FLAG ...'",
        [&](const std::string& text) {
            std::ranges::copy(splitWords(text), std::back_inserter(against.flags));
            if (against.flags.empty())
                throw Error("needs at least one flag");
        },
        "The second build gets these compiler flags too", true);
    flags.texts("--rev", "REVISION", against.revisions,
                "The git revision of the first build; repeat it for that of the second");
    addTaskFlags(flags, request.place, request.shard);
    flags.toggle("--compile-only", options.compileOnly,
                 "Fill the cache, and list errors, registers, spills and shared memory; it needs no GPU");
    flags.toggle("--once", options.once,
                 "Launch each cell once, for `ncu --profile-from-start off`, and store nothing");
    flags.toggle("--json", json,
                 "Print what `plateau report --json` would, or for two builds `plateau compare --json`");
    flags.footer(
        "To sweep every @triton.autotune kernel of a program: plateau run train.py -- --its --arguments\n"
        "To sweep a command: plateau run --axis bm=2,4,8 --axis bn=2,4,8 -- ./bench.sh\n"
        "It gets $BM, $BN, $TILE and {bm} in its arguments, and prints a header and tab-separated\n"
        "lines of kernel, shape, median, spread and reps.");
    if (!flags.parse({arguments.begin(), divide}))
        return exitDone;

    request.search = request.search || request.budget.isLimited();
    checkWhatToRun(request.spec, divide != arguments.end());
    checkFlagsApply(options, json);
    if (divide != arguments.end())
        request.command = {divide + 1, arguments.end()};
    pinPaths(request);
    options.database = database;
    return runAndReport(options, {}, json);
}

} // namespace plateau::commands
