#pragma once

#include "core/analysis/data/metrics.h"

namespace plateau {

inline constexpr std::size_t maxGridAxes = 3;
inline constexpr std::size_t maxGridCells = 2'000'000;

struct GridAxis {
    std::string name;
    /// Ascending on a numeric axis.
    std::vector<Value> values;
    bool numeric = false;
    /// Its position among the sweep's axes.
    std::size_t source = 0;
};

/// A pruned or wrong-shape cell is `skipped`: it is drawn, but takes no part in the reading.
enum class CellState : std::uint8_t { untried, measured, failed, skipped };

struct Cell {
    CellState state = CellState::untried;
    /// How many measured configurations were collapsed into it.
    std::uint32_t collapsed = 0;
    /// The one that stands for the cell; null when untried.
    const Configuration* configuration = nullptr;
    /// The median time, or the inverse of a throughput: less is always better.
    double cost = 0;
    /// The configuration that stood for it before any was measured again, and its cost then.
    const Configuration* first = nullptr;
    double firstCost = 0;
};

/// One group projected onto up to three axes. Cells are numbered with the last axis changing fastest.
class Grid {
public:
    /// Throws Error where the view names a metric that the group lacks, or makes too many cells.
    Grid(std::shared_ptr<const ConfigurationTable> table, std::size_t group, const View& view);

    const ConfigurationTable& table() const { return *table_; }
    const std::shared_ptr<const ConfigurationTable>& sharedTable() const { return table_; }
    /// As it was when the grid was made.
    const View& view() const { return view_; }
    const Sweep& sweep() const { return table_->sweep(); }
    const GroupConfigurations& source() const { return table_->groups()[group_]; }
    const Group& group() const { return source().group; }
    std::size_t groupIndex() const { return group_; }

    const std::vector<GridAxis>& axes() const { return axes_; }
    /// Sweep axes with several values behind a cell, of which `collapse()` picked one.
    const std::vector<std::size_t>& collapsedAxes() const { return collapsedAxes_; }
    /// Sweep axes that take more than one value in this view, whether shown or not.
    const std::vector<std::size_t>& varyingAxes() const { return varyingAxes_; }
    const std::vector<Pin>& pins() const { return pins_; }
    Collapse collapse() const { return view_.collapse; }

    std::size_t size() const { return cells_.size(); }
    const Cell& operator[](std::size_t cell) const { return cells_[cell]; }
    std::size_t count(CellState state) const;
    /// The measured cells, fastest first.
    const std::vector<std::uint32_t>& ranking() const { return ranking_; }
    std::size_t coordinate(std::size_t cell, std::size_t axis) const { return coordinates_[axis][cell]; }
    /// How many cells apart two neighbouring values of an axis lie.
    std::size_t stride(std::size_t axis) const { return strides_[axis]; }
    /// The cell with another coordinate on one axis.
    std::size_t moved(std::size_t cell, std::size_t axis, std::size_t to) const {
        return cell + (to - coordinate(cell, axis)) * strides_[axis];
    }
    std::vector<Value> at(std::size_t cell) const;
    /// The cell with these values, one for each axis.
    std::optional<std::size_t> find(const std::vector<Value>& values) const;
    /// The cell that a configuration of the group falls into, whether or not it stands for it.
    std::optional<std::size_t> cellOf(const Configuration& configuration) const;

    /// The metric that the view asked for; summaries and samples are converted to it.
    const Metric& metric() const { return converter_.metric(); }
    Summary summary(const Configuration& configuration) const { return converter_.summary(configuration); }
    std::vector<double> samples(const Configuration& configuration) const {
        return converter_.samples(configuration);
    }
    /// The summary of a measured cell.
    Summary summary(std::size_t cell) const { return summary(*cells_[cell].configuration); }
    double cost(const Configuration& configuration) const {
        return cost(configuration, configuration.summary.median);
    }
    /// The cost of one of its attempts, whose median is as measured.
    double cost(const Configuration& configuration, double median) const {
        return converter_.cost(configuration, median);
    }

private:
    void fill(std::span<const std::uint32_t> configurations, std::span<const std::uint32_t> places);
    void takeMedians(std::span<const std::uint32_t> configurations, std::span<const std::uint32_t> places);
    void indexCells();

    std::shared_ptr<const ConfigurationTable> table_;
    std::size_t group_;
    View view_;
    std::vector<Pin> pins_;
    MetricConverter converter_;
    std::vector<GridAxis> axes_;
    std::vector<std::size_t> strides_;
    std::vector<std::size_t> collapsedAxes_;
    std::vector<std::size_t> varyingAxes_;
    std::vector<Cell> cells_;
    /// By axis and cell. Reading a grid asks for them too often to divide each time.
    std::vector<std::vector<std::uint32_t>> coordinates_;
    std::vector<std::uint32_t> ranking_;
};

/// The indices of the group's configurations that have the pins' values. Pins that name no axis are ignored.
std::vector<std::uint32_t> pinnedConfigurations(const Sweep& sweep, const GroupConfigurations& group,
                                                const std::vector<Pin>& pins);
/// The names that `View::metric` can take for this grid's group, the measured one first.
std::vector<std::string> metricNames(const Grid& grid);

} // namespace plateau
