#pragma once

// The whole way from rows to readings.

#include "core/analysis/data/grid.h"
#include "core/analysis/data/group_names.h"
#include "core/analysis/plateau/reading.h"

namespace plateau {

struct GroupAnalysis {
    std::shared_ptr<const Grid> grid;
    Reading reading;
    std::vector<Warning> warnings;
};

struct Analysis {
    std::shared_ptr<const ConfigurationTable> table;
    std::vector<GroupAnalysis> groups;
    /// About the sweep as a whole.
    std::vector<Warning> warnings;
    View view;
    /// SOURCE and its import flags, for the commands that a report suggests.
    std::vector<std::string> source{"SOURCE"};
};

/// The indices of the groups that the view's pins leave, without a control unless one is asked for.
std::vector<std::size_t> viewedGroups(const ConfigurationTable& table, const View& view);
/// Whether it is a build measured once more, only to gauge the noise of a comparison.
bool isControl(const Group& group);

/// Reads each of `viewedGroups`. Throws Error where the view does not fit the sweep.
Analysis analyse(std::shared_ptr<const ConfigurationTable> table, const View& view = {});
Analysis analyse(Sweep sweep, const View& view = {});
/// Its grid passes through `through`, by default the reading's focus.
GroupAnalysis analyse(std::shared_ptr<const Terrain> terrain, const View& view,
                      const std::optional<Point>& through = std::nullopt);
/// The pick, else the fastest configuration, else the first that was tried.
Point focusOf(const Reading& reading);

} // namespace plateau
