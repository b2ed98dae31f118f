#include "core/run/resume_check.h"

#include "core/support/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr std::size_t leastAnchorSamples = 5;

} // namespace

std::optional<double> speedShift(std::vector<double> before, std::vector<double> now) {
    const Summary old = summarise(before);
    const Summary fresh = summarise(now);
    const double shift = fresh.median / old.median - 1;
    const double spread = std::max(old.relativeSpread().value_or(0), fresh.relativeSpread().value_or(0));
    return std::abs(shift) > std::max(0.02, 2 * spread) ? std::optional(shift) : std::nullopt;
}

std::optional<ResumeCheck> ResumeCheck::of(const VariantOnShape& track, const Sweep& earlier) {
    const Row* fastest = nullptr;
    for (const Row& row : earlier.rows) {
        const Group& group = earlier.groups[row.group];
        if (row.status == Status::ok && row.samples.size() >= leastAnchorSamples &&
            row.facts().baseline.empty() && group.askedShape == track.group.askedShape &&
            track.lane->owns(group) && (fastest == nullptr || median(row.samples) < median(fastest->samples)))
            fastest = &row;
    }
    for (const PlannedCell& cell : track.lane->plan->cells())
        if (fastest != nullptr && cell.shape == track.shape && cell.at == fastest->at && cell.skipped.empty())
            return ResumeCheck(Trial(track, cell), fastest->samples);
    return std::nullopt;
}

void ResumeCheck::sample() {
    const auto ask = [this](const protocol::Message& request) {
        const protocol::Outcome outcome = entry_.track().rig->measure({request}).front().outcome;
        failed_ = outcome.status != Status::ok;
        return outcome.ms;
    };
    if (!failed_ && now_.empty())
        ask(protocol::Check{entry_.launch()});
    if (failed_)
        return;
    if (const double ms = ask(protocol::Sample{entry_.launch()}); !failed_)
        now_.push_back(ms);
}

std::optional<Warning> ResumeCheck::verdict() {
    while (!failed_ && now_.size() < leastAnchorSamples)
        sample();
    const auto shift = failed_ ? std::nullopt : speedShift(before_, now_);
    if (!shift)
        return std::nullopt;
    return Warning{
        "drift", fmt::format("The machine's speed had changed when cells were added or measured again: an "
                             "earlier cell moved by {}. Old and new cells do not compare; start a new sweep.",
                             formatLoss(*shift))};
}

} // namespace plateau
