#pragma once

#include "core/support/files.h"

#include <memory>
#include <optional>
#include <vector>

namespace plateau {

/// A repository's files, as they stood when it was asked.
struct WorkingTree {
    std::filesystem::path root;
    std::string commit;
    /// Files and folders that differ from the commit or are not tracked, and those that git ignores.
    std::vector<std::filesystem::path> changed;
    std::vector<std::filesystem::path> ignored;

    /// Empty outside a repository, and before its first commit.
    static std::optional<WorkingTree> around(const std::filesystem::path& folder);
    bool isUnchangedUnder(const std::filesystem::path& folder) const;
    /// Whether the commit has this file as it is.
    bool holds(const std::filesystem::path& file) const;
};

/// A revision checked out in a temporary worktree, with the submodules that the repository has at hand.
class Worktree {
public:
    /// `folder` is anywhere inside the repository. Throws Error where there is none, or no such revision.
    Worktree(const std::filesystem::path& folder, const std::string& revision);
    Worktree(const Worktree&) = delete;
    Worktree& operator=(const Worktree&) = delete;
    ~Worktree();

    const std::string& commit() const { return commit_; }
    const std::filesystem::path& repository() const { return root_; }
    std::filesystem::path path() const { return home_.path() / "tree"; }
    /// The counterpart of an absolute path inside the repository. Any other path stays as it is.
    std::filesystem::path counterpart(const std::filesystem::path& path) const;

    /// The text with the counterpart of each path in it that the revision has, as in -isystem/repo/inc.
    std::string redirect(std::string text) const;

private:
    void checkOut(const std::filesystem::path& repository, const std::string& commit,
                  const std::filesystem::path& into);
    void remove();

    TemporaryFolder home_;
    std::filesystem::path root_;
    std::string commit_;
    /// Each repository with its worktree, outermost first.
    std::vector<std::pair<std::filesystem::path, std::filesystem::path>> checkouts_;
};

} // namespace plateau
