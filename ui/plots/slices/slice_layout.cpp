// Where slices go: side by side, or one under the other where a figure is narrow and tall; and many in rows.

#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/figure_layout.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

/// The key goes beside the title where one line holds both, and under it otherwise. Returns the height used.
int placeSliceHeading(const QRect& area, const Legend& key, const QString& title, FigureLayout& layout) {
    const int line = ems(1.5);
    const int titleWidth = static_cast<int>(textWidth(title, scaledFont(1, true)));
    int keyWidth = -ems(1);
    for (const LegendEntry& entry : key.entries())
        keyWidth += static_cast<int>(entryWidth(entry)) + ems(1);
    layout.sliceHeading = QRect(area.left(), area.top(), std::min(titleWidth, area.width()), line);
    if (titleWidth + ems(1.5) + keyWidth <= area.width()) {
        for (const LegendEntry& note : key.notes())
            keyWidth = std::clamp(static_cast<int>(entryWidth(note)) + 1, keyWidth,
                                  area.width() - titleWidth - ems(1.5));
        layout.sliceKey = QRect(area.right() + 1 - keyWidth, area.top(), keyWidth,
                                static_cast<int>(key.heightFor(keyWidth)));
        return std::max(line, layout.sliceKey.height());
    }
    layout.sliceKey =
        QRect(area.left(), area.top() + line, area.width(), static_cast<int>(key.heightFor(area.width())));
    return line + layout.sliceKey.height();
}

/// A long axis gets more of the width, but not in proportion, or its short companion would have none.
double sliceWeight(const Slice& slice) {
    return std::sqrt(std::clamp(static_cast<double>(slice.points.size()), 5.0, 48.0));
}

bool wouldStack(int width, const Slices& slices) {
    return slices.slices.size() > 1 && width < ems(5 + 12 * static_cast<double>(slices.slices.size()));
}

void placeSliceRow(const QRect& area, std::span<const Slice> row, bool strips, double labels,
                   FigureLayout& layout) {
    const int top = area.top() + ems(1.2);
    const int height = area.bottom() - ems(2.9) - top;
    const int strip = strips ? std::clamp(height * 28 / 100, ems(2.3), ems(7)) : 0;
    const int between = strips ? ems(0.7) : 0;
    double weights = 0;
    for (const Slice& slice : row)
        weights += sliceWeight(slice);
    int left = area.left() + ems(1.5) + static_cast<int>(labels) + 7;
    const int gap = ems(area.width() < ems(48) ? 0.8 : 1.3);
    const int width = area.right() - 2 - left - gap * (static_cast<int>(row.size()) - 1);
    for (const Slice& slice : row) {
        const QRect plot(left, top, std::max(1, static_cast<int>(width * sliceWeight(slice) / weights)),
                         std::max(1, height - strip - between));
        layout.slices.push_back(
            {plot, QRect(left, plot.bottom() + 1 + between, plot.width(), strip), &slice == row.data()});
        left += plot.width() + gap;
    }
}

/// How many small slices go in each row. Rows are as even as they can be.
int slicesToARow(int width, int count, int rows) {
    const int most = std::max(1, (width - ems(4.5)) / ems(6.2));
    return std::min(most, (count + rows - 1) / rows);
}

int rowsWanted(int width, int count, bool alone) {
    const int most = std::max(1, (width - ems(4.5)) / ems(alone ? 10.5 : 6.2));
    return (count + most - 1) / most;
}

void placeMany(const QRect& area, const Slices& slices, double labels, FigureLayout& layout) {
    const auto count = static_cast<int>(slices.slices.size());
    const int rows = std::clamp(area.height() / ems(rowsWanted(area.width(), count, false) > 1 ? 8.5 : 12), 1,
                                rowsWanted(area.width(), count, true));
    const int columns = slicesToARow(area.width(), count, rows);
    const int left = area.left() + ems(1.5) + static_cast<int>(labels) + 7;
    const int gap = ems(0.7);
    const QSize pitch((area.right() - 2 - left + gap) / columns, std::min(area.height() / rows, ems(24)));
    const int heading = ems(2.4);
    const int height = pitch.height() - heading - ems(2.1);
    const int strip = slices.magnified > 0 && height >= ems(9.5) ? std::max(ems(2.3), height / 5) : 0;
    const int between = strip > 0 ? ems(0.6) : 0;
    for (int i = 0; i < std::min(count, rows * columns); ++i) {
        const QRect top(left + i % columns * pitch.width(),
                        area.top() + i / columns * pitch.height() + ems(0.3), pitch.width() - gap, heading);
        const QRect plot(top.left(), top.bottom() + 2, top.width(), std::max(1, height - strip - between));
        layout.slices.push_back({plot, QRect(plot.left(), plot.bottom() + 1 + between, plot.width(), strip),
                                 i % columns == 0, top.adjusted(0, 0, gap - 3, 0)});
    }
}

} // namespace

void layOutSlices(const QRect& area, const Slices& slices, const Legend& key, const QString& title,
                  double labels, FigureLayout& layout) {
    layout.slices.clear();
    const QRect rest = area.adjusted(0, placeSliceHeading(area, key, title, layout), 0, 0);
    if (slices.many) {
        placeMany(rest, slices, labels, layout);
        return;
    }
    const auto count = static_cast<int>(slices.slices.size());
    const int pitch = rest.height() / count;
    if (!wouldStack(area.width(), slices) || pitch < ems(11)) {
        placeSliceRow(rest, slices.slices, slices.magnified > 0, labels, layout);
        return;
    }
    for (int i = 0; i < count; ++i)
        placeSliceRow(QRect(rest.left(), rest.top() + i * pitch, rest.width(), pitch),
                      std::span(slices.slices).subspan(i, 1), slices.magnified > 0, labels, layout);
}

int slicesHeight(int width, const Slices& slices, const Legend& key, const QString& title, bool alone) {
    FigureLayout layout;
    const int heading = placeSliceHeading(QRect(0, 0, width, 1), key, title, layout);
    const int strip = slices.magnified > 0 ? ems(3) : 0;
    if (slices.many) {
        const int rows = rowsWanted(width, static_cast<int>(slices.slices.size()), alone);
        return heading + rows * (alone ? ems(12.5) + strip : ems(rows > 1 ? 10 : 13));
    }
    if (alone && wouldStack(width, slices))
        return heading + static_cast<int>(slices.slices.size()) * (ems(11) + strip);
    return heading + strip +
           (alone ? std::max(ems(14), width * 27 / 100) : std::max(ems(12.5), width * 17 / 100));
}

} // namespace plateau::ui
