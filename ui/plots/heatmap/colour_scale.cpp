#include "ui/plots/heatmap/colour_scale.h"

#include "core/support/numbers.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/plots/heatmap/fact_scale.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

constexpr Ramp slowdownRamp{0xffe74f, 0xb9e05c, 0x66c97f, 0x2fa796, 0x2b809f, 0x35588f, 0x333668};
constexpr Ramp spreadRamp{0xfdf0dc, 0xfbcfa6, 0xf7a283, 0xe8727c, 0xc14b87, 0x87348a, 0x4b2672};
constexpr double tenthLoss = 0.10;
constexpr double kneeLoss = 0.1;

double leastAbove(std::initializer_list<double> steps, double value) {
    const auto* step = std::ranges::lower_bound(steps, value);
    return step == steps.end() ? *std::prev(step) : *step;
}

QString threeDigits(double value, bool brief) {
    if (brief)
        return qs(formatFixed(value, value < 9.95 ? 1 : 0));
    return qs(formatFixed(value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0));
}

template <typename ValueOf>
double greatestMeasured(const Grid& grid, const ValueOf& valueOf) {
    double greatest = 0;
    for (std::size_t cell = 0; cell < grid.size(); ++cell)
        if (grid[cell].state == CellState::measured)
            greatest = std::max(greatest, valueOf(cell));
    return greatest;
}

ColourScale spreadScale(const std::shared_ptr<const Grid>& grid) {
    const auto spreadOf = [grid](std::size_t cell) { return grid->summary(cell).relativeSpread(); };
    const double greatest = greatestMeasured(*grid, [&](auto cell) { return spreadOf(cell).value_or(-1); });
    const double top = leastAbove({0.01, 0.02, 0.04, 0.1, 0.2}, greatest);
    ColourBar bar{"Spread, in % of the median", [](double at) { return colourAlong(spreadRamp, at); }};
    for (const double share : {0.0, 0.05, 0.25, 0.5, 1.0})
        bar.ticks.push_back(
            {std::sqrt(share), (share == 1 && greatest > top ? "≥" : "") + qs(formatPercent(share * top))});
    return {.name = std::string(colouringName(Colouring::spread)),
            .colour =
                [=](std::size_t cell) {
                    const auto spread = spreadOf(cell);
                    return spread ? colourAlong(spreadRamp, std::sqrt(*spread / top)) : QColor();
                },
            .label = [=](std::size_t cell, bool brief) { return threeDigits(*spreadOf(cell) * 100, brief); },
            .bar = bar,
            .unknown = "spread unknown"};
}

/// Turns a slowdown scale into one of five steps.
void cutIntoBands(ColourScale& scale, const Grid& grid, const Reading& reading) {
    const std::array limits{reading.level, tenthLoss, cliffLoss};
    const std::array<Swatch, 5> bands{
        {{"tied with the fastest", colourAlong(slowdownRamp, 0)},
         {"within " + qs(formatPercent(limits[0])), colourAlong(slowdownRamp, 0.17)},
         {"within " + qs(formatPercent(limits[1])), colourAlong(slowdownRamp, 0.4)},
         {"within " + qs(formatPercent(limits[2])), colourAlong(slowdownRamp, 0.66)},
         {"beyond " + qs(formatPercent(std::max(cliffLoss, reading.level))), colourAlong(slowdownRamp, 1)}}};
    std::vector<std::uint8_t> bandOf(grid.size());
    std::array<bool, bands.size()> used{};
    for (std::size_t cell = 0; cell < grid.size(); ++cell) {
        if (grid[cell].state != CellState::measured)
            continue;
        const double loss = reading.loss(*grid[cell].configuration) - roundingSlack;
        const auto within = std::ranges::find_if(limits, [&](double limit) { return loss <= limit; });
        if (!reading.tiesWithFastest(*grid[cell].configuration))
            bandOf[cell] = static_cast<std::uint8_t>(1 + (within - limits.begin()));
        used.at(bandOf[cell]) = true;
    }
    for (std::size_t band = 0; band < bands.size(); ++band)
        if (used.at(band))
            scale.swatches.push_back(bands.at(band));
    scale.name = colouringName(Colouring::bands);
    scale.colour = [bands, bandOf = std::move(bandOf)](auto cell) { return bands.at(bandOf[cell]).colour; };
    scale.bar.reset();
}

} // namespace

QColor colourAlong(const Ramp& ramp, double position) {
    const double at = std::clamp(position, 0.0, 1.0) * (ramp.size() - 1);
    const auto stop = std::min(static_cast<std::size_t>(at), ramp.size() - 2);
    return mix(QColor(ramp.at(stop)), QColor(ramp.at(stop + 1)), at - static_cast<double>(stop));
}

QColor fastestColour() {
    return colourAlong(slowdownRamp, 0);
}

QColor dimmedColour() {
    return {0xc9ced6};
}

double lossHeight(double loss) {
    return std::copysign(std::log1p(std::abs(loss) / kneeLoss), loss);
}

double lossAtHeight(double height) {
    return std::copysign(std::expm1(std::abs(height)) * kneeLoss, height);
}

QString ratioText(double loss, bool brief) {
    return threeDigits(1 + loss, brief);
}

ColourScale slowdownScale(std::shared_ptr<const Grid> grid, double yardstickCost, double greatestLoss,
                          const QString& title) {
    return lossScale([grid = std::move(grid),
                      yardstickCost](std::size_t cell) { return (*grid)[cell].cost / yardstickCost - 1; },
                     greatestLoss, title);
}

ColourScale lossScale(const std::function<double(std::size_t cell)>& lossOf, double greatestLoss,
                      const QString& title) {
    // The least range keeps a flat sweep flat: stretching its noise over the ramp would invent a landscape.
    const double top = leastAbove({0.5, 1, 2}, greatestLoss);
    const auto position = [top](double loss) {
        return lossHeight(std::clamp(loss, 0.0, top)) / lossHeight(top);
    };
    const auto ofLoss = [position](double loss) {
        return std::isnan(loss) ? QColor() : colourAlong(slowdownRamp, position(loss));
    };
    ColourBar bar{title, [](double at) { return colourAlong(slowdownRamp, at); }};
    for (const double loss : {0.0, 0.1, 0.25, 0.5, 1.0, 2.0})
        if (loss <= top)
            bar.ticks.push_back({position(loss), (loss == top && greatestLoss > top ? "≥" : "") +
                                                     qs(formatExact(1 + loss)) + "×"});
    return {.name = std::string(colouringName(Colouring::slowdown)),
            .colour = [=](std::size_t cell) { return ofLoss(lossOf(cell)); },
            .label = [=](std::size_t cell, bool brief) { return ratioText(lossOf(cell), brief); },
            .bar = bar,
            .ofLoss = ofLoss};
}

std::vector<std::string> colourNames(const Grid& grid) {
    std::vector<std::string> names = factNames(grid);
    names.insert(names.begin(), colouringName.names.begin(), colouringName.names.end());
    return names;
}

ColourScale colourScale(const GroupAnalysis& analysis, std::string_view name) {
    const Grid& grid = *analysis.grid;
    const Reading& reading = analysis.reading;
    const auto colouring = colouringName.parse(name);
    if (!colouring && !name.empty() && std::ranges::count(factNames(grid), name) > 0)
        return factScale(grid, name);
    ColourScale scale =
        colouring == Colouring::spread
            ? spreadScale(analysis.grid)
            : slowdownScale(analysis.grid,
                            reading.yardstick != nullptr ? grid.terrain().cost(*reading.yardstick) : 1,
                            // One scale for every plane, so that colours keep their meaning on a walk.
                            reading.best != nullptr ? reading.loss(*grid.terrain().ranking().back()) : 0,
                            reading.terrain->metric().name == energyName ? "Energy against the least"
                            : reading.spikes.empty()                     ? "Slowdown against the fastest"
                                                                         : "Slowdown, spikes aside");
    if (colouring == Colouring::bands)
        cutIntoBands(scale, grid, reading);
    if (reading.best == nullptr)
        scale.bar.reset();
    return scale;
}

} // namespace plateau::ui
