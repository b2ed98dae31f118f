#include "app/commands/commands.h"
#include "app/flags.h"
#include "core/report/text_table.h"
#include "core/run/execute/devices.h"
#include "core/spec/load.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

namespace plateau::commands {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string builtinTable() {
    Table rows{{"name", "backend", "description"}};
    for (const auto& spec : builtinSpecs())
        rows.push_back({spec.name, std::string(backendName(spec.backend)), spec.description});
    return textTable(rows, "lll", "");
}

std::string deviceTable() {
    const Devices devices = listDevices();
    Table rows;
    for (const auto& gpu : devices.gpus)
        rows.push_back({fmt::format("gpu {}", rows.size()), gpu});
    if (rows.empty())
        rows.push_back({"no gpu", devices.gpuProblem});
    rows.push_back({"cpu", devices.cpu});
    return textTable(rows, "ll", "");
}

std::string sweepTable(const std::filesystem::path& database) {
    Table rows{{"id", "name", "state", "measured", "of", "shape", "device", "build", "begun (UTC)"}};
    for (const auto& sweep : listSweeps(database))
        rows.push_back({std::to_string(sweep.id), sweep.name, std::string(sweepStateName(sweep.state)),
                        formatCount(sweep.measured), formatCount(sweep.configurations),
                        oneLine(sweep.shape, 40), oneLine(sweep.device, 60), sweep.build,
                        replaceAll(sweep.createdAt.substr(0, 16), "T", " ")});
    if (rows.size() == 1)
        return fmt::format("{} has no sweeps yet. `plateau run gemm-cpu` makes one.\n", database.string());
    return textTable(rows, "rllrrllll", "");
}

} // namespace

int list(const Arguments& arguments) {
    std::string database;
    bool builtins = false;
    bool devices = false;
    Flags flags("plateau list",
                "Lists the sweeps of a database. DATABASE#ID names one to the other commands.");
    flags.text("DATABASE", "", database, "The same as --db");
    flags.text("--db", "FILE", database, "The database; by default " + defaultDatabase().string());
    flags.toggle("--builtins", builtins, "List the built-in specs instead");
    flags.toggle("--devices", devices, "List the devices instead, or why there is no GPU");
    if (!flags.parse(arguments))
        return exitDone;
    if ((builtins || devices) && !database.empty())
        throw Error("--builtins and --devices list no sweeps, so they take no database");
    if (builtins || devices)
        printResult((builtins ? builtinTable() : "") + (devices ? deviceTable() : ""));
    else if (!database.empty() && !std::filesystem::exists(database))
        throw Error("there is no database {}", database);
    else
        printResult(sweepTable(database.empty() ? defaultDatabase() : std::filesystem::path(database)));
    return exitDone;
}

} // namespace plateau::commands
