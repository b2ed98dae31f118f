#include "core/compare/text_diff.h"

#include "core/support/files.h"
#include "core/support/process.h"
#include "core/support/text.h"

namespace plateau {

std::string diffHunks(const Both<std::string>& texts) {
    const TemporaryFolder folder;
    for (const auto side : bothBuilds)
        writeFile(folder.path() / ordinalOf.at(side), texts.at(side));
    const Finished finished =
        runProgram({{"sh", "-c", "exec diff -U3 first second >changes"}, folder.path()});
    if (finished.exit.signal != 0 || finished.exit.status > 1)
        throw Error("diff {}: {}", finished.exit.describe(), oneLine(finished.errors));
    const std::string changes = readFile(folder.path() / "changes");
    const auto first = changes.find("\n@@");
    return first == std::string::npos ? "" : changes.substr(first + 1);
}

} // namespace plateau
