#pragma once

// A reading prepared for drawing. Making one touches no widget, so it happens off the GUI thread.

#include "core/analysis/explain/rule_check.h"
#include "ui/plots/brush.h"
#include "ui/plots/figure_kind.h"
#include "ui/plots/heatmap/colour_scale.h"

#include <set>

namespace plateau::ui {

/// The names of the axes that go across, up and from panel to panel. What is empty is chosen.
struct Arrangement {
    std::string x;
    std::string y;
    std::string panels;

    /// As `--axes` lists them: up, across, panels. A lone axis goes across.
    static Arrangement fromAxes(const std::vector<std::string>& names);
    bool operator==(const Arrangement&) const = default;
};

/// Fills in what `wanted` leaves open.
Arrangement chooseArrangement(const Grid& grid, const Arrangement& wanted);

struct SceneOptions {
    Arrangement arrangement;
    /// One of `colourNames`; anything else colours by slowdown.
    std::string colour;
    Brush brush;
};

/// Which of the reading's marks a heatmap shows.
struct MapMarks {
    bool outlines = true;
    /// With the plateau's footprint in the next panels.
    bool edges = true;
    /// The steadiest pick and spikes.
    bool picks = true;
    /// Tied and noisy cells.
    bool spreads = true;
};

struct CellLook {
    CellKind kind = CellKind::untried;
    bool tied = false;
    bool noisy = false;
    /// Outside the brush, and so grey.
    bool dimmed = false;
    /// Invalid unless the cell has a value on the colour scale.
    QColor colour;
};

/// One step off the first plateau, within the grid. Its kind is that of this very step, whereas an `Edge`
/// sums up a side.
struct EdgeMark {
    std::size_t cell = 0;
    /// Among the grid's.
    std::size_t axis = 0;
    Side side = Side::low;
    EdgeKind kind = EdgeKind::open;
    /// The cell stepped onto; none where the edge is open.
    std::optional<std::size_t> beyond;
};

struct Place {
    std::size_t panel = 0;
    std::size_t column = 0;
    std::size_t row = 0;
};

class SceneFindings;

class Scene {
public:
    /// It shares what it can with an `earlier` scene of the same terrain.
    Scene(GroupAnalysis analysis, const SceneOptions& options, const Scene* earlier = nullptr);
    Scene(GroupAnalysis analysis, const Arrangement& wanted, Colouring colouring);
    /// With colours of the caller's own.
    Scene(GroupAnalysis analysis, const Arrangement& wanted, ColourScale scale, MapMarks marks);

    const GroupAnalysis& analysis() const { return analysis_; }
    const Grid& grid() const { return *analysis_.grid; }
    const Terrain& terrain() const { return analysis_.grid->terrain(); }
    const Reading& reading() const { return analysis_.reading; }
    const ColourScale& scale() const { return scale_; }
    const MapMarks& marks() const { return marks_; }
    const Brush& brush() const { return brush_; }
    bool isBrushed(const Configuration& configuration) const {
        return !brushed_ || (*brushed_)[terrain().indexOf(configuration)] != 0;
    }
    /// The grid's view, with the reading's tolerance.
    View view() const;
    const std::vector<RuleCheck>& rules() const { return rules_; }
    SceneFindings& findings() const { return *findings_; }

    /// Positions among the grid's axes. A grid of fewer than three lacks the last of these.
    std::optional<std::size_t> xAxis() const { return x_; }
    std::optional<std::size_t> yAxis() const { return y_; }
    std::optional<std::size_t> panelAxis() const { return panel_; }
    Arrangement arrangement() const;

    std::size_t columns() const { return length(x_); }
    std::size_t rows() const { return length(y_); }
    std::size_t panels() const { return length(panel_); }
    std::size_t cellAt(const Place& place) const;
    Place placeOf(std::size_t cell) const;
    Point focus() const { return focusOf(reading()); }
    /// The cell that shows a configuration, or that holds it where the hidden axes are collapsed.
    std::optional<std::size_t> cellFor(const Configuration* configuration) const;
    std::optional<std::size_t> pickCell() const { return cellFor(reading().pick); }

    Role role(std::size_t cell) const { return roles_[cell]; }
    /// Of a measured cell.
    double loss(std::size_t cell) const { return reading().loss(*grid()[cell].configuration); }
    const CellLook& look(std::size_t cell) const { return (*looks_)[cell]; }
    const std::vector<EdgeMark>& edgeMarks() const { return edgeMarks_; }
    /// The statuses behind the cells of kind `failed`.
    const std::set<Status>& failures() const { return failures_; }

private:
    std::size_t length(std::optional<std::size_t> axis) const;
    void build(const Arrangement& wanted);
    bool looksLike(const Scene& other) const;
    void dimUnbrushed(std::vector<CellLook>& looks) const;
    CellLook lookOf(std::size_t cell) const;
    void markEdges();

    GroupAnalysis analysis_;
    ColourScale scale_;
    MapMarks marks_;
    Brush brush_;
    /// Null without a brush.
    std::shared_ptr<const std::vector<char>> brushed_;
    std::vector<RuleCheck> rules_;
    std::shared_ptr<SceneFindings> findings_;
    std::optional<std::size_t> x_;
    std::optional<std::size_t> y_;
    std::optional<std::size_t> panel_;
    std::shared_ptr<const std::vector<CellLook>> looks_;
    std::vector<Role> roles_;
    std::vector<EdgeMark> edgeMarks_;
    std::set<Status> failures_;
};

/// How a point is drawn where it has no colour. `configuration` is null where it has no row.
CellKind kindOf(const Configuration* configuration, Role role);
/// The same scene on the plane through a point.
std::shared_ptr<const Scene> sceneThrough(const std::shared_ptr<const Scene>& scene, const Point& at);

} // namespace plateau::ui
