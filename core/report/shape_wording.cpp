#include "core/report/findings.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/data/shape_check.h"
#include "core/analysis/shapes/crossovers.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {
namespace {

/// Of names in one sentence, and of sentences of one kind.
constexpr std::size_t mostNamed = 6;

std::string someOf(std::vector<std::string> names) {
    if (const std::size_t all = names.size(); all > mostNamed) {
        names.resize(mostNamed);
        names.push_back(formatCount(all - mostNamed) + " more");
    }
    return joinAsList(names);
}

std::string sizeText(const SizeChart& chart, const std::string& labels) {
    return chart.sizeName == "shape" ? labels : chart.sizeName + " = " + labels;
}

std::string trendSentence(const SizeChart& chart, const SizeCurve& curve) {
    auto measured = curve.points;
    std::erase_if(measured, [](const SizePoint& point) { return point.status != Status::ok; });
    if (measured.size() < 2)
        return fmt::format("{} ran at {} of {}.", oneLine(curve.name), measured.size(),
                           formatCount(chart.sizes.size(), "size"));
    const double factor = measured.back().summary.median / measured.front().summary.median;
    return fmt::format("From {} to {}, {} {} by a factor of {}.",
                       sizeText(chart, chart.sizes[measured.front().size].label),
                       chart.sizes[measured.back().size].label, metricLabel(chart.metric.name),
                       factor < 1 ? "falls" : "grows", formatSignificant(std::max(factor, 1 / factor), 3));
}

std::string leadSentence(const SizeChart& chart) {
    std::vector<std::vector<std::string>> led(chart.curves.size());
    std::vector<std::string> tied;
    for (std::size_t size = 0; size < chart.sizes.size(); ++size) {
        const auto leader = leaderAt(chart, size);
        if (!leader)
            continue;
        const SizePoint* own = chart.curves[*leader].at(size);
        const bool clear = std::ranges::all_of(chart.curves, [&](const SizeCurve& curve) {
            const SizePoint* other = curve.at(size);
            return other == nullptr || other == own || other->status != Status::ok ||
                   isAhead(*own, *other, chart.tolerance);
        });
        (clear ? led[*leader] : tied).push_back(chart.sizes[size].label);
    }
    const auto where = [&](const std::vector<std::string>& labels) {
        return labels.size() == chart.sizes.size() ? "every size" : sizeText(chart, someOf(labels));
    };
    std::vector<std::string> pieces;
    for (std::size_t curve = 0; curve < led.size(); ++curve)
        if (!led[curve].empty())
            pieces.push_back(
                fmt::format("{} is the fastest at {}", oneLine(chart.curves[curve].name), where(led[curve])));
    if (!tied.empty())
        pieces.push_back(fmt::format("{}he fastest tie at {}", pieces.empty() ? 'T' : 't', where(tied)));
    return pieces.empty() ? "" : join(pieces, "; ") + ".";
}

/// Curves that fail at the same sizes for the same reason share a sentence.
Sentences failureSentences(const SizeChart& chart) {
    std::map<std::pair<std::string, std::vector<std::size_t>>, std::vector<std::string>> failures;
    for (const SizeCurve& curve : chart.curves) {
        std::map<std::string, std::vector<std::size_t>> own;
        for (const SizePoint& point : curve.points)
            if (point.status != Status::ok)
                own[std::string(statusName(point.status)) +
                    (point.reason.empty() ? "" : " (" + oneLine(point.reason) + ")")]
                    .push_back(point.size);
        for (const auto& failure : own)
            failures[failure].push_back(oneLine(curve.name));
    }
    Sentences sentences;
    for (const auto& [failure, names] : failures) {
        std::vector<std::string> labels;
        for (const auto size : failure.second)
            labels.push_back(chart.sizes[size].label);
        sentences.push_back(fmt::format("{} {} no result at {}: {}.", someOf(names),
                                        names.size() > 1 ? "have" : "has", sizeText(chart, someOf(labels)),
                                        failure.first));
    }
    return sentences;
}

} // namespace

std::string recordName(const AcrossShapes& across, const ShapeRecord& record) {
    return wholeName(*across.shapes[record.worstShape].grid, record.worst());
}

Sentences acrossShapesSentences(const AcrossShapes& across) {
    const Grid& grid = *across.shapes.front().grid;
    const std::string& title = across.title;
    const std::string shapes = fmt::format(
        "{} shapes{}", across.shapes.size() == 2 ? "both" : "all " + formatCount(across.shapes.size()),
        title.empty() ? "" : " of " + oneLine(title));
    const auto everywhere = static_cast<std::size_t>(
        std::ranges::count(across.records, across.shapes.size(), &ShapeRecord::plateaus));
    const std::size_t most = grid.hiddenAxes().size() > 2 ? 1 : mostNamed;
    std::vector<std::string> names;
    for (const ShapeRecord& record : across.records)
        if (across.isAlwaysOnPlateau(record) && names.size() < most)
            names.push_back(recordName(across, record));
    Sentences sentences{fmt::format("{} stay{} on the plateau for {}.",
                                    everywhere == 0   ? "No " + std::string(wholeNoun(grid))
                                    : everywhere == 1 ? "Only " + names.front()
                                                      : formatCount(everywhere, wholeNoun(grid)),
                                    everywhere > 1 ? "" : "s", shapes)};
    if (everywhere > 1)
        sentences.push_back("They are " + listOfNames(names, everywhere) + ".");
    const auto without = std::ranges::count_if(
        across.shapes, [](const GroupAnalysis& shape) { return shape.reading.plateaus.empty(); });
    if (without > 0)
        sentences.push_back(
            fmt::format("{} of the shapes {} no plateau.", without, without == 1 ? "has" : "have"));
    const ShapeRecord& safest = across.records.front();
    const std::string standing =
        safest.worstLoss <= 0
            ? "is never behind the fastest"
            : fmt::format("has the least worst loss, {} at {},", formatLoss(safest.worstLoss),
                          shapeText(across.shapes[safest.worstShape].grid->group()));
    sentences.push_back(fmt::format("{} {} and is on the plateau for {} of the {} in which it ran.",
                                    recordName(across, safest), standing, safest.plateaus,
                                    formatCount(safest.measured, "shape")));
    return sentences;
}

std::string crossoverSentence(const SizeChart& chart, const Crossover& crossover) {
    return fmt::format(
        "{} overtakes {} between {} and {}: from {} slower to {} faster.",
        oneLine(chart.curves[crossover.winner].name), oneLine(chart.curves[crossover.loser].name),
        sizeText(chart, chart.sizes[crossover.before].label), chart.sizes[crossover.after].label,
        formatPercent(crossover.lossBefore), formatPercent(crossover.lossAfter));
}

Sentences sizeChartSentences(const SizeChart& chart) {
    Sentences sentences;
    for (const Crossover& crossover :
         std::span(chart.crossovers).first(std::min(mostNamed, chart.crossovers.size())))
        sentences.push_back(crossoverSentence(chart, crossover));
    if (chart.crossovers.size() > mostNamed)
        sentences.push_back(fmt::format("One overtakes another {} more.",
                                        formatCount(chart.crossovers.size() - mostNamed, "time")));
    sentences.push_back(chart.curves.size() == 1 ? trendSentence(chart, chart.curves.front())
                                                 : leadSentence(chart));
    if (chart.crossovers.empty() && chart.curves.size() > 1)
        sentences.emplace_back("None overtakes another by more than their spreads.");
    const Sentences failures = failureSentences(chart);
    sentences.insert(sentences.end(), failures.begin(), failures.end());
    std::erase(sentences, "");
    return sentences;
}

} // namespace plateau
