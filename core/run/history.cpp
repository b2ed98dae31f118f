#include "core/run/history.h"

#include "core/run/execute/worker_client.h"

#include <algorithm>

namespace plateau {
namespace {

TrialHistory summariseRows(const Sweep& earlier, const std::vector<const Row*>& rows,
                           const RetryPolicy& retry) {
    TrialHistory history;
    for (const Row* row : rows)
        history.attempt = std::max(history.attempt, row->facts().attempt);
    // The rows of one run of a command share their time.
    std::map<std::string, std::vector<std::pair<const Group*, const Row*>>> runs;
    for (const Row* row : rows) {
        if (row->isSupersededBy(history.attempt))
            continue;
        history.retry = history.retry || retry.covers(*row);
        runs[row->facts().takenAt].emplace_back(&earlier.groups[row->group], row);
    }
    for (const auto& [time, run] : runs) {
        auto costs = costsOf(run);
        history.failed = history.failed || costs.empty();
        if (ranCommand(earlier) && !costs.empty())
            history.samples.push_back(std::move(costs));
        else
            for (const auto& [group, row] : run)
                for (const double ms : row->status == Status::ok ? row->samples : std::vector<double>())
                    history.samples.push_back({{.cost = ms}});
    }
    return history;
}

} // namespace

bool RetryPolicy::covers(const Row& row) const {
    if (row.status == Status::ok || row.status == Status::pruned || row.status == Status::wrongResult ||
        !row.facts().baseline.empty())
        return false;
    return everyFailure || timeLimitOf(row).value_or(timeout) < timeout;
}

std::map<Point, std::vector<TrialHistory>> historyOf(const Sweep& earlier, const std::vector<Group>& variants,
                                                     const RetryPolicy& retry) {
    std::vector<std::optional<std::size_t>> variantOf(earlier.groups.size());
    for (std::size_t group = 0; group < earlier.groups.size(); ++group)
        for (std::size_t variant = 0; variant < variants.size(); ++variant)
            if (earlier.groups[group].askedShape == variants[variant].askedShape &&
                sideOf(earlier.groups[group]) == sideOf(variants[variant]))
                variantOf[group] = variant;

    std::map<Point, std::vector<std::vector<const Row*>>> rows;
    for (const Row& row : earlier.rows)
        if (const auto variant = variantOf[row.group]; variant && row.facts().baseline.empty())
            rows.try_emplace(row.at, variants.size()).first->second[*variant].push_back(&row);
    std::map<Point, std::vector<TrialHistory>> histories;
    for (const auto& [at, byVariant] : rows)
        for (const auto& own : byVariant)
            histories[at].push_back(summariseRows(earlier, own, retry));
    return histories;
}

} // namespace plateau
