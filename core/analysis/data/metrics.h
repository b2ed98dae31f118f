#pragma once

// The metrics that can be derived from the one measured.

#include "core/analysis/data/configuration_table.h"
#include "core/analysis/data/view.h"

namespace plateau {

/// Time over the elements that a launch handles.
inline constexpr std::string_view perElementMetric = "per-element";
/// Speed as a percentage of the fastest baseline's; "share:NAME" names another.
inline constexpr std::string_view shareMetric = "share";

/// The names that `View::metric` can take for a group, the measured one first.
std::vector<std::string> metricNames(const ConfigurationTable& table, const GroupConfigurations& group,
                                     const View& view);
/// Those that follow from its work alone.
std::vector<std::string> metricNames(const Group& group);
/// For a menu or an axis: "TFLOP/s", "cost per element", "share of the baseline".
std::string metricLabel(const std::string& name);
/// The name where it could be a file's column; "" for the cost per element and for shares.
std::string columnForMetric(const std::string& name);

/// Converts a group's measurements to the view's metric. The table must outlive it.
class MetricConverter {
public:
    /// Throws Error where the group lacks the metric.
    MetricConverter(const ConfigurationTable& table, const GroupConfigurations& group, const View& view);

    const Metric& metric() const { return metric_; }
    Summary summary(const Configuration& configuration) const;
    std::vector<double> samples(const Configuration& configuration) const;
    /// Less is better. `median` is as measured.
    double cost(const Configuration& configuration, double median) const {
        const double time = rateMeasured_ ? 1 / median : median;
        return perElement_ ? time / elements(configuration) : time;
    }

private:
    double elements(const Configuration& configuration) const;
    double convert(const Configuration& configuration, double measured) const;

    const ConfigurationTable* table_;
    Metric metric_;
    bool rateMeasured_;
    bool perElement_ = false;
    /// Multiplies a cost, or is divided by it where higher is better. Empty for the measured metric.
    std::optional<double> factor_;
    /// The elements of every row where they were stated, else of rows that give none.
    double elements_ = 1;
    bool elementsStated_ = false;
};

} // namespace plateau
