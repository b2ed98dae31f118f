#include "core/store/reader.h"

#include "core/store/schema.h"

#include <algorithm>

namespace plateau {

namespace {

std::filesystem::file_time_type writtenAt(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::last_write_time(file, ignored);
}

} // namespace

SweepReader::SweepReader(const std::filesystem::path& database, std::int64_t id)
    : written_(writtenAt(database)), db_(openDatabase(database, sql::Access::read)) {
    const std::int64_t latest = hasSchema(db_) ? db_.integer("SELECT max(id) FROM sweeps") : 0;
    if (latest == 0)
        throw Error("{} has no sweeps yet", database.string());
    sweep_.id = id == 0 ? latest : id;
}

bool SweepReader::refreshHeader() {
    auto stored = records::readSweep(db_, sweep_.id);
    if (!stored)
        throw Error("{} has no sweep {}; `plateau list --db` shows those it has", db_.file().string(),
                    sweep_.id);
    bool changed = stored->state != sweep_.state || stored->name != sweep_.name ||
                   stored->warnings != sweep_.warnings || stored->about != sweep_.about ||
                   stored->space != sweep_.space || stored->drift != sweep_.drift;
    sweep_.name = stored->name;
    sweep_.createdAt = stored->createdAt;
    sweep_.state = stored->state;
    sweep_.planned = stored->planned;
    sweep_.builds = stored->builds;
    sweep_.warnings = stored->warnings;
    sweep_.about = stored->about;
    sweep_.request = stored->request;
    sweep_.space = stored->space;
    sweep_.drift = stored->drift;

    SweepIndex index(sweep_);
    for (const auto& axis : stored->axes) {
        const std::size_t place = index.axis(axis.name);
        const std::size_t known = sweep_.axes[place].values.size();
        for (const auto& value : axis.values)
            changed = index.value(place, value) >= known || changed;
    }
    for (auto& [id, group] : records::readGroups(db_, sweep_.id)) {
        if (groupIndices_.try_emplace(id, static_cast<std::uint32_t>(sweep_.groups.size())).second) {
            sweep_.groups.push_back(std::move(group));
            changed = true;
        }
    }
    return changed;
}

const Sweep& SweepReader::header() {
    const sql::Transaction transaction(db_, sql::Access::read);
    refreshHeader();
    return sweep_;
}

bool SweepReader::refresh() {
    constexpr int batch = 2000;
    // The copy of a file of an earlier format does not follow it. A migration keeps the ids.
    if (const auto now = writtenAt(db_.file()); db_.detached() && std::exchange(written_, now) != now)
        db_ = openDatabase(db_.file(), sql::Access::read);
    // Rows and samples are only ever appended, so everything up to these two ids is one consistent state.
    bool changed = false;
    std::int64_t lastRow = 0;
    std::int64_t lastSample = 0;
    {
        const sql::Transaction transaction(db_, sql::Access::read);
        changed = refreshHeader();
        SweepIndex values(sweep_);
        for (auto& probe :
             records::readProbes(db_, sweep_, values, probes_.empty() ? 0 : probes_.back().id)) {
            probes_.push_back(std::move(probe));
            changed = true;
        }
        lastRow = db_.integer("SELECT max(id) FROM rows WHERE sweep_id = ?", sweep_.id);
        lastSample = db_.integer("SELECT max(id) FROM samples");
    }

    while (!rowIds_.empty() && lastSample_ < lastSample) {
        const std::int64_t upTo = std::min(lastSample, lastSample_ + 10 * batch);
        auto query = db_.query(
            "SELECT row_id, value, s.taken_at, sm_clock_mhz, memory_clock_mhz, temperature_c, power_w, "
            "throttle "
            "FROM samples AS s CROSS JOIN rows AS r ON r.id = row_id "
            "WHERE s.id > ? AND s.id <= ? AND sweep_id = ? AND +row_id <= ? AND NOT sentinel ORDER BY s.id",
            lastSample_, upTo, sweep_.id, rowIds_.back());
        for (; query.step(); changed = true)
            addSample(query);
        lastSample_ = upTo;
    }
    lastSample_ = lastSample;

    SweepIndex index(sweep_);
    for (auto after = rowIds_.empty() ? 0 : rowIds_.back(); after < lastRow; after = rowIds_.back()) {
        const sql::Transaction transaction(db_, sql::Access::read);
        auto rows = records::readRows(db_, sweep_, index, after, lastRow, batch);
        if (rows.empty())
            break;
        for (auto& stored : rows) {
            if (!groupIndices_.contains(stored.group))
                throw Error("{} is damaged: row {} has no group", db_.file().string(), stored.id);
            stored.row.group = groupIndices_.at(stored.group);
            rowIds_.push_back(stored.id);
            sweep_.rows.push_back(std::move(stored.row));
        }
        static const std::string text =
            std::string("SELECT row_id, value, ") + records::conditionColumns +
            " FROM rows AS r CROSS JOIN samples AS s ON r.id = row_id "
            "WHERE sweep_id = ? AND r.id > ? AND r.id <= ? AND +s.id <= ? AND NOT "
            "sentinel ORDER BY r.id, s.id";
        auto query = db_.query(text.c_str(), sweep_.id, after, rowIds_.back(), lastSample);
        while (query.step())
            addSample(query);
        changed = true;
    }
    return changed;
}

Sweep SweepReader::withProbes(Sweep sweep) const {
    std::map<std::pair<std::uint32_t, Point>, std::vector<const records::Probe*>> byCell;
    for (const records::Probe& probe : probes_) {
        Point at = probe.at;
        at.resize(sweep.axes.size(), noValue); // A later kernel of a program may have added axes.
        if (const auto group = groupIndices_.find(probe.group); group != groupIndices_.end())
            byCell[{group->second, std::move(at)}].push_back(&probe);
    }
    for (auto row = sweep.rows.rbegin(); !byCell.empty() && row != sweep.rows.rend(); ++row) {
        const auto own = row->status == Status::ok ? byCell.find({row->group, row->at}) : byCell.end();
        if (own == byCell.end())
            continue;
        Facts facts = row->facts();
        for (const records::Probe* probe : own->second)
            facts.addSamples(probe->metric, {probe->value});
        row->details = std::make_shared<const Facts>(std::move(facts));
        byCell.erase(own);
    }
    return sweep;
}

void SweepReader::addSample(sql::Query& query) {
    Row& row = sweep_.rows.at(
        static_cast<std::size_t>(std::ranges::lower_bound(rowIds_, query.nextInteger()) - rowIds_.begin()));
    row.samples.push_back(query.nextNumber().value_or(0));
    Conditions conditions = records::readConditions(query);
    if (conditions == Conditions{} && row.facts().conditions.empty())
        return;
    Facts facts = row.facts(); // Snapshots may share the old ones.
    facts.conditions.resize(row.samples.size() - 1);
    facts.conditions.push_back(std::move(conditions));
    row.details = std::make_shared<const Facts>(std::move(facts));
}

} // namespace plateau
