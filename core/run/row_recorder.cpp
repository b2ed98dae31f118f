#include "core/run/row_recorder.h"

#include "core/model/row_summary.h"
#include "core/support/clock.h"

#include <algorithm>

namespace plateau {

void RowRecorder::record(Trial& trial, TrialResult result, bool sentinel) {
    if (auto code = std::exchange(trial.code, std::nullopt))
        writer_.addCode(trial.facts.codeHash, std::move(*code));
    if (result.status != Status::ok)
        return addFailure(trial, result);

    if (result.rows.empty()) {
        if (const auto known = rows_.find(&trial); known != rows_.end())
            return writer_.addSample(known->second, result.ms, result.conditions, sentinel);
        auto facts = std::make_shared<Facts>(trial.facts);
        facts->takenAt = result.conditions.takenAt;
        facts->conditions = {result.conditions};
        result.rows.emplace_back(groups_[trial.variant],
                                 Row{.at = trial.at, .samples = {result.ms}, .details = facts});
    }
    const auto first =
        std::ranges::find(result.rows, Status::ok, [](const auto& line) { return line.second.status; });
    const auto place = static_cast<std::size_t>(first - result.rows.begin());
    if (first == result.rows.end())
        writer_.addRows(std::move(result.rows));
    else if (sentinel)
        writer_.addSample(rows_.at(&trial), summaryOf(first->second)->median,
                          {.takenAt = trial.facts.takenAt}, true);
    else
        rows_[&trial] = {writer_.addRows(std::move(result.rows)), place};
}

void RowRecorder::addFailure(const Trial& trial, const TrialResult& failure) {
    Group group = groups_[trial.variant];
    if (!failure.coveredShape.empty())
        group.shape = failure.coveredShape;
    auto facts = std::make_shared<Facts>(trial.facts);
    facts->reason = failure.reason;
    facts->log += failure.log;
    facts->takenAt = timestamp();
    writer_.addRows({{group, {.at = trial.at, .status = failure.status, .details = facts}}});
}

} // namespace plateau
