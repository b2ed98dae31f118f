#include "core/run/sample_costs.h"

#include "core/model/row_summary.h"

#include <algorithm>

namespace plateau {

std::vector<SampleCost> costsOf(const std::vector<std::pair<const Group*, const Row*>>& rows) {
    std::vector<SampleCost> costs;
    std::map<std::string, std::vector<double>> repeats;
    for (const auto& [group, row] : rows) {
        const auto summary = row->status == Status::ok ? summaryOf(*row) : std::nullopt;
        if (!summary)
            continue;
        std::string series = group->kernel + "\n" + group->shape + "\n" + group->device;
        for (const auto& [name, text] : group->other)
            series += name == side::key ? "" : "\n" + text;
        auto& own = repeats[series];
        if (own.empty())
            costs.push_back({series, 0, summary->relativeSpread().value_or(0)});
        own.push_back(group->metric.higherIsBetter ? 1 / summary->median : summary->median);
    }
    for (SampleCost& one : costs) {
        const Summary lines = summarise(repeats[one.series]);
        one.cost = lines.median;
        one.spread = std::max(one.spread, lines.relativeSpread().value_or(0));
    }
    return costs;
}

std::vector<SampleCost> costsOf(const TrialResult& result) {
    if (result.status != Status::ok)
        return {};
    if (result.rows.empty())
        return {{.cost = result.ms}};
    std::vector<std::pair<const Group*, const Row*>> rows;
    rows.reserve(result.rows.size());
    for (const auto& [group, row] : result.rows)
        rows.emplace_back(&group, &row);
    return costsOf(rows);
}

} // namespace plateau
