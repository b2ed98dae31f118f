#include "core/analysis/data/cards.h"

#include "core/support/numbers.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {
namespace {

/// Healthy cards of one model differ by about this much.
constexpr double leastCardLag = 0.02;

struct CardRecord {
    /// For each cell that other cards measured too: its loss against the fastest of them, and what noise
    /// explains.
    std::vector<double> lags;
    std::vector<double> noise;
    std::size_t cellsAlone = 0;
};

void compareCards(const ConfigurationTable& table, const Configuration& configuration, const Metric& metric,
                  std::map<std::string, CardRecord>& cards) {
    std::map<std::string, std::vector<double>> samples;
    for (const auto index : table.repeats(configuration)) {
        const Row& row = table.sweep().rows[index];
        auto& own = samples[row.facts().deviceId];
        own.insert(own.end(), row.samples.begin(), row.samples.end());
        if (row.given)
            own.push_back(row.given->median);
    }
    samples.erase("");
    if (samples.size() == 1)
        ++cards[samples.begin()->first].cellsAlone;
    if (samples.size() < 2)
        return;
    const auto cost = [&](const Summary& summary) {
        return metric.higherIsBetter ? 1 / summary.median : summary.median;
    };
    std::map<std::string, Summary> summaries;
    for (auto& [card, values] : samples)
        summaries[card] = summarise(values);
    const Summary fastest = std::ranges::min_element(summaries, {}, [&](const auto& entry) {
                                return cost(entry.second);
                            })->second;
    for (const auto& [card, summary] : summaries) {
        cards[card].lags.push_back(cost(summary) / cost(fastest) - 1);
        cards[card].noise.push_back(summary.relativeSpread().value_or(0) +
                                    fastest.relativeSpread().value_or(0));
    }
}

} // namespace

std::vector<SlowCard> findSlowCards(const ConfigurationTable& table) {
    std::map<std::string, CardRecord> cards;
    for (const GroupConfigurations& group : table.groups())
        for (const Configuration& configuration :
             table.sweep().planned ? std::span(group.configurations) : std::span<const Configuration>())
            if (configuration.status == Status::ok)
                compareCards(table, configuration, group.group.metric, cards);
    std::vector<SlowCard> slow;
    for (const auto& [card, record] : cards)
        if (!record.lags.empty() && median(record.lags) > std::max(leastCardLag, median(record.noise)))
            slow.push_back({card, median(record.lags), record.lags.size(), record.cellsAlone});
    return slow;
}

Warning warningOf(const SlowCard& card) {
    return {"slow_card",
            fmt::format("The device {} was {} slower than the fastest at the {} that they both measured. "
                        "That counts as noise, for the {} that it alone measured; sweep again without it.",
                        card.id, formatPercent(card.lag), formatCount(card.cellsShared, "cell"),
                        formatCount(card.cellsAlone, "cell"))};
}

} // namespace plateau
