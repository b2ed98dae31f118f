#pragma once

#include "core/analysis/data/terrain.h"

namespace plateau {

struct Cell {
    CellState state = CellState::untried;
    /// Whether the held values are not allowed here, so that the nearest configuration that is stands in.
    bool standsIn = false;
    /// Untried, since a search may not try it.
    bool forbidden = false;
    /// How many measured configurations have its values on the grid's axes.
    std::uint32_t collapsed = 0;
    /// The one that stands for the cell; null when untried.
    const Configuration* configuration = nullptr;
    /// Zero unless it is measured.
    double cost = 0;
};

/// A view of a terrain on up to three axes. Cells are numbered with the last axis changing fastest.
class Grid {
public:
    /// The hidden axes are held at their values in `through`, unless the view collapses them. The view's pins
    /// and metric are those of the terrain. Throws Error where it makes too many cells.
    Grid(std::shared_ptr<const Terrain> terrain, const View& view, Point through);

    const Terrain& terrain() const { return *terrain_; }
    const std::shared_ptr<const Terrain>& sharedTerrain() const { return terrain_; }
    const ConfigurationTable& table() const { return terrain_->table(); }
    const Sweep& sweep() const { return terrain_->sweep(); }
    const Group& group() const { return terrain_->group(); }
    std::size_t groupIndex() const { return terrain_->groupIndex(); }
    /// As it was when the grid was made.
    const View& view() const { return view_; }

    const std::vector<GridAxis>& axes() const { return axes_; }
    /// The position among `axes` of one of the sweep's, if it is shown.
    std::optional<std::size_t> placeOfAxis(std::size_t source) const;
    /// The sweep's axes that tell apart the configurations of one cell.
    const std::vector<std::size_t>& hiddenAxes() const { return hidden_; }
    Collapse collapse() const { return view_.collapse.value_or(Collapse::held); }
    /// Whether cells that are next to each other differ in nothing else.
    bool isPlane() const { return hidden_.empty() || collapse() == Collapse::held; }
    const Point& through() const { return through_; }
    /// Whether a grid through this point would be the same.
    bool passesThrough(const Point& at) const;

    std::size_t size() const { return cells_.size(); }
    const Cell& operator[](std::size_t cell) const { return cells_[cell]; }
    std::size_t count(CellState state) const;
    std::size_t coordinate(std::size_t cell, std::size_t axis) const {
        return cell / strides_[axis] % axes_[axis].values.size();
    }
    /// How many cells apart two neighbouring values of an axis lie.
    std::size_t stride(std::size_t axis) const { return strides_[axis]; }
    /// The cell with another coordinate on one axis.
    std::size_t moved(std::size_t cell, std::size_t axis, std::size_t to) const {
        return cell + (to - coordinate(cell, axis)) * strides_[axis];
    }
    std::vector<Value> at(std::size_t cell) const;
    /// The whole configuration of a cell, tried or not.
    Point pointAt(std::size_t cell) const;
    /// The cell with the point's values on the grid's axes, if it has those.
    std::optional<std::size_t> cellOf(const Point& at) const;
    /// The cell that one of the terrain's configurations falls into, whether or not it stands for it.
    std::size_t cellOf(const Configuration& configuration) const;
    /// The cell that it stands for, if any.
    std::optional<std::size_t> cellShowing(const Configuration* configuration) const;
    /// The summary of a measured cell.
    Summary summary(std::size_t cell) const { return terrain_->summary(*cells_[cell].configuration); }

    /// Lets another configuration of the cell stand for it, or none.
    void show(std::size_t cell, const Configuration* configuration, bool standsIn = false);

private:
    void findHiddenAxes();
    void fill();
    void addStandIns();
    void markForbidden();
    void takeMedians();

    std::shared_ptr<const Terrain> terrain_;
    View view_;
    Point through_;
    std::vector<GridAxis> axes_;
    std::vector<std::size_t> strides_;
    std::vector<std::size_t> hidden_;
    /// The hidden axes that keep their values in `through_`.
    std::vector<std::size_t> held_;
    std::vector<Cell> cells_;
};

/// The names that `View::metric` can take for this grid's group, the measured one first.
std::vector<std::string> metricNames(const Grid& grid);

} // namespace plateau
