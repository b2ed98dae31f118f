#pragma once

// What the table of rows shows of each configuration. None of it touches a widget.

#include "ui/plots/scene.h"

#include <functional>

namespace plateau::ui {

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

/// The axes that vary, the measurement, the standing, and every fact that any configuration has. They serve
/// any scene of this terrain.
std::vector<RowColumn> rowColumns(const Grid& grid);

} // namespace plateau::ui
