#pragma once

#include "core/run/git.h"
#include "core/run/run.h"

namespace plateau {

struct Contender {
    Spec spec;
    /// side::first or side::second; empty where it runs alone.
    std::string side;
    std::string label;
};

/// The one or two builds that a request asks for, on the same grid and shapes. It keeps the worktrees of git
/// revisions for as long as it lives.
class BuildPair {
public:
    /// Throws Error where the second build cannot be made, or does not fit beside the first.
    explicit BuildPair(const RunRequest& request);

    const std::vector<Contender>& contenders() const { return contenders_; }
    /// Notes the second build in `about`, so that the sweep can be resumed.
    void record(Sweep& header) const;

private:
    Spec atRevision(Spec spec, std::size_t which);

    /// Whether the spec itself names the second build.
    bool own_;
    SecondBuild rival_;
    std::vector<std::unique_ptr<Worktree>> worktrees_;
    std::vector<Contender> contenders_;
};

/// The reverse of BuildPair::record.
SecondBuild storedSecondBuild(const Sweep& sweep);

} // namespace plateau
