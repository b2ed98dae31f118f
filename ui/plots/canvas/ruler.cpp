#include "ui/plots/canvas/ruler.h"

#include "core/support/numbers.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"

namespace plateau::ui {

QMap<double, QString> roundTicks(const Span& span, double count) {
    const double rough = span.size() / std::max(count, 2.0);
    double step = std::pow(10, std::floor(std::log10(rough)));
    const int decimals = decimalsFor(step * (rough > 7 * step ? 10 : 1), 1);
    step *= rough > 7 * step ? 10 : rough > 3 * step ? 5 : rough > 1.4 * step ? 2 : 1;
    QMap<double, QString> ticks;
    for (auto i = std::llround(std::ceil(span.low / step)); static_cast<double>(i) * step <= span.high; ++i)
        ticks.insert(static_cast<double>(i) * step, qs(formatFixed(static_cast<double>(i) * step, decimals)));
    // One label gives no scale.
    return ticks.size() < 2 && count < 5 ? roundTicks(span, std::max(count, 2.0) + 1) : ticks;
}

Ruler::Ruler(const Span& values, bool logarithmic, double padding)
    : logarithmic_(logarithmic && values.low > 0) {
    const Span bare = values.low <= values.high ? Span{at(values.low), at(values.high)} : Span();
    const double least = logarithmic_ ? 0.004 : std::max(std::abs(bare.high) * 0.01, 1e-12);
    const double pad = std::max(bare.size(), least) * padding;
    span_ = {bare.low - pad, bare.high + pad};
}

double Ruler::at(double value) const {
    // A spread laid around its median can reach below zero.
    return logarithmic_ ? std::log10(std::max(value, 1e-300)) : value;
}

QMap<double, QString> Ruler::ticks(double pixels, const QString& suffix) const {
    const double count = std::clamp(pixels / (2.3 * em()), 2.0, 9.0);
    QMap<double, QString> result;
    if (!logarithmic_ || span_.size() < 0.6) {
        const Span values = logarithmic_ ? Span{std::pow(10, span_.low), std::pow(10, span_.high)} : span_;
        const auto round = roundTicks(values, count);
        for (auto tick = round.begin(); tick != round.end(); ++tick)
            result.insert(at(tick.key()), tick.value() + suffix);
        return result;
    }
    const double perDecade = count / span_.size();
    const auto steps = perDecade >= 5     ? std::vector{1.0, 1.5, 2.0, 3.0, 5.0, 7.0}
                       : perDecade >= 2.2 ? std::vector{1.0, 2.0, 5.0}
                       : perDecade >= 1.4 ? std::vector{1.0, 3.0}
                                          : std::vector{1.0};
    const int stride = std::max(1, static_cast<int>(std::ceil(0.7 / perDecade)));
    for (auto decade = static_cast<int>(std::floor(span_.low)); decade <= span_.high; ++decade) {
        for (const double step : steps) {
            const double value = step * std::pow(10, decade);
            if (decade % stride != 0 || !span_.contains(at(value)))
                continue;
            result.insert(at(value),
                          (std::abs(decade) > 5
                               ? qs(formatExact(step)) + "e" + QString::number(decade)
                               : qs(formatFixed(value, std::max(0, (isWhole(step) ? 0 : 1) - decade)))) +
                              suffix);
        }
    }
    return result;
}

QMap<double, QString> spacedTicks(const QMap<double, QString>& labels, const Span& span, double pixels) {
    const QFont font = tickFont();
    QMap<double, QString> kept;
    const double stride = std::ceil((widestTick(labels) + 0.5 * em()) * 0.8 *
                                    static_cast<double>(labels.size() - 1) / std::max(pixels, 1.0));
    double taken = -1e9;
    qsizetype nth = 0;
    for (auto label = labels.begin(); label != labels.end(); ++label, ++nth) {
        const double middle = (label.key() - span.low) / span.size() * pixels;
        const double half = textWidth(label.value(), font) / 2;
        if (nth % std::max<qsizetype>(1, static_cast<qsizetype>(stride)) != 0 ||
            middle - half < taken + 0.5 * em())
            continue;
        kept.insert(label.key(), label.value());
        taken = middle + half;
    }
    return kept;
}

} // namespace plateau::ui
