#pragma once

#include "core/analysis/plateau/reading.h"

#include <QWidget>
#include <functional>

namespace plateau::ui {

/// Labels on the left and figures on the right. A text too long for that gets lines of its own.
/// It paints its rows itself, since they change with every arrow key.
class FactTable : public QWidget {
public:
    struct Line {
        QString label;
        QString text;
        /// Set on a line that describes an edge: its mark and its kind go between label and text.
        std::optional<std::pair<EdgeKind, Side>> edge;
        /// An edge's cause, under it.
        QString cause;
        QString tip;

        bool operator==(const Line&) const = default;
    };

    explicit FactTable(const char* name);

    void setLines(std::vector<Line> lines);
    const std::vector<Line>& lines() const { return lines_; }
    /// Makes the lines that describe edges clickable. It gets a line's position.
    void onEdgeChosen(std::function<void(std::size_t)> chosen);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// The height of what goes under the label: a long text, or a cause.
    int wrappedHeight(const Line& line) const;
    /// Whether the edges' names are too long to share a line with the rest.
    bool namesStandAlone() const;
    void fit();

    /// The number of lines where there is none.
    std::size_t lineAt(int y) const;

    std::function<void(std::size_t)> chosen_;
    std::vector<Line> lines_;
};

} // namespace plateau::ui
