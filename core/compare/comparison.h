#pragma once

// Two builds, cell by cell. docs/comparing.md states the rules.

#include "core/analysis/analysis.h"
#include "core/compare/options.h"
#include "core/report/search_summary.h"

namespace plateau {

/// One whole configuration.
struct ComparedCell {
    /// One value for each of its group's `axes`.
    std::vector<Value> at;
    /// In the tables behind the group's `sides`; null where a build has no row.
    Both<const Configuration*> configurations{};
    Change change = Change::neither;
    /// Where both builds measured it. Its change is the cell's.
    std::optional<Judgement> judgement;
    /// Its values as indices into the axes that both sides have.
    Point point;

    bool measured(std::size_t side) const {
        return configurations.at(side) != nullptr && configurations.at(side)->status == Status::ok;
    }
};

struct Tally {
    std::array<std::size_t, changeName.names.size()> counts{};
    /// Of those that are the same, how many by their machine code.
    std::size_t sameCode = 0;
    /// The cells that both builds measured, and the sum of their ratios' logarithms.
    std::size_t paired = 0;
    double logSum = 0;

    void add(const ComparedCell& cell);
    std::size_t operator[](Change change) const { return counts.at(static_cast<std::size_t>(change)); }
    /// The geometric mean, second over first in time.
    std::optional<double> ratio() const;
};

/// A group of the first sweep with its counterpart in the second. Either may be missing, and is then empty.
struct GroupComparison {
    /// What tells it from the comparison's other groups; empty if there are none.
    std::string title;
    /// As `groupKey`, without the build and the side; the first's value where they differ.
    std::vector<std::pair<std::string, std::string>> key;
    std::vector<std::string> axes;
    /// Each build read on its own. The two grids have the same axes and values, and so the same cell numbers.
    /// They pass through `focus()`, and show the same configuration in each cell.
    Both<GroupAnalysis> sides;

    /// In the order of their values.
    std::vector<ComparedCell> cells;
    Tally tally;
    /// The second's steadiest pick against the first's; without a plateau, the fastest cell stands in.
    std::optional<Judgement> picks;
    /// What one would ship of each build: one configuration where a pick serves both, else each one's own.
    /// Both are positions in `cells`, and are set with `picks`.
    Both<std::size_t> shipped{};
    std::optional<Judgement> shippedChange;
    /// For each side, by `Configuration::row`, the position in `cells`.
    Both<std::vector<std::uint32_t>> cellOfRow;

    const Grid& grid(std::size_t side) const { return *sides.at(side).grid; }
    const Reading& reading(std::size_t side) const { return sides.at(side).reading; }
    /// Empty where that build has no row for the cell.
    const Facts& factsOf(const ComparedCell& cell, std::size_t side) const;
    const ComparedCell& cellOf(const Configuration& configuration, std::size_t side) const {
        return cells[cellOfRow.at(side)[configuration.row]];
    }
    /// Null where neither build has a row.
    const ComparedCell* find(const Point& at) const;
    /// A build's steadiest pick, else its fastest configuration; null where it measured none.
    const ComparedCell* pickOf(std::size_t side) const;
    /// What one would ship of the second build, else any pick, else any cell.
    const ComparedCell& focus() const;
    /// Both builds' grids through a point, each cell with the same configuration in both. Where the view
    /// collapses the hidden axes, that is the second build's choice.
    Both<std::shared_ptr<const Grid>> gridsThrough(const Point& at) const;
    /// Whether a configuration is on a plateau of the first build; without one, whether it is the fastest.
    bool onFirstPlateau(const ComparedCell& cell) const;
};

/// Configurations, by whose plateaus they lie on.
struct PlateauMove {
    std::vector<const ComparedCell*> kept;
    std::vector<const ComparedCell*> gained;
    std::vector<const ComparedCell*> lost;
    /// Whether a cell that came or went is firm. Borderline ones come and go with the noise.
    bool firm = false;
};
PlateauMove plateauMove(const GroupComparison& group);

struct Difference {
    /// "flags", "file gemm.cu", "driver", "SM clock".
    std::string what;
    Both<std::string> values;

    bool operator==(const Difference&) const = default;
};

struct Comparison {
    CompareOptions options;
    /// Short, and different from each other.
    Both<std::string> names;
    /// What each sweep was asked for with, and the `plateau run` that measures it anew. Empty for an imported
    /// one.
    Both<std::optional<SweepRequest>> requests;
    Both<std::string> runCommands;
    /// Whether both builds were measured in one sweep, their samples interleaved.
    bool together = false;
    /// Of that sweep, if it was a search.
    std::optional<SearchSummary> search;
    /// Whether either sweep is still being measured.
    bool running = false;
    /// Whether either is, or ended before it was complete.
    bool incomplete = false;
    /// Those that both sweeps have come first.
    std::vector<GroupComparison> groups;
    Tally tally;
    /// The first build against itself, by its timings alone.
    std::optional<Tally> control;
    std::vector<Difference> differences;
    /// What may differ too, since the sweeps do not both record it: "source", "flags" and so on.
    std::vector<std::string> unrecorded;
    std::vector<Warning> warnings;
};

/// The second sweep against the first. Given the same sweep twice, and one that measured two builds together,
/// it compares those. Throws Refusal, or Error where the view does not fit.
Comparison compareSweeps(std::shared_ptr<const Sweep> first, std::shared_ptr<const Sweep> second,
                         const CompareOptions& options = {});
/// Whether the sweep measured two builds together.
bool hasTwoSides(const Sweep& sweep);

enum class GateOutcome : std::uint8_t { passed, failed, undecided };
inline constexpr EnumNames<GateOutcome, 3> gateOutcomeName{{"passed", "failed", "undecided"}};

struct Gate {
    GateOutcome outcome = GateOutcome::undecided;
    bool plateauOnly = false;
    bool incomplete = false;
    /// Of the cells that it looked at.
    Tally tally;
    /// The unclear ones that take over `suspectRatio` times as long, or that may have lost their work.
    std::size_t suspect = 0;
    static constexpr double suspectRatio = 1.5;
};

/// Fails on a slower cell or a new failure, and passes only if both sweeps are complete, no cell has vanished
/// or is suspect, and some cell is faster or the same.
Gate applyGate(const Comparison& comparison, bool plateauOnly);

} // namespace plateau
