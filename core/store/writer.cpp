#include "core/store/writer.h"

#include "core/store/records.h"
#include "core/store/schema.h"
#include "core/support/clock.h"

namespace plateau {

SweepWriter::SweepWriter(const std::filesystem::path& database, const Sweep& header)
    : db_(openDatabase(database, sql::Access::write)),
      axes_(std::make_shared<const std::vector<Axis>>(header.axes)), id_(header.id) {
    {
        sql::Transaction transaction(db_, sql::Access::write);
        if (id_ == 0) {
            id_ = records::addSweep(db_, header);
        } else {
            records::refuseIfRunning(db_, id_);
            records::setPlan(db_, header);
        }

        records::setState(db_, id_, SweepState::running);
        for (const auto& group : header.groups)
            records::findOrAddGroup(db_, id_, group);
        transaction.commit();
    }
    thread_ = std::thread([this] { commitUntilFinished(); });
}

SweepWriter::~SweepWriter() {
    if (thread_.joinable())
        stopThread(SweepState::stopped);
}

std::size_t SweepWriter::addRows(std::vector<std::pair<Group, Row>> rows) {
    const std::size_t handle = batchesQueued_++;
    queue([this, handle, axes = axes_, rows = std::move(rows)] {
        std::vector<std::int64_t> ids;
        ids.reserve(rows.size());
        for (const auto& [group, row] : rows)
            ids.push_back(records::addRow(db_, id_, records::findOrAddGroup(db_, id_, group), *axes, row));
        rowIds_[handle] = std::move(ids);
    });
    return handle;
}

void SweepWriter::addSample(RowHandle row, double value, const Conditions& conditions, bool sentinel) {
    queue([=, this] {
        records::addSample(db_, rowIds_.at(row.batch).at(row.place), value, conditions, sentinel);
    });
}

void SweepWriter::addProbes(const Group& group, const Point& at, std::vector<Measurement> measurements) {
    queue([=, this, axes = axes_, now = timestamp(), all = std::move(measurements)] {
        const auto id = records::findOrAddGroup(db_, id_, group);
        for (const Measurement& one : all)
            records::addProbe(db_, id_, *axes, {0, id, at, now, one.metric, one.value});
    });
}

void SweepWriter::addProperties(const DeviceProperties& properties) {
    queue([this, properties] { records::addProperties(db_, id_, properties); });
}

void SweepWriter::addCode(const std::string& hash, MachineCode compressed) {
    queue([this, hash, code = std::move(compressed)] { records::addCode(db_, hash, code); });
}

void SweepWriter::extend(const Sweep& header, std::vector<Axis> rowAxes) {
    axes_ = std::make_shared<const std::vector<Axis>>(std::move(rowAxes));
    queue([this, own = header]() mutable {
        own.id = id_;
        own.builds.clear();
        records::setPlan(db_, own);
        for (const Group& group : own.groups)
            records::findOrAddGroup(db_, id_, group);
    });
}

void SweepWriter::amendBuild(const Build& build) {
    queue([this, build] { records::putBuild(db_, id_, build); });
}

void SweepWriter::addWarning(const Warning& warning) {
    queue([this, warning] { records::addWarning(db_, id_, warning); });
}

void SweepWriter::dropWarnings(const std::string& code) {
    queue([this, code] { db_.run("DELETE FROM warnings WHERE sweep_id = ? AND code = ?", id_, code); });
}

void SweepWriter::addDrift(const std::string& part, double fraction) {
    queue([=, this] { records::addDrift(db_, id_, part, fraction); });
}

void SweepWriter::endSearch(const std::string& part, const SearchRecord& record) {
    queue([=, this] {
        Sweep header = records::readSweep(db_, id_).value();
        header.space.searches[part] = record;
        records::setPlan(db_, header);
    });
}

bool SweepWriter::isFlushed() {
    const std::scoped_lock lock(mutex_);
    if (failure_)
        std::rethrow_exception(failure_);
    return uncommitted_ == 0;
}

void SweepWriter::finish(SweepState state) {
    stopThread(state);
    if (failure_)
        std::rethrow_exception(failure_);
}

void SweepWriter::queue(Change change) {
    const std::scoped_lock lock(mutex_);
    if (failure_)
        std::rethrow_exception(failure_);
    queued_.push_back(std::move(change));
    ++uncommitted_;
}

void SweepWriter::stopThread(SweepState state) {
    {
        const std::scoped_lock lock(mutex_);
        queued_.emplace_back([this, state] { records::setState(db_, id_, state); });
        ++uncommitted_;
        finishing_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void SweepWriter::commitUntilFinished() {
    constexpr std::chrono::milliseconds interval(150);
    // Each try waits out the busy time-out, so a finished sweep holds on to its rows for ten minutes.
    int triesLeft = 60;
    std::vector<Change> pending;
    for (bool last = false; !last || !pending.empty();) {
        {
            std::unique_lock lock(mutex_);
            last = wake_.wait_for(lock, interval, [this] { return finishing_; });
            std::move(queued_.begin(), queued_.end(), std::back_inserter(pending));
            queued_.clear();
        }
        if (pending.empty())
            continue;
        try {
            sql::Transaction transaction(db_, sql::Access::write);
            for (const auto& change : pending)
                change();
            transaction.commit();
            const std::scoped_lock lock(mutex_);
            uncommitted_ -= pending.size();
            pending.clear();
        } catch (const std::exception& problem) {
            if (dynamic_cast<const sql::Busy*>(&problem) != nullptr && (!last || --triesLeft > 0))
                continue;
            const std::scoped_lock lock(mutex_);
            failure_ = std::make_exception_ptr(
                Error("{}. The rows stored so far are safe, and --resume goes on from them", problem.what()));
            return;
        }
    }
}

} // namespace plateau
