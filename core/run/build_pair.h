#pragma once

#include "core/run/git.h"
#include "core/spec/plan.h"

#include <functional>

namespace plateau {

/// One of the builds that a sweep measures. A control is a variant of its own, with the first one's plan.
struct BuildVariant {
    std::shared_ptr<Plan> plan;
    /// Empty unless two builds are measured together.
    std::string side;
    std::string label;

    /// What all of its groups on a shape have in common.
    Group groupOn(std::size_t shape, const std::string& build) const;
};

/// The one or two builds that a request asks for, on the same grid and shapes. It keeps the worktrees of git
/// revisions for as long as it lives.
class BuildPair {
public:
    /// Throws Error where the second build cannot be made, or does not fit beside the first.
    BuildPair(const Spec& model, const SweepRequest& request);

    /// The spec as it was asked for, before any revision.
    const Spec& model() const { return model_; }
    /// One or two. A control shares the first build, so it does not count.
    std::size_t count() const { return specs_.size(); }
    /// One, or the first, the second and the control, each planned from its spec as `adjust` leaves it.
    std::vector<BuildVariant> variants(const std::function<void(Spec&)>& adjust = {}) const;
    /// Names the sides, and pins the request's paths and revisions, so that the sweep can be resumed.
    void record(Sweep& header) const;

private:
    Spec atRevision(Spec spec, std::size_t which);

    Spec model_;
    /// Whether the spec itself names the second build.
    bool own_;
    SecondBuild second_;
    std::vector<std::unique_ptr<Worktree>> worktrees_;
    std::vector<Spec> specs_;
    std::vector<std::string> labels_;
};

} // namespace plateau
