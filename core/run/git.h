#pragma once

#include "core/support/files.h"

#include <memory>
#include <vector>

namespace plateau {

/// What git prints in this folder, trimmed; empty if it fails or is not installed.
std::string gitSays(const std::filesystem::path& folder, const std::vector<std::string>& question);

/// A revision checked out in a temporary worktree, with the submodules that the repository has at hand.
class Worktree {
public:
    /// `folder` is anywhere inside the repository. Throws Error where there is none, or no such revision.
    Worktree(const std::filesystem::path& folder, const std::string& revision);
    Worktree(const Worktree&) = delete;
    Worktree& operator=(const Worktree&) = delete;
    ~Worktree();

    const std::string& commit() const { return commit_; }
    std::filesystem::path path() const { return home_.path() / "tree"; }
    /// The counterpart of an absolute path inside the repository. Any other path stays as it is.
    std::filesystem::path counterpart(const std::filesystem::path& path) const;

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
