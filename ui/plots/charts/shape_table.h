#pragma once

#include "core/analysis/shapes/across_shapes.h"
#include "ui/plots/canvas/lettering.h"
#include "ui/plots/scene.h"

namespace plateau::ui {

/// The best configurations' slowdowns in a column for each shape, and their worst in the last.
class ShapeTable {
public:
    /// It takes its colours from `worst`. Both must outlive it.
    ShapeTable(const AcrossShapes& across, const Scene& worst) : across_(across), worst_(worst) {}

    int widthFor(int column) const;
    int heightFor(int width, std::size_t rows) const;
    /// As many as `area` holds.
    void place(const QRect& area);
    void draw(QPainter& painter, const Theme& theme) const;

    std::size_t rows() const { return rows_; }
    QRectF rowRect(std::size_t row) const;
    QString shapeName(std::size_t shape) const;

private:
    std::size_t columns() const { return across_.shapes.size() + 1; }
    std::string nameOf(std::size_t row) const;
    int nameWidth() const;
    double columnWidth(int width) const;
    /// A shape too wide for its column is broken at each ×. Where even that is too wide, all stand on end.
    QStringList heading(std::size_t shape, double width) const;
    bool headingsOnEnd(double width) const;
    int headingHeight(double width) const;
    QRectF boxOf(std::size_t row, std::size_t column) const;
    void drawHeadings(QPainter& painter, const Theme& theme) const;

    const AcrossShapes& across_;
    const Scene& worst_;
    QRect table_;
    std::size_t rows_ = 0;
    double columnWidth_ = 1;
    int rowHeight_ = 1;
    /// The room for the tiles' names, and for the title and the shapes' names.
    int names_ = 0;
    int head_ = 0;
};

} // namespace plateau::ui
