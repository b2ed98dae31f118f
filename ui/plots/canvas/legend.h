#pragma once

#include "ui/common/theme.h"
#include "ui/plots/scene.h"

#include <QRectF>

#include <functional>

class QPainter;

namespace plateau::ui {

struct LegendEntry {
    QString label;
    /// Draws the sample into a small rectangle. A note may have none.
    std::function<void(QPainter&, const QRectF&, const Theme&)> swatch;
};

/// A plain block of colour.
LegendEntry colourEntry(const QString& label, const QColor& colour);
LegendEntry outlineEntry(const QString& label, bool firm, const QColor& fill);
LegendEntry spikeEntry();
/// A key to the swatches, marks and blank cells that the scene has.
std::vector<LegendEntry> legendEntries(const Scene& scene);

/// Colour bars and entries, flowed into the width that there is.
class Legend {
public:
    Legend() = default;
    explicit Legend(const Scene& scene);
    /// `notes` go under the rest, each on lines of its own.
    Legend(std::vector<ColourBar> bars, std::vector<LegendEntry> entries,
           std::vector<LegendEntry> notes = {});

    const std::vector<LegendEntry>& entries() const { return entries_; }
    bool isEmpty() const { return bars_.empty() && entries_.empty() && notes_.empty(); }
    const std::vector<LegendEntry>& notes() const { return notes_; }
    double heightFor(double width) const;
    void draw(QPainter& painter, const QRectF& rect, const Theme& theme) const;

private:
    struct Flow {
        std::vector<QRectF> bars;
        /// The entries, then the notes.
        std::vector<QRectF> entries;
        double height = 0;
    };

    Flow flow(double width) const;
    void flowEntries(QPointF origin, double width, bool beside, Flow& result) const;
    /// The height of an entry or a note, wrapped to this width.
    double heightOf(std::size_t index, double width) const;

    std::vector<ColourBar> bars_;
    std::vector<LegendEntry> entries_;
    std::vector<LegendEntry> notes_;
    /// Of each entry and note. A layout tries many widths, so text is measured once.
    std::vector<double> widths_;
};

double entryWidth(const LegendEntry& entry);
void drawEntry(QPainter& painter, const QRectF& rect, const LegendEntry& entry, const Theme& theme);

} // namespace plateau::ui
