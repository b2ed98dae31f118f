#pragma once

// How the model's parts are written to and read from their tables. Callers hold the transaction.

#include "core/model/known_facts.h"
#include "core/model/sweep.h"
#include "core/store/code.h"
#include "core/store/sqlite.h"

#include <functional>

namespace plateau::records {

/// Writes the sweep's own record with its builds and warnings, but no groups or rows.
std::int64_t addSweep(sql::Connection& db, const Sweep& sweep);
void setState(sql::Connection& db, std::int64_t sweep, SweepState state);
/// Replaces the request, the grid and the entries of `about`, as a resumed sweep does.
void setPlan(sql::Connection& db, const Sweep& sweep);
void refuseIfRunning(sql::Connection& db, std::int64_t sweep);
/// The binary and the PTX are already compressed.
/// Of a build that is already there, only the label and the parts change.
void putBuild(sql::Connection& db, std::int64_t sweep, Build build);
void addCode(sql::Connection& db, const std::string& hash, const MachineCode& code);
void addWarning(sql::Connection& db, std::int64_t sweep, const Warning& warning);
/// The greatest for a shape is kept.
void addDrift(sql::Connection& db, std::int64_t sweep, const std::string& askedShape, double fraction);
std::int64_t findOrAddGroup(sql::Connection& db, std::int64_t sweep, const Group& group);
/// Writes the row with its samples.
std::int64_t addRow(sql::Connection& db, std::int64_t sweep, std::int64_t group,
                    const std::vector<Axis>& axes, const Row& row);
void addSample(sql::Connection& db, std::int64_t row, double value, const Conditions& conditions,
               bool sentinel);

/// A figure that was taken of a cell after its timing: a counter, or the energy in one burst.
struct Probe {
    std::int64_t id = 0;
    std::int64_t group = 0;
    Point at;
    std::string takenAt;
    Metric metric;
    double value = 0;
};
/// One that is already there is left out.
void addProbe(sql::Connection& db, std::int64_t sweep, const std::vector<Axis>& axes, const Probe& probe);
/// Those with an id above `after`.
std::vector<Probe> readProbes(sql::Connection& db, const Sweep& sweep, SweepIndex& index, std::int64_t after);
/// Those that the sweep already has stay as they are.
void addProperties(sql::Connection& db, std::int64_t sweep, const DeviceProperties& properties);

/// The columns of `samples AS s` that `readConditions` takes next from a query.
inline constexpr const char* conditionColumns =
    "s.taken_at, sm_clock_mhz, memory_clock_mhz, temperature_c, power_w, throttle";
Conditions readConditions(sql::Query& query);

/// The sweep without groups and rows; empty where there is no such sweep.
std::optional<Sweep> readSweep(sql::Connection& db, std::int64_t sweep);
/// By id.
std::map<std::int64_t, Group> readGroups(sql::Connection& db, std::int64_t sweep);

struct StoredRow {
    std::int64_t id = 0;
    std::int64_t group = 0;
    /// Without its group and samples.
    Row row;
};
/// At most `limit` of the sweep's rows with ids in (after, upTo]. New axis values are added through `index`.
std::vector<StoredRow> readRows(sql::Connection& db, const Sweep& sweep, SweepIndex& index,
                                std::int64_t after, std::int64_t upTo, int limit);

} // namespace plateau::records
