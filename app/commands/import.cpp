#include "app/commands/commands.h"
#include "app/import_flags.h"
#include "core/store/database.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

namespace plateau::commands {

int import(const Arguments& arguments) {
    std::vector<std::string> files;
    std::string database = defaultDatabase();
    ImportOptions options;
    Flags flags("plateau import", "Copies other tools' results into a database: all of the files, or none.");
    flags.texts("FILE", "", files, "Files of results, in any format that Plateau knows");
    flags.text("--db", "FILE", database, "The database; by default the user's own");
    flags.text("--metric", "NAME", options.metric, "The column to take as the measurement");
    addImportFlags(flags, options);
    flags.require("FILE");
    if (!flags.parse(arguments))
        return exitDone;

    std::vector<Sweep> sweeps(files.size());
    std::vector<const Sweep*> pointers;
    for (std::size_t i = 0; i < files.size(); ++i) {
        sweeps[i] = importFile(files[i], options);
        pointers.push_back(&sweeps[i]);
    }
    const auto stored = storeSweeps(database, pointers);
    for (std::size_t i = 0; i < files.size(); ++i) {
        printResult(fmt::format("{}: {} {}#{}\n", oneLine(files[i]),
                                stored[i].added ? formatCount(sweeps[i].rows.size(), "row") + " stored as"
                                                : "already there as",
                                database, stored[i].id));
        for (const auto& warning : sweeps[i].warnings)
            fmt::print(stderr, "  {}\n", oneLine(warning.message, 2000));
    }
    return exitDone;
}

} // namespace plateau::commands
