#include "core/store/schema.h"

#include "core/store/migrations.h"
#include "core/store/owner.h"

namespace plateau {
namespace {

constexpr std::int64_t applicationId = 0x504c5455; // "PLTU"

/// Zero for a file without tables.
int formatOf(sql::Connection& db) {
    if (!hasSchema(db))
        return 0;
    const auto version = db.integer("PRAGMA user_version");
    if (db.integer("PRAGMA application_id") != applicationId || version < 1)
        throw Error("{} is another program's SQLite database, not Plateau's", db.file().string());
    if (version > schemaVersion)
        throw Error(
            "{} was written by a newer Plateau (format {}, and this one reads up to {}); upgrade to open it",
            db.file().string(), version, schemaVersion);
    return static_cast<int>(version);
}

/// An earlier release could not store its next rows in the new format.
void refuseIfInUse(sql::Connection& db) {
    for (auto query = db.query("SELECT id, owner FROM sweeps WHERE state = 'running'"); query.step();)
        if (const auto id = query.nextInteger(); isRunningHere(query.nextText()))
            throw Error(
                "an earlier Plateau is still running sweep {} into {}, so that file cannot be upgraded yet; "
                "wait for it, or name another with --db",
                id, db.file().string());
}

} // namespace

bool hasSchema(sql::Connection& connection) {
    return connection.integer("SELECT count(*) FROM sqlite_master") > 0;
}

sql::Connection openDatabase(const std::filesystem::path& file, sql::Access access) {
    const bool writing = access == sql::Access::write;
    std::error_code ignored; // Opening the file reports the same problem.
    if (writing && file.has_parent_path())
        std::filesystem::create_directories(file.parent_path(), ignored);
    sql::Connection db(file, writing);
    if (const int found = formatOf(db); found == schemaVersion || (found == 0 && !writing))
        return db;
    if (!writing)
        db.detach();
    {
        sql::Transaction transaction(db, sql::Access::write);
        if (const int found = formatOf(db); found < schemaVersion) { // Another process may have been quicker.
            if (writing && found > 0)
                refuseIfInUse(db);
            db.script(fmt::format("PRAGMA application_id = {}", applicationId));
            migrate(db, found);
        }
        transaction.commit();
    }
    return db;
}

} // namespace plateau
