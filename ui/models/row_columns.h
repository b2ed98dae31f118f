#pragma once

// What the table of rows shows of each configuration. None of it touches a widget.

#include "ui/plots/scene.h"

#include <functional>

namespace plateau::ui {

/// Finds the cell of a grid that a configuration belongs to, whether or not it stands for that cell.
class CellFinder {
public:
    explicit CellFinder(const Grid& grid);
    /// For a configuration of the grid's group that its pins leave.
    std::size_t cellOf(const Grid& grid, const Configuration& configuration) const;

private:
    /// For each of the grid's axes, what each of the sweep's values adds to a cell's number.
    std::vector<std::vector<std::size_t>> offsets_;
};

/// The standing of a measured row that was collapsed, so that another stands for its cell.
inline constexpr std::string_view hiddenRowStanding = "behind its cell";

struct RowColumn {
    template <typename Result>
    using Reader = std::function<Result(const Scene&, const Configuration&)>;

    std::string name;
    std::string unit;
    Reader<std::string> text;
    /// The unrounded figure in `unit`, or NaN. A column of words has none.
    Reader<double> number;
    /// What it sorts by, where that is neither its number nor its text.
    Reader<double> rank;
    /// Whether it changes with the tolerance.
    bool followsReading = false;
};

/// The axes that vary, the standing, the measurement, and every fact that any of `rows` has. They serve any
/// scene of this grid. `rows` index the group's configurations.
std::vector<RowColumn> rowColumns(const Grid& grid, std::span<const std::uint32_t> rows);

} // namespace plateau::ui
