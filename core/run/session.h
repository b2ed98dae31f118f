#pragma once

#include "core/run/build_pair.h"
#include "core/run/execute/site.h"
#include "core/run/progress_reporter.h"
#include "core/run/shards.h"
#include "core/store/writer.h"

namespace plateau {

/// One of the builds that a sweep measures. A control is a lane of its own, with the first one's plan.
struct BuildVariant {
    std::shared_ptr<Plan> plan;
    /// Empty unless two builds are measured together.
    std::string side;
    std::string label;

    /// The group as it is in this lane.
    Group mark(Group group) const;
    bool owns(const Group& group) const { return mark(group).other == group.other; }
};

/// What kernel sweeps and command sweeps have in common while they run.
struct Session {
    const RunRequest& request;
    const BuildPair& buildPair;
    Site& site;
    ProgressReporter& reporter;
    /// The sweep that is resumed; without rows if this is a new one.
    const Sweep& earlier;
    /// One, or the first, the second and the control. Their plans list the same cells.
    std::vector<BuildVariant> lanes;
    /// One for each of those cells.
    std::vector<Duty> duties;
    std::optional<SweepWriter> writer;
    RunResult result;

    /// Makes the lanes anew, from the buildPair's specs as `adjust` leaves them.
    void makePlans(const std::function<void(Spec&)>& adjust = {});
    Plan& plan() const { return *lanes.front().plan; }
    bool paired() const { return lanes.size() > 1; }

    /// The sweep's name, axes and `about`, with a build for each lane. Throws if it cannot continue the
    /// earlier one.
    Sweep makeHeader(const std::vector<Build>& builds, std::vector<Group> groups = {},
                     const std::map<std::string, std::string>& about = {}) const;
    /// Puts the sweep into the database.
    void begin(const Sweep& header);
    /// Counts a configuration that now has a row.
    void count(bool failed);
};

void runKernelSweep(Session& session);
void runCommandSweep(Session& session);

} // namespace plateau
