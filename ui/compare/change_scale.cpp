#include "ui/compare/change_scale.h"

#include "core/support/numbers.h"
#include "ui/common/strings.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

using ChangeRamp = std::array<QRgb, 4>;
/// Blue against vermilion stays apart with every common kind of colour blindness. For the light theme and the
/// dark: the larger the change, the more it stands out from the paper.
constexpr std::array<ChangeRamp, 2> gainRamps{
    {{0xb5d8f2, 0x66abe0, 0x2b78c4, 0x17478f}, {0x27507c, 0x2f74b8, 0x55a5ea, 0xaad9ff}}};
constexpr std::array<ChangeRamp, 2> lossRamps{
    {{0xfccfa8, 0xf59a5c, 0xd95b26, 0x9c2a12}, {0x774420, 0xb35e22, 0xee873a, 0xffc794}}};
/// The scale is about linear up to this change, and logarithmic past it.
constexpr double changeKnee = 0.03;

QColor neutralFill(const Theme& theme) {
    return mix(theme.paper, theme.muted, theme.isDark ? 0.2 : 0.13);
}

/// `position` runs from −1 to 1.
QColor divergingColour(double position, const Theme& theme) {
    const ChangeRamp& ramp = (position < 0 ? gainRamps : lossRamps).at(theme.isDark ? 1 : 0);
    const double at = std::min(std::abs(position), 1.0) * (ramp.size() - 1);
    const auto stop = std::min(static_cast<std::size_t>(at), ramp.size() - 2);
    return mix(QColor(ramp.at(stop)), QColor(ramp.at(stop + 1)), at - static_cast<double>(stop));
}

/// The ends of the scale, as ratios.
struct RatioRange {
    double least = 1;
    double greatest = 1;

    double position(double ratio) const {
        const auto stretch = [](double value) { return std::log1p(std::abs(std::log(value)) / changeKnee); };
        return ratio < 1 ? -stretch(ratio) / stretch(least) : stretch(ratio) / stretch(greatest);
    }
};

RatioRange rangeHolding(const std::vector<double>& ratios) {
    constexpr std::array<RatioRange, 7> ranges{
        {{0.95, 1.05}, {0.9, 1.1}, {0.8, 1.25}, {0.67, 1.5}, {0.5, 2}, {0.25, 4}, {0.1, 10}}};
    // One wild cell must not wash out the others.
    return *std::find_if(ranges.begin(), ranges.end() - 1, [&](const RatioRange& range) {
        const auto outside = [&](double ratio) { return std::abs(range.position(ratio)) > 1; };
        return std::ranges::count_if(ratios, outside) <= std::ssize(ratios) / 50;
    });
}

QColor fillOfChange(Change change, double position, const Theme& theme) {
    switch (change) {
    case Change::faster:
    case Change::slower: return divergingColour(position, theme);
    case Change::same: return neutralFill(theme);
    case Change::unclear:
        return mix(neutralFill(theme), divergingColour(position, theme),
                   0.4 * std::min(std::abs(position), 1.0));
    case Change::newlyFails: return theme.isDark ? QColor(0x8c3a78) : QColor(0x5c1a4e);
    case Change::newlyWorks: return {0x7fd1ae};
    default: return {};
    }
}

QString changeLabel(double ratio, bool brief) {
    if (ratio >= 10)
        return qs(formatFixed(ratio, 0)) + "×";
    const double percent = std::abs(ratio - 1) * 100;
    const QString digits = qs(formatFixed(percent, percent < 9.95 && !brief ? 1 : 0));
    // Two digits leave a narrow cell no room for a full sign.
    if (brief && digits.size() > 1)
        return (ratio < 1 ? "-" : "") + digits;
    return digits.toDouble() == 0 ? "0" : (ratio < 1 ? "−" : "+") + digits;
}

ColourBar changeBar(const std::vector<double>& ratios, const RatioRange& range, double floor,
                    const Theme& theme) {
    ColourBar bar{.title = "Change in time: − faster, + slower"};
    const double muted = range.position(1 + floor);
    bar.colourAt = [muted, theme](double at) {
        return std::abs(2 * at - 1) <= muted ? neutralFill(theme) : divergingColour(2 * at - 1, theme);
    };
    const double middle = range.greatest > 2      ? 0.25
                          : range.greatest > 1.25 ? 0.1
                          : range.greatest > 1.1  ? 0.05
                                                  : 0.02;
    for (const double ratio : {range.least, 1 - middle, 1.0, 1 + middle, range.greatest}) {
        const bool beyond = std::ranges::any_of(ratios, [&](double one) {
            return (ratio == range.least && one < ratio) || (ratio == range.greatest && one > ratio);
        });
        const QString text = ratio == 1 ? "0" : qs(formatLoss(ratio - 1));
        bar.ticks.push_back(
            {(range.position(ratio) + 1) / 2, !beyond ? text : (ratio < 1 ? "≤" : "≥") + text});
    }
    return bar;
}

} // namespace

ColourScale changeScale(const std::vector<const ComparedCell*>& cells,
                        const Both<std::shared_ptr<const Scene>>& builds, double floor, const Theme& theme) {
    const auto shown = std::make_shared<const std::vector<const ComparedCell*>>(cells);
    std::vector<double> ratios;
    for (const ComparedCell* cell : cells)
        if (cell != nullptr && cell->judgement)
            ratios.push_back(cell->judgement->ratio);
    const RatioRange range = rangeHolding(ratios);

    ColourScale scale{.name = "change"};
    scale.colour = [shown, range, theme](std::size_t place) {
        const ComparedCell& cell = *shown->at(place);
        return fillOfChange(cell.change, cell.judgement ? range.position(cell.judgement->ratio) : 0, theme);
    };
    scale.label = [shown](std::size_t place, bool brief) {
        const auto& judgement = shown->at(place)->judgement;
        // On a large map, the figures of unchanged cells would only bury the others.
        if (!judgement || (judgement->change == Change::same && shown->size() > 64))
            return QString();
        return changeLabel(judgement->ratio, brief) + (judgement->change == Change::unclear ? "?" : "");
    };
    scale.bold = [shown](std::size_t place) { return shown->at(place)->change <= Change::slower; };
    scale.kind = [shown, builds](std::size_t place) {
        const ComparedCell* cell = shown->at(place);
        if (cell != nullptr && cell->change != Change::neither)
            return CellKind::measured;
        return builds.at(cell != nullptr && cell->configurations[0] == nullptr ? 1 : 0)->look(place).kind;
    };
    scale.bar = changeBar(ratios, range, floor, theme);
    return scale;
}

QColor changeColour(Change change, const Theme& theme) {
    return fillOfChange(change,
                        change == Change::faster   ? -0.55
                        : change == Change::slower ? 0.55
                                                   : 0,
                        theme);
}

} // namespace plateau::ui
