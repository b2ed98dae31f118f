#pragma once

#include "core/model/measurement.h"
#include "core/model/statistics.h"
#include "core/model/value.h"

#include <memory>

namespace plateau {

/// `wrongShape` is never stored: analysis derives it from a row's shape.
enum class Status : std::uint8_t {
    ok,
    pruned,
    compileFailed,
    launchFailed,
    crashed,
    timedOut,
    wrongResult,
    staleBuild,
    /// An imported failure that its file does not classify.
    failed,
    wrongShape
};
inline constexpr EnumNames<Status, 10> statusName{{"ok", "pruned", "compile failed", "launch failed",
                                                   "crashed", "timed out", "wrong result", "stale build",
                                                   "failed", "wrong shape"}};

/// The state of the card when a sample was taken.
struct Conditions {
    std::string takenAt;
    std::optional<double> smClockMhz;
    std::optional<double> memoryClockMhz;
    std::optional<double> temperatureC;
    std::optional<double> powerW;
    /// Why the clocks were held down, comma-separated; empty when they were not.
    std::string throttle;

    bool operator==(const Conditions&) const = default;
};

/// The note of a row whose output agreed with the others'.
inline constexpr const char* crossCheckNote = "cross-check";
/// Where there was no majority: how two that were compared differed.
inline constexpr const char* dissentNote = "no majority, as one differed";
/// The notes of a Triton program's row: "yes" or "no", and the name of its configuration's pre-hook.
inline constexpr const char* listedNote = "in the program's list";
inline constexpr const char* preHookNote = "pre_hook";

/// All that is known of a row beside its samples. What is empty is unknown.
struct Facts {
    /// One line on why the row is not ok.
    std::string reason;
    /// What the compiler or the command printed.
    std::string log;
    std::string takenAt;
    /// Set on a row such as cuBLAS that is a reference line rather than a cell.
    std::string baseline;
    /// The individual card, where the group only gives its model.
    std::string deviceId;
    std::string codeHash;
    /// Grid, block, dynamic shared memory and whichever arguments vary with the axes.
    std::string launch;
    bool outputVerified = false;
    bool buildVerified = false;
    /// How often the cell had been run again after failing. A later attempt supersedes a failure.
    int attempt = 0;
    /// One for each of the row's samples, or none.
    std::vector<Conditions> conditions;
    /// Their names are unique.
    std::vector<Measurement> measurements;
    /// Other results that are no figures, by name.
    std::vector<std::pair<std::string, std::string>> notes;

    /// Whether, with no reference, its output was that of most other configurations.
    bool outputAgreed() const;
    /// Empty where there is none.
    std::string note(std::string_view name) const;
    /// Null where there is none.
    const Measurement* measurement(std::string_view name) const;
    std::optional<double> measured(std::string_view name) const;
    bool isProfiled() const { return measured(counter::smCycles) || measured(counter::cpuCycles); }
    /// Adds or replaces the measurement of this name. Does nothing without a value.
    void measure(std::string_view name, std::optional<double> value);
    /// Adds to the measurement of this name, and keeps what it had.
    void addSamples(const Metric& metric, std::vector<double> values);

    bool operator==(const Facts&) const = default;
};

/// A configuration: for each axis, an index into its values.
using Point = std::vector<std::uint32_t>;

/// In `Row::at`, for an axis that the row's group does not have.
inline constexpr std::uint32_t noValue = 0xffffffff;

/// One attempt at one configuration. Rows of the same group and axis values are repeats.
/// An ok row has positive samples, or else a `given` summary with a positive median.
struct Row {
    Point at;
    /// An index into the sweep's groups.
    std::uint32_t group = 0;
    Status status = Status::ok;
    /// In the order taken, in the unit of the group's metric.
    std::vector<double> samples;
    /// The source's own figures, where it gives no samples.
    std::optional<Summary> given;
    /// Null when nothing more is known. Rows with equal facts may share them.
    std::shared_ptr<const Facts> details;

    const Facts& facts() const;
    /// Whether it failed in a way that a row of a later attempt makes up for. A wrong result stays wrong.
    bool isSupersededBy(int attempt) const {
        return status != Status::ok && status != Status::wrongResult && facts().attempt < attempt;
    }
};

} // namespace plateau
