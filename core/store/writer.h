#pragma once

#include "core/model/known_facts.h"
#include "core/store/code.h"
#include "core/store/sqlite.h"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace plateau {

/// Appends to one running sweep. Calls only queue their work; a thread commits it several times a second and
/// waits out other users of the database. Once a commit has failed for good, every call throws why.
class SweepWriter {
public:
    /// Stores `header` with its groups as a new running sweep, or takes up sweep `header.id` again with new
    /// axes.
    SweepWriter(const std::filesystem::path& database, const Sweep& header);
    SweepWriter(const SweepWriter&) = delete;
    SweepWriter& operator=(const SweepWriter&) = delete;
    /// Without finish(), the sweep is marked as stopped, if the database still takes it.
    ~SweepWriter();

    std::int64_t id() const { return id_; }

    struct RowHandle {
        /// As `addRows` returned it, and the row's place among those rows.
        std::size_t batch = 0;
        std::size_t place = 0;
    };

    /// Stores all of the rows or, if the process is killed, none. `row.at` indexes the header's axes, and
    /// `row.group` is ignored.
    std::size_t addRows(std::vector<std::pair<Group, Row>> rows);
    /// A sentinel sample only watches for drift, and is not one of the row's own.
    void addSample(RowHandle row, double value, const Conditions& conditions, bool sentinel = false);
    /// Figures that were taken of a cell just now, apart from its timing.
    void addProbes(const Group& group, const Point& at, std::vector<Measurement> measurements);
    void addProperties(const DeviceProperties& properties);
    /// The code's binary and PTX are already compressed.
    void addCode(const std::string& hash, MachineCode compressed);
    /// For a sweep whose axes and groups only show as it goes: its plan as it is now known. From here on,
    /// `row.at` indexes `rowAxes`.
    void extend(const Sweep& header, std::vector<Axis> rowAxes);
    /// Its label and its parts, as they are now known.
    void amendBuild(const Build& build);
    void addWarning(const Warning& warning);
    /// For what is about to be tried again.
    void dropWarnings(const std::string& code);
    void addDrift(const std::string& part, double fraction);
    void endSearch(const std::string& part, const SearchRecord& record);
    /// Whether all that was queued is on disk.
    bool isFlushed();
    /// Returns once everything is on disk.
    void finish(SweepState state);

private:
    using Change = std::function<void()>;

    void queue(Change change);
    void commitUntilFinished();
    void stopThread(SweepState state);

    sql::Connection db_;
    std::shared_ptr<const std::vector<Axis>> axes_;
    std::int64_t id_ = 0;
    std::size_t batchesQueued_ = 0;
    /// By handle; only the thread uses it.
    std::map<std::size_t, std::vector<std::int64_t>> rowIds_;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<Change> queued_;
    /// How many changes are queued, or being committed.
    std::size_t uncommitted_ = 0;
    bool finishing_ = false;
    std::exception_ptr failure_;
    std::thread thread_;
};

} // namespace plateau
