#pragma once

#include "ui/common/theme.h"
#include "ui/plots/scene.h"

#include <QRectF>

#include <functional>

class QPainter;

namespace plateau::ui {

struct LegendEntry {
    QString label;
    /// Draws the sample into a small rectangle.
    std::function<void(QPainter&, const QRectF&, const Theme&)> swatch;
};

/// A plain block of colour.
LegendEntry colourEntry(const QString& label, const QColor& colour);
/// A key to the swatches, marks and blank cells that the scene has.
std::vector<LegendEntry> legendEntries(const Scene& scene);

/// Colour bars and entries, flowed into the width that there is.
class Legend {
public:
    Legend() = default;
    explicit Legend(const Scene& scene);
    Legend(std::vector<ColourBar> bars, std::vector<LegendEntry> entries);

    const std::vector<LegendEntry>& entries() const { return entries_; }
    bool isEmpty() const { return bars_.empty() && entries_.empty(); }
    double heightFor(double width) const;
    void draw(QPainter& painter, const QRectF& rect, const Theme& theme) const;

private:
    struct Flow {
        std::vector<QRectF> bars;
        std::vector<QRectF> entries;
        double height = 0;
    };

    Flow flow(double width) const;

    std::vector<ColourBar> bars_;
    std::vector<LegendEntry> entries_;
    /// Of each entry. A layout tries many widths, so text is measured once.
    std::vector<double> widths_;
};

double entryWidth(const LegendEntry& entry);
void drawEntry(QPainter& painter, const QRectF& rect, const LegendEntry& entry, const Theme& theme);

} // namespace plateau::ui
