#pragma once

// Which group, and which configuration, of one sweep answers to which of the other.

#include "core/analysis/data/configuration_table.h"
#include "core/compare/options.h"

namespace plateau {

/// One group of one sweep.
struct GroupSource {
    const ConfigurationTable* table = nullptr;
    /// Null where the sweep has no counterpart.
    const GroupConfigurations* group = nullptr;
    /// What turns its figures into the unit that is compared: a factor, or what they are divided into.
    double factor = 1;
    bool inverted = false;

    explicit operator bool() const { return group != nullptr; }
    double convert(double figure) const { return inverted ? factor / figure : factor * figure; }
    Summary convert(const Summary& summary) const;
    /// Of a configuration that is ok.
    Timing timing(const Configuration& configuration) const;
};

struct GroupPair {
    Both<GroupSource> sides;
    /// The metric that both are converted to.
    Metric metric;
    /// One of the two builds measured once more in the same rounds, and which.
    GroupSource control;
    std::size_t controlled = 0;

    bool complete() const { return sides[0] && sides[1]; }
};

/// Whether a group of the sweep is on this side: "first", "second" or "control".
bool hasSide(const Sweep& sweep, std::string_view name);
/// Whether both come from one sweep that measured two builds together.
bool measuredTogether(const Sweep& first, const Sweep& second);
/// Complete pairs come first, and there is at least one. `pins` name no axis. Throws Refusal.
std::vector<GroupPair> pairGroups(const Both<const ConfigurationTable*>& tables, const std::vector<Pin>& pins,
                                  const CompareOptions& options);
/// Sets the pair's metric and its sides' factors. Throws Refusal where they measure different things.
void reconcileMetrics(GroupPair& pair);

struct Match {
    /// Indices into the values of the matched axes.
    std::vector<std::uint32_t> at;
    /// Null where there is no row.
    Both<const Configuration*> sides{};
    const Configuration* control = nullptr;
    /// Whether it has the view's pins. The others only show the noise.
    bool asked = true;
};

struct MatchedCells {
    /// By the first's names. Each has the values that occur, ascending where they are numbers.
    std::vector<Axis> axes;
    /// In the order of their values.
    std::vector<Match> matches;
    /// The axes that took no part, each with its values in either sweep.
    std::vector<std::pair<std::string, Both<std::vector<Value>>>> setAside;
    /// The matched axes that have no value in common.
    std::vector<std::string> disjoint;
};

inline constexpr int spellingSteps = 4;
/// Each step allows more than the last, so that an exact name is never taken from its twin.
bool spelledAlike(const std::string& one, const std::string& other, int step, const CompareOptions& options);
/// The axis that `name` means, in any of its spellings.
std::optional<std::size_t> findAxisAlike(const std::vector<Axis>& axes, const std::string& name,
                                         const CompareOptions& options);
/// Throws Error where the options name an axis or a column that neither sweep has.
void checkComparedNames(const Both<const ConfigurationTable*>& tables, const CompareOptions& options);
/// `pins` name axes of either sweep. Throws Refusal where a configuration would have several counterparts.
MatchedCells matchCells(const GroupPair& pair, const std::vector<Pin>& pins, const CompareOptions& options);

} // namespace plateau
