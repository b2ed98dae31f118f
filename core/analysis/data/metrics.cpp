#include "core/analysis/data/metrics.h"

#include "core/analysis/data/baselines.h"
#include "core/model/known_facts.h"
#include "core/model/shape.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

struct DerivedMetric {
    Metric metric;
    double factor = 1;
};

std::vector<DerivedMetric> throughputsOf(const Group& group) {
    std::vector<DerivedMetric> result;
    if (group.metric.unit != "ms")
        return result;
    if (group.flops) {
        result.push_back({{"tflops", "TFLOP/s", true}, *group.flops * 1e-9});
        result.push_back({{"gflops", "GFLOP/s", true}, *group.flops * 1e-6});
    }
    if (group.bytes)
        result.push_back({{"gbps", "GB/s", true}, *group.bytes * 1e-6});
    return result;
}

/// From the row's facts, or from an axis of that name.
std::optional<double> elementsOfRow(const Sweep& sweep, const Row& row) {
    auto elements = row.facts().measured(fact::elements);
    if (const auto axis = elements ? std::nullopt : findAxis(sweep.axes, fact::elements);
        axis && row.at[*axis] != noValue)
        elements = sweep.axes[*axis].values[row.at[*axis]].number();
    return elements > 0 ? elements : std::nullopt;
}

const Configuration* firstMeasured(const GroupConfigurations& group) {
    const auto found = std::ranges::find(group.configurations, Status::ok, &Configuration::status);
    return found == group.configurations.end() ? nullptr : &*found;
}

std::optional<double> elementsOfGroup(const ConfigurationTable& table, const GroupConfigurations& group,
                                      const View& view) {
    if (view.elements)
        return view.elements;
    if (const Configuration* first = firstMeasured(group))
        if (const auto elements = elementsOfRow(table.sweep(), table.row(*first)))
            return elements;
    const auto shape = parseShape(group.group.shape);
    if (shape.size() == 1 && shape.front().size > 0 &&
        equalsIgnoringCase(group.group.dimensions, fact::elements))
        return shape.front().size;
    return std::nullopt;
}

std::vector<DerivedMetric> derivedMetrics(const ConfigurationTable& table, const GroupConfigurations& group,
                                          const View& view) {
    auto result = throughputsOf(group.group);
    const Metric& own = group.group.metric;
    if (own.unit == "ms" && elementsOfGroup(table, group, view))
        result.push_back({{std::string(perElementMetric), "ps/element", false}, 1e9});
    std::vector<DerivedMetric> shares;
    for (const Configuration* baseline : baselinesUnder(table, group, view.pins)) {
        if (baseline->status != Status::ok)
            continue;
        const std::string& name = table.row(*baseline).facts().baseline;
        const double cost = own.higherIsBetter ? 1 / baseline->summary.median : baseline->summary.median;
        shares.push_back({{fmt::format("{}:{}", shareMetric, name), "% of " + name, true}, 100 * cost});
    }
    std::ranges::stable_sort(shares, {}, &DerivedMetric::factor);
    if (!shares.empty()) {
        result.push_back(shares.front());
        result.back().metric.name = shareMetric;
    }
    if (shares.size() > 1)
        result.insert(result.end(), shares.begin(), shares.end());
    return result;
}

std::vector<std::string> namesOf(const Group& group, const std::vector<DerivedMetric>& derived) {
    std::vector<std::string> names{group.metric.name};
    for (const auto& one : derived)
        names.push_back(one.metric.name);
    return names;
}

} // namespace

std::vector<std::string> metricNames(const ConfigurationTable& table, const GroupConfigurations& group,
                                     const View& view) {
    return namesOf(group.group, derivedMetrics(table, group, view));
}

std::vector<std::string> metricNames(const Group& group) {
    return namesOf(group, throughputsOf(group));
}

std::string metricLabel(const std::string& name) {
    for (const auto& throughput : throughputsOf({.flops = 1, .bytes = 1}))
        if (name == throughput.metric.name)
            return throughput.metric.unit;
    if (name == perElementMetric)
        return "cost per element";
    if (name == shareMetric)
        return "share of the baseline";
    return columnForMetric(name) == name ? name : "share of " + name.substr(shareMetric.size() + 1);
}

std::string columnForMetric(const std::string& name) {
    const std::string lower = toLower(name);
    return lower == perElementMetric || lower.substr(0, lower.find(':')) == shareMetric ? "" : name;
}

MetricConverter::MetricConverter(const ConfigurationTable& table, const GroupConfigurations& group,
                                 const View& view)
    : table_(&table), metric_(group.group.metric), rateMeasured_(metric_.higherIsBetter) {
    const std::string& name = view.metric;
    if (name.empty() || equalsIgnoringCase(name, metric_.name))
        return;
    for (const auto& [metric, factor] : derivedMetrics(table, group, view)) {
        if (!equalsIgnoringCase(name, metric.name) && !equalsIgnoringCase(name, metric.unit) &&
            !(name.find(':') != std::string::npos &&
              equalsIgnoringCase("% of " + name.substr(name.find(':') + 1), metric.unit)))
            continue;
        metric_ = metric;
        factor_ = factor;
        perElement_ = metric.name == perElementMetric;
        elements_ = elementsOfGroup(table, group, view).value_or(1);
        elementsStated_ = view.elements.has_value();
        return;
    }
    const bool needsElements = equalsIgnoringCase(name, perElementMetric) && metric_.unit == "ms";
    // Where nothing ran there is nothing to convert, and no row to give the elements.
    if (needsElements && firstMeasured(group) == nullptr)
        return;
    auto known = metricNames(table, group, view);
    if (const Configuration* first = firstMeasured(group))
        for (const Measurement& one : table.row(*first).facts().measurements)
            known.push_back(one.metric.name);
    throw Error("there is no metric '{}'; this sweep has {}{}", name, joinAsList(known),
                needsElements ? ". State the elements of a launch with --elements" : "");
}

double MetricConverter::elements(const Configuration& configuration) const {
    return elementsStated_ ? elements_
                           : elementsOfRow(table_->sweep(), table_->row(configuration)).value_or(elements_);
}

double MetricConverter::convert(const Configuration& configuration, double measured) const {
    if (!factor_)
        return measured;
    return metric_.higherIsBetter ? *factor_ / cost(configuration, measured)
                                  : *factor_ * cost(configuration, measured);
}

Summary MetricConverter::summary(const Configuration& configuration) const {
    Summary result = configuration.summary;
    if (factor_) {
        result.median = convert(configuration, result.median);
        if (const auto relative = configuration.summary.relativeSpread())
            result.spread = *relative * result.median;
    }
    return result;
}

std::vector<double> MetricConverter::samples(const Configuration& configuration) const {
    auto result = table_->samples(configuration);
    for (double& sample : result)
        sample = convert(configuration, sample);
    return result;
}

} // namespace plateau
