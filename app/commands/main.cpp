#include "app/commands/commands.h"
#include "app/commands/place_flags.h"
#include "app/flags.h"
#include "core/report/text_table.h"
#include "core/support/error.h"
#include "core/support/version.h"

#include <array>
#include <csignal>

namespace {

using namespace plateau;

struct Subcommand {
    std::string_view name;
    int (*function)(const commands::Arguments&);
    std::string_view purpose;
};

constexpr std::array<Subcommand, 18> subcommands{{
    {"run", commands::run, "Sweep a spec, a Triton program, a built-in or a command, and store every row"},
    {"next", commands::next, "Measure what a sweep leaves in doubt: spikes, borderline cells, open edges"},
    {"init", commands::init, "Write a spec and a kernel or script to start from"},
    {"check", commands::check, "Run one cell, with the compiler's log and the worst mismatch"},
    {"list", commands::list, "List the stored sweeps, the built-ins or the devices"},
    {"edit", commands::edit, "Rename, annotate or delete a stored sweep"},
    {"report", commands::report, "Read a sweep: its plateau, edges and steadiest pick"},
    {"pick", commands::pick, "Give the fewest configurations that serve every shape, as a table or as code"},
    {"replay", commands::replay, "Search a recorded sweep, to see what a budget would find"},
    {"compare", commands::compare, "Say what got faster or slower between two builds"},
    {"plot", commands::plot, "Draw a sweep into a file"},
    {"gui", commands::gui, "Open the window"},
    {"import", commands::import, "Copy other tools' results into a database"},
    {"export", commands::exportRows, "Write a sweep's rows as TSV, CSV or JSON"},
    {"merge", commands::merge, "Put the shards of a sweep together"},
    {"doctor", commands::doctor, "Say what is installed, and how to get what is missing"},
    {"task", commands::task, "Measure one shard of a Slurm job array"},
    {"worker", commands::worker, "Compile and measure for another plateau, over standard input"},
}};

std::string usage() {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(subcommands.size());
    for (const auto& subcommand : subcommands)
        rows.push_back({std::string(subcommand.name), std::string(subcommand.purpose)});
    return "Plateau sweeps a kernel over tile sizes and shows the curve, not the winner.\n\n"
           "Usage: plateau COMMAND [--help]\n\n" +
           textTable(rows, "ll") + "\nTo begin: plateau run gemm, or plateau run gemm-cpu\n";
}

int dispatch(const commands::Arguments& arguments) {
    if (arguments.empty())
        throw Error("a command is needed, such as `plateau run gemm-cpu`; see `plateau --help`");
    const std::string& name = arguments.front();
    for (const auto& subcommand : subcommands)
        if (subcommand.name == name)
            return subcommand.function({arguments.begin() + 1, arguments.end()});
    if (name != "--version" && name != "--help" && name != "-h" && name != "help")
        throw Error("there is no command '{}'; see `plateau --help`", name);
    printResult(name == "--version" ? fmt::format("plateau {}\n", releaseVersion()) : usage());
    return exitDone;
}

} // namespace

int main(int argc, char** argv) {
    // A limit on file sizes should be an error with a message, as a full disk is.
    std::signal(SIGXFSZ, SIG_IGN);
    return runGuarded([&] {
        return commands::offeringCopy([&] { return dispatch({argv + 1, argv + argc}); });
    });
}
