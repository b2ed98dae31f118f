#include "ui/plots/canvas/index_ticks.h"

#include "core/support/numbers.h"
#include "ui/common/strings.h"
#include "ui/common/text_cache.h"
#include "ui/plots/canvas/glyphs.h"

#include <QFontMetricsF>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace plateau::ui {
namespace {

/// Sizes on a GPU are round when they divide by a high power of two.
int roundness(const Value& value) {
    if (!value.isNumber() || !isWhole(value.number()) || value.number() < 1)
        return 0;
    return std::countr_zero(static_cast<std::uint64_t>(value.number()));
}

/// Words often differ only at one end, so the cut goes where it leaves most of them apart.
Qt::TextElideMode bestCut(const GridAxis& axis, const QFontMetricsF& metrics, double room) {
    const auto distinct = [&](Qt::TextElideMode mode) {
        std::set<QString> labels;
        for (const Value& value : std::span(axis.values).first(std::min<std::size_t>(axis.values.size(), 64)))
            labels.insert(metrics.elidedText(qs(value.text()), mode, room));
        return labels.size();
    };
    // Among equals, it takes off the end that they have most in common.
    const std::string& first = axis.values.front().text();
    const std::string& last = axis.values.back().text();
    const auto prefix = std::ranges::mismatch(first, last).in1 - first.begin();
    const auto suffix =
        std::mismatch(first.rbegin(), first.rend(), last.rbegin(), last.rend()).first - first.rbegin();
    const std::array modes{prefix > suffix + 3   ? Qt::ElideLeft
                           : suffix > prefix + 3 ? Qt::ElideRight
                                                 : Qt::ElideMiddle,
                           Qt::ElideMiddle, Qt::ElideLeft, Qt::ElideRight};
    return *std::ranges::max_element(modes, {}, distinct);
}

} // namespace

QFont tickFont() {
    return scaledFont(0.86);
}

double widestTick(const QMap<double, QString>& ticks) {
    const QFont font = tickFont();
    double widest = 0;
    for (const QString& label : ticks)
        widest = std::max(widest, textWidth(label, font));
    return widest;
}

QString axisLabel(const std::string& name, const std::string& unit, double pixels) {
    if (unit.empty())
        return qs(name);
    // The unit of a derived metric says all that its name does.
    const QString both = qs(name + " (" + unit + ")");
    const bool telling = metricLabel(name) != name;
    return telling || textWidth(both, scaledFont(0.92)) > pixels ? qs(unit) : both;
}

double widestLabel(const GridAxis& axis) {
    const auto longest =
        std::ranges::max_element(axis.values, {}, [](const Value& v) { return v.text().size(); });
    return std::min(textWidth(qs(longest->text()), tickFont()) + 1, 11.0 * em());
}

QMap<double, QString> indexTicks(const GridAxis& axis, const Span& span, double pixels,
                                 Qt::Orientation orientation) {
    const double step = std::max(pixels, 1.0) / span.size();
    const double widest = widestLabel(axis);
    // A word can be shortened and still be told from the others; a number cannot.
    const double width = axis.numeric ? widest : std::min(widest, 3.5 * em());
    const double needed = orientation == Qt::Vertical ? em() * 0.95 : width + 0.15 * em();
    const std::size_t stride =
        needed <= step ? 1 : std::bit_ceil(static_cast<std::size_t>(std::ceil((needed + 0.2 * em()) / step)));
    std::vector<int> scores(std::min(stride, axis.values.size()));
    for (std::size_t index = 0; index < axis.values.size(); ++index)
        scores[index % stride] += roundness(axis.values[index]);
    const auto first = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());

    const QFont font = tickFont();
    const QFontMetricsF metrics(font);
    const double room = orientation == Qt::Vertical ? widest + 1 : step * static_cast<double>(stride) - 4;
    const Qt::TextElideMode cut = axis.numeric ? Qt::ElideNone : bestCut(axis, metrics, room);
    QMap<double, QString> ticks;
    for (std::size_t index = first; index < axis.values.size(); index += stride) {
        const QString text = qs(axis.values[index].text()).simplified();
        const auto at = static_cast<double>(index);
        // Past its plot's ends a label would run into the next plot's.
        const double within = orientation == Qt::Vertical
                                  ? room
                                  : 2 * std::min(at - span.low, span.high - at) * step + 0.95 * em();
        if (span.contains(at) &&
            (!axis.numeric || orientation == Qt::Vertical || textAdvance(text, font) <= within))
            ticks.insert(at, axis.numeric ? text : metrics.elidedText(text, cut, std::min(room, within)));
    }
    return ticks;
}

} // namespace plateau::ui
