#include "core/support/run_git.h"

#include "core/support/text.h"

namespace plateau {

Finished runGit(const std::filesystem::path& folder, const std::vector<std::string>& arguments) {
    Invocation git{{"git", "--no-optional-locks", "-c", "core.hooksPath=/dev/null"}, folder};
    git.arguments.insert(git.arguments.end(), arguments.begin(), arguments.end());
    return runProgram(git);
}

std::string gitSays(const std::filesystem::path& folder, const std::vector<std::string>& question) {
    if (!findProgram("git"))
        return "";
    const Finished finished = runGit(folder, question);
    return finished.exit.succeeded() ? std::string(trim(finished.output)) : "";
}

} // namespace plateau
