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

/// The colour bar, and a key to those marks that the scene has. It must not outlive the scene.
class Legend {
public:
    explicit Legend(const Scene& scene);

    const std::vector<LegendEntry>& entries() const { return entries_; }
    double heightFor(double width) const;
    void draw(QPainter& painter, const QRectF& rect, const Theme& theme) const;

private:
    struct Flow {
        QRectF bar;
        std::vector<QRectF> entries;
        double height = 0;
    };

    void addBands();
    void addMarks();
    void addEdges();
    void addBlanks();
    bool hasBar() const;
    Flow flow(double width) const;
    void drawBar(QPainter& painter, const QRectF& rect, const Theme& theme) const;

    const Scene& scene_;
    std::vector<LegendEntry> entries_;
};

double entryWidth(const LegendEntry& entry);
void drawEntry(QPainter& painter, const QRectF& rect, const LegendEntry& entry, const Theme& theme);

} // namespace plateau::ui
