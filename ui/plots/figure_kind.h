#pragma once

#include "core/support/enum_names.h"

#include <cstdint>
#include <vector>

namespace plateau::ui {

class Scene;

enum class FigureKind : std::uint8_t {
    overview,
    heatmap,
    slices,
    blockSize,
    shapes,
    sizes,
    breakdown,
    parallel,
    importance,
    progress,
    ship,
    counters,
    roofline,
    energy
};
/// As `--view` spells them.
inline constexpr EnumNames<FigureKind, 14> figureKindName{
    {"overview", "heatmap", "slices", "block-size", "shapes", "sizes", "breakdown", "parallel", "importance",
     "progress", "ship", "counters", "roofline", "energy"}};
/// For menus and the headings of reports.
inline constexpr EnumNames<FigureKind, 14> figureKindTitle{
    {"Heatmaps and slices", "Heatmaps", "Slices", "Block sizes", "Across shapes", "Size curves",
     "Time breakdown", "Parallel coordinates", "Axis importance", "Best so far", "What to ship", "Counters",
     "Roofline", "Energy"}};
/// What a sweep must have for each, as in "this figure needs …".
inline constexpr EnumNames<FigureKind, 14> figureKindNeeds{
    {"a row", "a row", "a measured cell and an axis with two values",
     "measurements over both threads per block and the number of blocks",
     "the same cells measured on two or more shapes", "two or more problem sizes",
     "rows that record the time spent compiling, allocating or copying",
     "a measured cell and two axes that vary", "a measured cell and two axes that vary",
     "a sweep that Plateau ran, of 2 to 20,000 configurations", "a measured cell, and two or more shapes",
     "two profiled cells, which `plateau next --do profile` gives",
     "a cell that was profiled on a card, which `plateau next --do profile` gives",
     "a cell's energy, which `plateau next --do energy` gives"}};

/// The kinds that have something to show, in the enum's order. It is cheap.
std::vector<FigureKind> supportedKinds(const Scene& scene);
bool supports(const Scene& scene, FigureKind kind);
/// The one to open with.
FigureKind fittingKind(const Scene& scene);
/// Works out what a kind draws and keeps it in the scene. That can take as long as reading every group, so a
/// window calls it off the GUI thread. Without it, the first drawing does the work.
void prepareFigure(const Scene& scene, FigureKind kind);

} // namespace plateau::ui
