#include "core/store/merger.h"

#include "core/store/changes.h"
#include "core/store/records.h"
#include "core/store/schema.h"
#include "core/support/text.h"

#include <algorithm>
#include <limits>

namespace plateau {
namespace {

constexpr std::int64_t everyRow = std::numeric_limits<std::int64_t>::max();
constexpr int noLimit = -1;

Sweep headerOf(sql::Connection& db, std::int64_t sweep) {
    auto header = records::readSweep(db, sweep);
    if (!header)
        throw Error("{} has no sweep {}", db.file().string(), sweep);
    return std::move(*header);
}

} // namespace

Merger::Merger(const std::filesystem::path& database, const Sweep& header)
    : db_(openDatabase(database, sql::Access::write)), id_(header.id) {
    sql::Transaction transaction(db_, sql::Access::write);

    if (id_ == 0)
        id_ = records::addSweep(db_, header);
    Sweep stored = headerOf(db_, id_);
    SweepIndex index(stored);
    const auto groups = records::readGroups(db_, id_);
    for (const auto& row : records::readRows(db_, stored, index, 0, everyRow, noLimit))
        copies_[identify(stored, row.row, row.group, groups.at(row.group))].push_back(
            {row.id, db_.integer("SELECT count(*) FROM samples WHERE row_id = ?", row.id)});
    transaction.commit();
}

std::string Merger::identify(const Sweep& sweep, const Row& row, std::int64_t group, const Group& facts) {
    std::string cell = facts.askedShape;
    for (std::size_t axis = 0; axis < row.at.size(); ++axis)
        cell += "\t" + (row.at[axis] == noValue ? "" : sweep.axes[axis].values[row.at[axis]].text());
    if (row.facts().baseline.empty()) {
        cells_.insert(cell);
        if (row.status != Status::ok)
            failedCells_.insert(cell);
        else if (row.facts().attempt > 0)
            failedCells_.erase(cell);
    }
    return join({std::to_string(group), cell, row.facts().baseline, std::string(statusName(row.status)),
                 row.facts().deviceId, row.facts().takenAt},
                "\n");
}

Sweep Merger::absorb(const std::filesystem::path& file, std::int64_t sweep) {
    auto found = sources_.find({file, sweep});
    if (found == sources_.end())
        found = sources_.emplace(std::pair(file, sweep), Source{openDatabase(file, sql::Access::read)}).first;
    Source& source = found->second;
    sql::Transaction writing(db_, sql::Access::write);
    const sql::Transaction reading(source.db, sql::Access::read);
    Sweep header = headerOf(source.db, sweep);
    adoptHeader(header, file);
    copyRows(source, header);
    copySamples(source, sweep);
    writing.commit();
    return header;
}

void Merger::adoptHeader(const Sweep& header, const std::filesystem::path& file) {
    Sweep own = headerOf(db_, id_);
    if (axisNames(own.axes) != axisNames(header.axes))
        throw Unmergeable("{} cannot be merged with the others: its axes are {}, and theirs {}",
                          file.string(), joinAsList(axisNames(header.axes)), joinAsList(axisNames(own.axes)));
    if (own.builds.empty()) { // Until now, nothing had run.
        own.builds = header.builds;
        for (const auto& [key, text] : header.about)
            if (!own.about.contains(key) || key == "reference" || key == "host")
                own.about[key] = text;
    }
    if (const auto changes = changesBetween(own, header); !changes.empty())
        throw Unmergeable("{} cannot be merged with the others, because its build or method differs: {}",
                          file.string(), join(changes, "; "));
    for (std::size_t i = 0; i < std::min(own.builds.size(), header.builds.size()); ++i) {
        Build& build = own.builds[i];
        build.parts.insert(header.builds[i].parts.begin(), header.builds[i].parts.end());
        // That shard came across a file that the commit does not hold.
        if (header.builds[i].label.empty() && build.label == build.commit.substr(0, 8))
            build.label.clear();
    }
    SweepIndex index(own);
    for (std::size_t axis = 0; axis < own.axes.size(); ++axis)
        for (const Value& value : header.axes[axis].values)
            index.value(axis, value);
    // Each shard counts what is pruned in the whole grid. One of format 1 has rows for its share instead.
    if (!header.space.constraints.empty()) {
        own.space.constraints = header.space.constraints;
        own.space.pruned = header.space.pruned;
    }
    own.drift = header.drift;
    records::setPlan(db_, own);
    records::addProperties(db_, id_, deviceProperties(header));
    for (const Warning& warning : header.warnings)
        records::addWarning(db_, id_, warning);
}

void Merger::copyRows(Source& source, Sweep& header) {
    const auto groups = records::readGroups(source.db, header.id);
    std::map<std::int64_t, std::int64_t> ownGroups;
    for (const auto& [id, group] : groups)
        ownGroups[id] = records::findOrAddGroup(db_, id_, group);
    SweepIndex index(header);
    for (const auto& stored :
         records::readRows(source.db, header, index, source.lastRow, everyRow, noLimit)) {
        const std::string identity =
            identify(header, stored.row, ownGroups.at(stored.group), groups.at(stored.group));
        auto& copies = copies_[identity];
        const std::size_t nth = source.seen[identity]++;
        if (nth == copies.size()) {
            copies.push_back(
                {records::addRow(db_, id_, ownGroups.at(stored.group), header.axes, stored.row)});
            copyCode(source, stored.row.facts().codeHash);
            ++copiedRows_;
        }
        source.rows[stored.id] = {&copies[nth], 0};
        source.lastRow = stored.id;
    }
    for (records::Probe& probe : records::readProbes(source.db, header, index, 0)) {
        probe.group = ownGroups.at(probe.group);
        records::addProbe(db_, id_, header.axes, probe);
    }
}

void Merger::copySamples(Source& source, std::int64_t sweep) {
    static const std::string text = std::string("SELECT s.id, row_id, sentinel, value, ") +
                                    records::conditionColumns +
                                    " FROM samples AS s CROSS JOIN rows AS r ON r.id = row_id "
                                    "WHERE s.id > ? AND sweep_id = ? ORDER BY s.id";
    auto query = source.db.query(text.c_str(), source.lastSample, sweep);
    while (query.step()) {
        source.lastSample = query.nextInteger();
        auto& [copy, seen] = source.rows.at(query.nextInteger());
        if (++seen <= copy->samples)
            continue;
        const bool sentinel = query.nextInteger() != 0;
        const double value = query.nextNumber().value_or(0);
        records::addSample(db_, copy->row, value, records::readConditions(query), sentinel);
        ++copy->samples;
    }
}

void Merger::copyCode(Source& source, const std::string& hash) {
    if (hash.empty())
        return;
    auto query = source.db.query("SELECT kind, binary, ptx FROM code WHERE hash = ?", hash);
    if (query.step())
        records::addCode(db_, hash,
                         {codeKindName.parse(query.nextText()).value_or(CodeKind::cubin), query.nextBytes(),
                          query.nextBytes()});
}

void Merger::note(const std::map<std::string, std::string>& about) {
    sql::Transaction transaction(db_, sql::Access::write);
    Sweep own = headerOf(db_, id_);
    for (const auto& [key, text] : about)
        own.about[key] = text;
    records::setPlan(db_, own);
    transaction.commit();
}

void Merger::setState(SweepState state) {
    records::setState(db_, id_, state);
}

} // namespace plateau
