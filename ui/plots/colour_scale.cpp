#include "ui/plots/colour_scale.h"

#include "core/support/numbers.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

using Ramp = std::array<QRgb, 7>;
constexpr Ramp slowdownRamp{0xffe74f, 0xb9e05c, 0x66c97f, 0x2fa796, 0x2b809f, 0x35588f, 0x333668};
constexpr Ramp spreadRamp{0xfdf0dc, 0xfbcfa6, 0xf7a283, 0xe8727c, 0xc14b87, 0x87348a, 0x4b2672};
constexpr double tenthLoss = 0.10;
/// The slowdown scale is about linear up to this loss and logarithmic past it, so small losses get most of
/// it.
constexpr double kneeLoss = 0.1;

QColor along(const Ramp& ramp, double position) {
    const double at = std::clamp(position, 0.0, 1.0) * (ramp.size() - 1);
    const auto stop = std::min(static_cast<std::size_t>(at), ramp.size() - 2);
    return mix(QColor(ramp.at(stop)), QColor(ramp.at(stop + 1)), at - static_cast<double>(stop));
}

double leastAbove(std::initializer_list<double> steps, double value) {
    const auto* step = std::ranges::lower_bound(steps, value);
    return step == steps.end() ? *std::prev(step) : *step;
}

} // namespace

Band bandOf(const Grid& grid, const Reading& reading, std::size_t cell) {
    const double loss = reading.loss(grid, cell) - roundingSlack;
    if (reading.tiesWithFastest(grid, cell))
        return Band::tied;
    if (loss <= reading.level)
        return Band::level;
    if (loss <= tenthLoss)
        return Band::tenth;
    return loss <= cliffLoss ? Band::quarter : Band::beyond;
}

QColor bandColour(Band band) {
    constexpr std::array positions{0.0, 0.17, 0.4, 0.66, 1.0};
    return along(slowdownRamp, positions.at(static_cast<std::size_t>(band)));
}

QString bandLabel(Band band, const Reading& reading) {
    switch (band) {
    case Band::tied: return "tied with the fastest";
    case Band::level: return "within " + qs(formatPercent(reading.level));
    case Band::tenth: return "within " + qs(formatPercent(tenthLoss));
    case Band::quarter: return "within " + qs(formatPercent(cliffLoss));
    case Band::beyond: break;
    }
    return "beyond " + qs(formatPercent(std::max(cliffLoss, reading.level)));
}

QString ratioText(double loss) {
    const double ratio = 1 + loss;
    return qs(formatFixed(ratio, ratio < 9.995 ? 2 : ratio < 99.95 ? 1 : 0));
}

ColourScale::ColourScale(const Grid& grid, const Reading& reading, Colouring colouring)
    : colouring_(colouring) {
    double greatest = 0;
    for (std::size_t cell = 0; cell < grid.size(); ++cell)
        if (grid[cell].state == CellState::measured)
            greatest = std::max(greatest, colouring == Colouring::spread
                                              ? grid.summary(cell).relativeSpread().value_or(0)
                                              : reading.loss(grid, cell));
    // The least range keeps a flat sweep flat: stretching its noise over the ramp would invent a landscape.
    top_ = colouring == Colouring::spread ? leastAbove({0.01, 0.02, 0.04, 0.1, 0.2}, greatest)
                                          : leastAbove({0.5, 1, 2}, greatest);
    exceeded_ = greatest > top_;
}

double ColourScale::position(double value) const {
    const double share = std::clamp(value / top_, 0.0, 1.0);
    if (colouring_ == Colouring::spread)
        return std::sqrt(share);
    return std::log1p(share * top_ / kneeLoss) / std::log1p(top_ / kneeLoss);
}

QColor ColourScale::colourAt(double position) const {
    return along(colouring_ == Colouring::spread ? spreadRamp : slowdownRamp, position);
}

QColor ColourScale::colour(const Grid& grid, const Reading& reading, std::size_t cell) const {
    if (colouring_ == Colouring::bands)
        return bandColour(bandOf(grid, reading, cell));
    if (colouring_ == Colouring::slowdown)
        return colourAt(position(reading.loss(grid, cell)));
    const auto spread = grid.summary(cell).relativeSpread();
    return spread ? colourAt(position(*spread)) : QColor();
}

QString ColourScale::label(const Grid& grid, const Reading& reading, std::size_t cell) const {
    if (colouring_ != Colouring::spread)
        return ratioText(reading.loss(grid, cell));
    const auto spread = grid.summary(cell).relativeSpread();
    if (!spread)
        return {};
    const double percent = *spread * 100;
    return qs(formatFixed(percent, percent < 9.995 ? 2 : percent < 99.95 ? 1 : 0));
}

std::vector<ColourScale::Tick> ColourScale::ticks() const {
    const bool spread = colouring_ == Colouring::spread;
    const auto values = spread ? std::vector{0.0, top_ / 20, top_ / 4, top_ / 2, top_}
                               : std::vector{0.0, 0.1, 0.25, 0.5, 1.0, 2.0};
    std::vector<Tick> result;
    for (const double value : values) {
        if (value > top_)
            break;
        const QString text = spread ? qs(formatPercent(value)) : qs(formatExact(1 + value)) + "×";
        result.push_back({position(value), value == top_ && exceeded_ ? "≥" + text : text});
    }
    return result;
}

} // namespace plateau::ui
