#include "core/store/edit.h"

#include "core/model/json.h"
#include "core/model/known_facts.h"
#include "core/store/database.h"
#include "core/store/records.h"
#include "core/store/schema.h"
#include "core/support/text.h"

namespace plateau {
namespace {

/// Runs `use` on the sweep's header in one transaction.
template <typename Use>
void withSweepHeader(const std::filesystem::path& database, std::int64_t id, sql::Access access,
                     const Use& use) {
    // Opening a file for writing would make a database of it.
    if (!isDatabase(database))
        throw Error("{} is not a Plateau database", database.string());
    auto db = openDatabase(database, access);
    sql::Transaction transaction(db, access);
    auto sweep = hasSchema(db) ? records::readSweep(db, id) : std::nullopt;
    if (!sweep)
        throw Error("{} has no sweep {}; `plateau list --db` shows those it has", database.string(), id);
    use(db, *sweep);
    transaction.commit();
}

} // namespace

SweepEdit nameAndNote(const std::filesystem::path& database, std::int64_t sweep) {
    SweepEdit present;
    withSweepHeader(database, sweep, sql::Access::read, [&](sql::Connection& /*db*/, const Sweep& header) {
        present = {header.name, header.aboutText(noteKey)};
    });
    return present;
}

void editSweep(const std::filesystem::path& database, std::int64_t sweep, const SweepEdit& edit) {
    if (edit.name && trim(*edit.name).empty())
        throw Error("a sweep's name cannot be blank");
    withSweepHeader(database, sweep, sql::Access::write, [&](sql::Connection& db, Sweep& header) {
        if (edit.name)
            header.name = trim(*edit.name);
        if (edit.note && trim(*edit.note).empty())
            header.about.erase(noteKey);
        else if (edit.note)
            header.about[noteKey] = trim(*edit.note);
        db.run("UPDATE sweeps SET name = ?, about = ? WHERE id = ?", header.name, dumpJson(header.about),
               sweep);
    });
}

void deleteSweep(const std::filesystem::path& database, std::int64_t sweep) {
    withSweepHeader(database, sweep, sql::Access::write, [&](sql::Connection& db, const Sweep& header) {
        if (header.state == SweepState::running)
            throw Error("sweep {} is still running; stop it before deleting it", sweep);
        db.run("DELETE FROM sweeps WHERE id = ?", sweep);
    });
}

} // namespace plateau
