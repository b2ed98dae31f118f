#pragma once

#include "core/model/sweep.h"
#include "core/spec/spec.h"

#include <functional>

namespace plateau {

/// One kernel's result, as a command printed it.
struct PrintedResult {
    std::string kernel;
    std::string shape;
    /// Empty, with a `problem`, where the line holds no usable time.
    std::optional<Summary> summary;
    std::vector<double> samples;
    std::string problem;
    /// Times are in ms where their unit is known, and otherwise as printed.
    Metric metric{.unit = ""};
    /// The line's other columns, by lower-case name.
    std::map<std::string, std::string> others;
};

/// Picks the results out of what a command prints, and skips the rest as chatter.
class OutputReader {
public:
    /// Throws Error where the spec's pattern is no regular expression with a group.
    explicit OutputReader(const Spec& spec);

    std::vector<PrintedResult> read(const std::string& output, const std::string& errors) const;
    /// What the command should have printed, for when it did not.
    std::string expectation() const;

private:
    std::vector<PrintedResult> readTable(const std::string& output) const;
    std::vector<PrintedResult> readMatches(const std::string& output) const;

    const Spec& spec_;
    /// For each match in a line, its first group and then its second. Null without a pattern.
    std::function<std::vector<std::string>(const std::string&)> findTimes_;
};

} // namespace plateau
