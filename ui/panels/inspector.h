#pragma once

#include "ui/models/workspace.h"

#include <QWidget>

class QTabBar;

namespace plateau::ui {

class Details;
class FindingsPage;

/// The panel on the right: the edges and the selected cell on one page, and the findings on another.
class Inspector : public QWidget {
public:
    enum class Page : std::uint8_t { cell, findings };

    explicit Inspector(Workspace& workspace, QWidget* parent = nullptr);

    Details& details() { return *details_; }
    FindingsPage& findings() { return *findings_; }
    Page page() const;
    void showPage(Page page);

private:
    QTabBar* tabs_;
    Details* details_;
    FindingsPage* findings_;
};

} // namespace plateau::ui
