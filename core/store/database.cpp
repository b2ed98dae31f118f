#include "core/store/database.h"

#include "core/store/owner.h"
#include "core/store/reader.h"
#include "core/store/records.h"
#include "core/store/schema.h"
#include "core/support/files.h"

#include <array>
#include <fstream>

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

} // namespace

fs::path defaultDatabase() {
    const fs::path chosen = environment("PLATEAU_DB");
    return chosen.empty() ? userFolder("XDG_DATA_HOME", ".local/share") / "sweeps.db" : chosen;
}

bool isDatabase(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
        return false; // Peeking into a pipe would use up its first bytes.
    std::array<char, 15> start{};
    std::ifstream(file, std::ios::binary).read(start.data(), start.size());
    return std::string_view(start.data(), start.size()) == "SQLite format 3";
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
    for (auto& listing : listings) {
        auto counts = db->query("SELECT count(*), total(ok) FROM (SELECT min(status = 'ok') AS ok FROM rows "
                                "WHERE sweep_id = ? AND (baseline IS NULL OR ?) AND group_id NOT IN "
                                "(SELECT id FROM groups WHERE json_extract(other, '$.side') = 'control') "
                                "GROUP BY group_id, at, baseline)",
                                listing.id, listing.state == SweepState::imported);
        counts.step();
        listing.configurations = static_cast<std::size_t>(counts.nextInteger());
        listing.measured = static_cast<std::size_t>(counts.nextInteger());
        if (listing.state == SweepState::imported || listing.state == SweepState::finished)
            continue;
        // An unfinished sweep counts what it set out to do.
        auto planned =
            std::max<std::int64_t>(db->integer("SELECT count(*) FROM (SELECT DISTINCT kernel, asked_shape, "
                                               "other FROM groups WHERE sweep_id = ? "
                                               "AND json_extract(other, '$.side') IS NOT 'control')",
                                               listing.id),
                                   1);
        for (auto axis =
                 db->query("SELECT json_array_length(value) FROM sweeps, json_each(axes) WHERE sweeps.id = ?",
                           listing.id);
             axis.step();)
            planned *= axis.nextInteger();
        listing.configurations = std::max(listing.configurations, static_cast<std::size_t>(planned));
    }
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

std::int64_t findSweep(const fs::path& database, const std::string& key, const std::string& value) {
    auto db = openIfUsed(database);
    return db ? db->integer("SELECT max(s.id) FROM sweeps AS s, json_each(s.about) WHERE key = ? AND value = "
                            "? AND content IS NULL",
                            key, value)
              : 0;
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
