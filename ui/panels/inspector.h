#pragma once

#include "ui/models/workspace.h"

#include <QWidget>

class QTabBar;

namespace plateau::ui {

class Details;
class FindingsPage;

/// The panel on the right: the edges and the selected cell on one page, counters on another, and the findings
/// on a third.
class Inspector : public QWidget {
public:
    enum class Page : std::uint8_t { cell, counters, findings };

    explicit Inspector(Workspace& workspace, QWidget* parent = nullptr);

    Details& details() { return *details_; }
    FindingsPage& findings() { return *findings_; }
    Page page() const;
    void showPage(Page page);
    /// Selects the cell beyond an edge, which is among `tellingEdges`, and shows the counters of its two
    /// sides.
    void showEdge(std::size_t edge);
    /// The next one after the selection's that has two sides.
    void showNextEdge();

private:
    SweepModel& model_;
    QTabBar* tabs_;
    Details* details_;
    FindingsPage* findings_;
};

} // namespace plateau::ui
