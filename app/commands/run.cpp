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

Spec chooseSpec(const std::string& name, const std::optional<Arguments>& command, std::vector<Axis> axes) {
    if (command && !name.empty())
        throw Error("give a spec or a command after --, not both");
    if (command)
        return commandSpec(*command, std::move(axes));
    if (name.empty())
        throw Error("say what to run: a spec file, a built-in such as gemm-cpu, or a command after --");
    if (!name.ends_with(".toml") && !name.ends_with(".py") && name.find('/') != std::string::npos &&
        findProgram(name))
        throw Error("{0} is a program, not a spec; to sweep it, put it after two dashes: -- {0}", name);
    Spec spec = loadSpec(name);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (findAxis({axes.begin(), axes.begin() + static_cast<std::ptrdiff_t>(i)}, axes[i].name))
            throw Error("the axis {} is given twice", axes[i].name);
        overrideAxis(spec, axes[i]);
    }
    return spec;
}

} // namespace

int run(const Arguments& arguments) {
    const auto divide = std::ranges::find(arguments, "--");
    const auto command =
        divide == arguments.end() ? std::nullopt : std::optional(Arguments(divide + 1, arguments.end()));
    std::string name;
    std::vector<Axis> axes;
    SpecFlags specFlags;
    std::string database = defaultDatabase();
    std::string label;
    std::optional<int> rounds;
    SecondBuild against;
    Shard shard;
    int jobs = 0;
    bool resume = false;
    bool compileOnly = false;
    bool json = false;

    Flags flags("plateau run",
                "Sweeps a spec, a built-in or a command, stores every row, and prints the reading.");
    flags.text("SPEC", "", name, "A .toml file, a .py script, or a name from `plateau list --builtins`");
    flags.text("--db", "FILE", database, "The database; by default " + database);
    flags.handle(
        "--axis", "NAME=V,V,...", [&](const std::string& text) { axes.push_back(parseAxis(text)); },
        "An axis's values; ranges are 8..32, 16..128:16 or 4..64:x2", true);
    specFlags.addTo(flags);
    flags.toggle("--resume", resume, "Measure only what the latest such sweep lacks");
    flags.text("--label", "NAME", label, "A name for this build");
    flags.count(
        "--rounds", 1, [&](int count) { rounds = count; },
        "How often a command runs for each cell; once by default");
    flags.count(
        "--jobs", 1, [&](int count) { jobs = count; }, "Compilers at once; by default one for each core");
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
    addTaskFlags(flags, specFlags.place, shard);
    flags.toggle("--compile-only", compileOnly, "Fill the cache, and measure nothing");
    flags.toggle("--json", json,
                 "Print what `plateau report --json` would, or for two builds `plateau compare --json`");
    flags.footer("To sweep a command: plateau run --axis bm=2,4,8 --axis bn=2,4,8 -- ./bench.sh\n"
                 "It gets $BM, $BN, $TILE and {bm} in its arguments, and prints a header and tab-separated\n"
                 "lines of kernel, shape, median, spread and reps.");
    if (!flags.parse({arguments.begin(), divide}))
        return exitDone;

    RunRequest request = specFlags.request(chooseSpec(name, command, std::move(axes)));
    if (rounds && request.spec.backend != Backend::command)
        throw Error("--rounds only applies to a command; a spec sets its samples under [timing]");
    request.spec.command.rounds = rounds.value_or(request.spec.command.rounds);
    request.database = database;
    request.label = label;
    request.jobs = static_cast<unsigned>(jobs);
    request.resume = resume;
    request.compileOnly = compileOnly;

    request.against = against;
    request.shard = shard;
    return runAndReport(request, {}, json);
}

} // namespace plateau::commands
