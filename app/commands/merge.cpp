#include "core/store/merge.h"
#include "app/commands/commands.h"
#include "app/flags.h"
#include "core/analysis/data/cards.h"
#include "core/store/database.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau::commands {

int merge(const Arguments& arguments) {
    std::vector<std::string> names;
    std::string database = defaultDatabase();
    Flags flags("plateau merge",
                "Puts together what `plateau run --shard I/N` wrote. Merging twice changes nothing.");
    flags.texts("DATABASE", "", names, "Each gives its latest sweep, or the one named as DATABASE#ID");
    flags.text("--db", "FILE", database, "The database to merge into; by default the user's own");
    flags.require("DATABASE");
    if (!flags.parse(arguments))
        return exitDone;

    std::vector<Source> sources;
    std::ranges::transform(names, std::back_inserter(sources), parseSource);
    const Merged merged = mergeSweeps(sources, database);
    printResult(fmt::format("{} in {}#{}\n",
                            merged.newRows == 0 ? "No new rows" : formatCount(merged.newRows, "new row"),
                            database, merged.sweep));
    if (!merged.lacking.empty())
        fmt::print(stderr, "Absent or unfinished: {} {}\n", merged.lacking.size() == 1 ? "shard" : "shards",
                   oneLine(joinAsList(merged.lacking), 500));
    for (const SlowCard& card :
         findSlowCards(ConfigurationTable(std::make_shared<const Sweep>(loadSweep(database, merged.sweep)))))
        fmt::print(stderr, "Warning: {}\n", oneLine(warningOf(card).message, 1000));
    return exitDone;
}

} // namespace plateau::commands
