#include "ui/plots/export/page.h"

#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

constexpr double pointsPerInch = 72;
constexpr double pointsPerMillimetre = pointsPerInch / 25.4;
/// Makes the least text 6 points high.
constexpr double leastPointsPerUnit = 6.0 / exportLeastText;

struct PresetSizes {
    /// In points.
    double width;
    double tallest;
    double pointsPerUnit;
    int dpi;
    int margin;
};

constexpr std::array<PresetSizes, 4> presetSizes{
    {{1200, 1100, 1, 96, 24},
     {85 * pointsPerMillimetre, 200 * pointsPerMillimetre, leastPointsPerUnit, 300, 4},
     {178 * pointsPerMillimetre, 225 * pointsPerMillimetre, 0.65, 300, 4},
     {960, 540, 1, 144, 22}}};

/// Text keeps its share of a large image, and shrinks in a small one only when the plots would have no room.
double pixelsPerUnit(QSize size) {
    const double across = static_cast<double>(size.width()) / exportEm;
    const double down = static_cast<double>(size.height()) / exportEm;
    return std::max(std::min(across / 100, down / 50),
                    std::min({1.0, across / 34, down / 30, std::sqrt(across * down) / 60}));
}

} // namespace

void parsePageSize(const std::string& text, PageOptions& options) {
    std::string sides = toLower(text);
    double millimetres = 0;
    for (const auto& [unit, length] : {std::pair{"mm", 1.0}, {"cm", 10.0}, {"in", 25.4}, {"pt", 25.4 / 72}})
        if (millimetres == 0 && sides.ends_with(unit))
            millimetres = length;
    if (millimetres > 0)
        sides.resize(sides.size() - 2);
    std::vector<double> numbers;
    for (const auto& piece : split(sides, 'x'))
        numbers.push_back(parseNumber(piece).value_or(0));
    const auto fits = [&](double side) {
        return millimetres > 0 ? side * millimetres >= 20 && side * millimetres <= 1500
                               : isWhole(side) && side >= leastPixels && side <= mostPixels;
    };
    if (numbers.empty() || numbers.size() > 2 || (numbers.size() == 1 && millimetres == 0) ||
        !std::ranges::all_of(numbers, fits))
        throw Error(
            "takes {} to {} pixels as in 1600x900, or 20 to 1500 mm as in 85x60mm, 7x4in or 85mm, not '{}'",
            leastPixels, mostPixels, oneLine(text));
    numbers.resize(2);
    const QSizeF size(numbers[0], numbers[1]);
    options.size = millimetres > 0 ? QSize() : size.toSize();
    options.millimetres = millimetres > 0 ? size * millimetres : QSizeF();
}

Page choosePage(const PageOptions& options, const std::function<int(int width, int tallest)>& heightFor) {
    const bool onPaper = options.millimetres.width() > 0;
    const bool screen = options.preset == Preset::screen && !onPaper;
    // A size on paper with no preset gets the type of the preset that it is nearest to.
    const Preset preset = options.preset != Preset::screen || screen ? options.preset
                          : options.millimetres.width() < 130        ? Preset::column
                          : options.millimetres.width() < 280        ? Preset::page
                                                                     : Preset::slide;
    const PresetSizes& sizes = presetSizes.at(static_cast<std::size_t>(preset));
    double dpi = options.dpi > 0 ? options.dpi : sizes.dpi;
    double pointsPerUnit = sizes.pointsPerUnit;
    Page page{.points = {sizes.width, preset == Preset::slide ? sizes.tallest : 0}, .margin = sizes.margin};
    if (onPaper) {
        page.points = options.millimetres * pointsPerMillimetre;
    } else if (!options.size.isEmpty()) {
        if (!screen && options.dpi == 0)
            dpi = options.size.width() * pointsPerInch / sizes.width;
        page.points = QSizeF(options.size) * pointsPerInch / dpi;
        if (screen)
            pointsPerUnit = std::max(pixelsPerUnit(options.size) * pointsPerInch / dpi,
                                     options.dpi > 0 ? leastPointsPerUnit : 0);
    }
    // Rounding down leaves the text no smaller than promised.
    const auto width = static_cast<int>(page.points.width() / pointsPerUnit + 1e-6);
    pointsPerUnit = page.points.width() / std::max(width, 1);
    page.margin = std::min(page.margin, std::max(4, width / 45));
    const bool wideEnough = width >= 24 * exportEm;
    if (wideEnough && page.points.height() <= 0) {
        const int tallest = static_cast<int>(sizes.tallest / pointsPerUnit) - 2 * page.margin;
        page.points.setHeight(
            std::ceil((heightFor(width - 2 * page.margin, tallest) + 2 * page.margin) * pointsPerUnit));
    }
    page.canvas = QSize(width, static_cast<int>(page.points.height() / pointsPerUnit + 1e-6));
    page.pixels = (page.points * dpi / pointsPerInch).toSize();
    if (!wideEnough)
        throw Error("a figure {} mm wide has no room for legible text; it needs {} mm or more",
                    formatFixed(page.points.width() / pointsPerMillimetre, 0),
                    formatFixed(std::ceil(24 * exportEm * pointsPerUnit / pointsPerMillimetre), 0));
    return page;
}

} // namespace plateau::ui
