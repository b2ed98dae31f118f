#include "core/run/git.h"

#include "core/support/error.h"
#include "core/support/process.h"
#include "core/support/run_git.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {

namespace fs = std::filesystem;

std::optional<WorkingTree> WorkingTree::around(const fs::path& folder) {
    const auto found = split(gitSays(folder, {"rev-parse", "--show-toplevel", "HEAD"}), '\n');
    if (found.size() != 2)
        return std::nullopt;
    WorkingTree tree{found[0], found[1]};
    // An entry is two letters, a space and the path.
    const std::string listed = runGit(folder, {"status", "--porcelain", "-z", "--no-renames",
                                               "--ignored=matching", "--untracked-files=normal"})
                                   .output;
    for (std::size_t at = 0, end = 0; (end = listed.find('\0', at)) != std::string::npos; at = end + 1)
        (listed[at] == '!' ? tree.ignored : tree.changed)
            .push_back(tree.root / listed.substr(at + 3, end - at - 3));
    return tree;
}

bool WorkingTree::isUnchangedUnder(const fs::path& folder) const {
    return std::ranges::none_of(
        changed, [&](const fs::path& path) { return liesUnder(path, folder) || liesUnder(folder, path); });
}

bool WorkingTree::holds(const fs::path& file) const {
    std::error_code problem;
    const fs::path real = fs::weakly_canonical(file, problem);
    const auto covers = [&](const fs::path& path) { return liesUnder(real, path); };
    return covers(root) && std::ranges::none_of(changed, covers) && std::ranges::none_of(ignored, covers);
}

Worktree::Worktree(const fs::path& folder, const std::string& revision)
    : root_(gitSays(folder, {"rev-parse", "--show-toplevel"})) {
    if (!findProgram("git"))
        throw Error("comparing revisions needs git, which is not on PATH");
    if (root_.empty())
        throw Error("{} is in no git repository, so it has no revision {}", folder.string(),
                    oneLine(revision));
    commit_ = gitSays(root_, {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
    if (commit_.empty())
        throw Error("the repository {} has no revision '{}'", root_.string(), oneLine(revision));
    try {
        checkOut(root_, commit_, path());
    } catch (const Error&) {
        remove();
        throw;
    }
}

Worktree::~Worktree() {
    remove();
}

fs::path Worktree::counterpart(const fs::path& path) const {
    const fs::path relative = path.lexically_relative(root_);
    if (!path.is_absolute() || relative.empty() || *relative.begin() == "..")
        return path;
    return relative == "." ? this->path() : this->path() / relative;
}

std::string Worktree::redirect(std::string text) const {
    const std::string root = root_;
    for (auto at = text.find(root); at != std::string::npos; at = text.find(root, at + 1)) {
        const std::string given = text.substr(at, text.find_first_of(":;, \"'", at + root.size()) - at);
        std::error_code ignored;
        if (const std::string own = counterpart(given); own != given && fs::exists(own, ignored)) {
            text.replace(at, given.size(), own);
            at += own.size() - 1;
        }
    }
    return text;
}

void Worktree::checkOut(const fs::path& repository, const std::string& commit, const fs::path& into) {
    const Finished added = runGit(repository, {"worktree", "add", "--quiet", "--detach", into, commit});
    if (!added.exit.succeeded())
        throw Error("cannot check out {} of {}: {}", commit.substr(0, 8), repository.string(),
                    oneLine(added.errors));
    checkouts_.emplace_back(repository, into);
    // A submodule's entry reads "160000 commit HASH<tab>PATH".
    for (const auto& entry : split(gitSays(repository, {"ls-tree", "-r", "-z", commit}), '\0')) {
        const auto tab = entry.find('\t');
        if (!entry.starts_with("160000 commit ") || tab == std::string::npos)
            continue;
        if (const std::string path = entry.substr(tab + 1); fs::exists(repository / path / ".git"))
            checkOut(repository / path, entry.substr(14, tab - 14), into / path);
    }
}

void Worktree::remove() {
    for (; !checkouts_.empty(); checkouts_.pop_back()) {
        try {
            runGit(checkouts_.back().first, {"worktree", "remove", "--force", checkouts_.back().second});
        } catch (const Error&) {
            continue; // The folder goes all the same, and git prunes its record in time.
        }
    }
}

} // namespace plateau
