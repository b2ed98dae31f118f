#include "core/store/database.h"

#include "core/model/known_facts.h"
#include "core/model/plan_json.h"
#include "core/store/owner.h"
#include "core/store/reader.h"
#include "core/store/records.h"
#include "core/store/schema.h"
#include "core/support/files.h"

#include <array>
#include <fstream>
#include <set>

namespace plateau {
namespace {

namespace fs = std::filesystem;

std::optional<sql::Connection> openIfUsed(const fs::path& database) {
    std::error_code problem;
    if (!fs::exists(database, problem) && !problem)
        return std::nullopt;
    auto db = openDatabase(database, sql::Access::read);
    return hasSchema(db) ? std::optional(std::move(db)) : std::nullopt;
}

Stored storeSweep(sql::Connection& db, const Sweep& sweep) {
    if (const auto known = db.integer("SELECT id FROM sweeps WHERE content = ?", sweep.aboutText("content")))
        return {known, false};
    const auto id = records::addSweep(db, sweep);
    // A copy of a running sweep will get no more rows.
    if (sweep.state == SweepState::running || sweep.state == SweepState::interrupted)
        records::setState(db, id, SweepState::stopped);
    std::vector<std::int64_t> groups;
    groups.reserve(sweep.groups.size());
    for (const auto& group : sweep.groups)
        groups.push_back(records::findOrAddGroup(db, id, group));
    for (const auto& row : sweep.rows)
        records::addRow(db, id, groups[row.group], sweep.axes, row);
    return {id, true};
}

void countConfigurations(sql::Connection& db, SweepListing& listing) {
    auto counts =
        db.query("SELECT count(*), total(ok) FROM (SELECT min(status = 'ok') AS ok FROM standing_rows "
                 "WHERE sweep_id = ? AND (baseline IS NULL OR ?) AND side IS NOT ? "
                 "GROUP BY group_id, at, baseline)",
                 listing.id, listing.state == SweepState::imported, side::control);
    counts.step();
    listing.configurations = static_cast<std::size_t>(counts.nextInteger());
    listing.measured = static_cast<std::size_t>(counts.nextInteger());
    if (listing.state == SweepState::imported)
        return;

    std::map<std::pair<std::string, std::string>, std::set<std::string>> kernels;
    for (const auto& [id, group] : records::readGroups(db, listing.id)) {
        if (sideOf(group) == side::control)
            continue;
        auto& names = kernels[{sideOf(group), group.askedShape}];
        if (!group.isForEveryKernel())
            names.insert(group.kernel + "\n" + group.device);
    }
    const Sweep header = records::readSweep(db, listing.id).value_or(Sweep());
    std::size_t planned = 0;
    for (const auto& [part, names] : kernels) {
        const std::size_t copies = std::max<std::size_t>(names.size(), 1);
        planned += copies;
        for (const PrunedCount& pruned : header.space.pruned)
            listing.configurations +=
                std::pair(pruned.side, pruned.askedShape) == part ? pruned.count * copies : 0;
    }
    // An unfinished sweep counts what it set out to do.
    planned = std::max<std::size_t>(planned, 1);
    for (const Axis& axis : header.axes)
        planned *= axis.values.size();
    if (listing.state != SweepState::finished && !header.isSearched())
        listing.configurations = std::max(listing.configurations, planned);
}

} // namespace

fs::path defaultDatabase() {
    const fs::path chosen = environment("PLATEAU_DB");
    return chosen.empty() ? userFolder("XDG_DATA_HOME", ".local/share") / "sweeps.db" : chosen;
}

std::vector<SweepListing> listSweeps(const fs::path& database) {
    std::vector<SweepListing> listings;
    auto db = openIfUsed(database);
    if (!db)
        return listings;
    for (auto query = db->query(
             "SELECT id, name, created_at, state, owner, "
             "(SELECT group_concat(DISTINCT device) FROM groups WHERE sweep_id = s.id), "
             "(SELECT group_concat(DISTINCT coalesce(asked_shape, shape)) FROM groups WHERE sweep_id = "
             "s.id), "
             "(SELECT coalesce(label, substr(hash, 1, 8)) FROM builds WHERE sweep_id = s.id ORDER BY rowid) "
             "FROM sweeps AS s ORDER BY id");
         query.step();) {
        SweepListing listing{
            .id = query.nextInteger(), .name = query.nextText(), .createdAt = query.nextText()};
        const std::string state = query.nextText();
        listing.state = liveState(state, query.nextText());
        listing.device = query.nextText();
        listing.shape = query.nextText();
        listing.build = query.nextText();
        listings.push_back(listing);
    }
    // One statement for each sweep, so that a writer waits for one count at most.
    for (auto& listing : listings)
        countConfigurations(*db, listing);
    return listings;
}

Sweep loadSweep(const fs::path& database, std::int64_t id) {
    SweepReader reader(database, id);
    reader.refresh();
    return std::move(reader).take();
}

Sweep loadHeader(const fs::path& database, std::int64_t id) {
    return SweepReader(database, id).header();
}

std::int64_t findSweep(const fs::path& database, const SweepRequest& request) {
    auto db = openIfUsed(database);
    if (!db)
        return 0;
    for (auto query = db->query(
             "SELECT id, request FROM sweeps WHERE request NOT NULL AND content IS NULL ORDER BY id DESC");
         query.step();)
        if (const auto id = query.nextInteger(); parseRequestJson(query.nextText()).isSameSweep(request))
            return id;
    return 0;
}

void refuseIfRunning(const fs::path& database, std::int64_t sweep) {
    auto db = openDatabase(database, sql::Access::read);
    records::refuseIfRunning(db, sweep);
}

std::vector<Stored> storeSweeps(const fs::path& database, const std::vector<const Sweep*>& sweeps) {
    auto db = openDatabase(database, sql::Access::write);
    sql::Transaction transaction(db, sql::Access::write);
    std::vector<Stored> stored;
    stored.reserve(sweeps.size());
    for (const Sweep* sweep : sweeps)
        stored.push_back(storeSweep(db, *sweep));
    transaction.commit();
    return stored;
}

} // namespace plateau
