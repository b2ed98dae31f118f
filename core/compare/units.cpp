#include "core/compare/pairing.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// "GFLOP/s" is 1e9 of "FLOP/s". A unit of another kind is one of itself.
std::pair<double, std::string> withoutPrefix(const std::string& unit) {
    const auto power = unit.empty() ? std::string::npos : std::string_view("KMGTP").find(unit.front());
    if (power != std::string::npos && (unit.substr(1) == "FLOP/s" || unit.substr(1) == "B/s"))
        return {std::pow(1000.0, static_cast<double>(power + 1)), unit.substr(1)};
    return {1, unit};
}

std::string describeMetric(const Metric& metric) {
    return metric.unit.empty() ? metric.name : metric.name + " in " + metric.unit;
}

} // namespace

Summary GroupSource::convert(const Summary& summary) const {
    Summary result = summary;
    result.median = convert(summary.median);
    if (summary.spread)
        result.spread = *summary.spread * (result.median / summary.median);
    return result;
}

Timing GroupSource::timing(const Configuration& configuration) const {
    auto samples = table->samples(configuration);
    // Repeats may mix rows of samples with rows that give only a summary.
    if (samples.empty() || samples.size() != configuration.summary.reps)
        return {convert(configuration.summary), {}};
    for (double& sample : samples)
        sample = convert(sample);
    return Timing::of(std::move(samples));
}

void reconcileMetrics(GroupPair& pair) {
    const Both<const Group*> groups{&pair.sides[0].group->group, &pair.sides[1].group->group};
    // Time is kept where one has it, and a known unit over an unknown one.
    const auto rank = [](const Metric& metric) {
        return std::pair(metric.higherIsBetter, metric.unit.empty());
    };
    const std::size_t kept = rank(groups[1]->metric) < rank(groups[0]->metric) ? 1 : 0;
    pair.metric = groups.at(kept)->metric;
    const Metric& other = groups.at(1 - kept)->metric;
    GroupSource& converted = pair.sides.at(1 - kept);
    const auto [ownScale, ownBase] = withoutPrefix(pair.metric.unit);
    const auto [scale, base] = withoutPrefix(other.unit);

    if (other.higherIsBetter == pair.metric.higherIsBetter && (other.unit.empty() || base == ownBase)) {
        converted.factor = other.unit.empty() ? 1 : scale / ownScale;
        return;
    }
    for (const Group* group : {groups.at(1 - kept), groups.at(kept)}) {
        const auto work = base == "FLOP/s" ? group->flops : base == "B/s" ? group->bytes : std::nullopt;
        if (work && pair.metric.unit == "ms") {
            converted.factor = *work / scale * 1000;
            converted.inverted = true;
            return;
        }
    }
    throw Refusal(
        fmt::format("the first sweep gives {} and the second {}, and nothing converts one to the other",
                    describeMetric(groups[0]->metric), describeMetric(groups[1]->metric)));
}

} // namespace plateau
