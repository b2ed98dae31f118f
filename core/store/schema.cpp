#include "core/store/schema.h"

namespace plateau {
namespace {

constexpr std::int64_t applicationId = 0x504c5455; // "PLTU"

// docs/database.md describes every column. The file is readable by SQLite 3.25 and later.
constexpr const char* schema = R"sql(
CREATE TABLE sweeps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT,
    created_at TEXT,
    state TEXT NOT NULL,
    planned INTEGER NOT NULL,
    axes TEXT NOT NULL,
    about TEXT NOT NULL,
    content TEXT UNIQUE,
    owner TEXT
);
CREATE TABLE builds (
    sweep_id INTEGER NOT NULL REFERENCES sweeps ON DELETE CASCADE,
    hash TEXT NOT NULL,
    label TEXT,
    git_commit TEXT,
    parts TEXT NOT NULL,
    PRIMARY KEY (sweep_id, hash)
);
CREATE TABLE groups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sweep_id INTEGER NOT NULL REFERENCES sweeps ON DELETE CASCADE,
    build TEXT,
    kernel TEXT,
    shape TEXT,
    asked_shape TEXT,
    dimensions TEXT,
    device TEXT,
    scope TEXT,
    cache TEXT,
    other TEXT NOT NULL,
    metric TEXT,
    unit TEXT,
    higher_is_better INTEGER NOT NULL,
    flops REAL,
    bytes REAL
);
CREATE INDEX groups_by_sweep ON groups (sweep_id);
CREATE TABLE rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sweep_id INTEGER NOT NULL REFERENCES sweeps ON DELETE CASCADE,
    group_id INTEGER NOT NULL REFERENCES groups ON DELETE CASCADE,
    at TEXT NOT NULL,
    status TEXT NOT NULL,
    given_median REAL,
    given_spread REAL,
    given_spread_kind TEXT,
    given_reps INTEGER,
    reason TEXT,
    log TEXT,
    taken_at TEXT,
    baseline TEXT,
    device_id TEXT,
    code_hash TEXT,
    launch TEXT,
    output_verified INTEGER NOT NULL,
    build_verified INTEGER NOT NULL,
    registers INTEGER,
    shared_bytes INTEGER,
    local_bytes INTEGER,
    blocks_per_sm INTEGER,
    occupancy REAL,
    compile_ms REAL,
    allocate_ms REAL,
    copy_ms REAL,
    extras TEXT
);
CREATE INDEX rows_by_sweep ON rows (sweep_id);
CREATE INDEX rows_by_group ON rows (group_id);
CREATE TABLE samples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    row_id INTEGER NOT NULL REFERENCES rows ON DELETE CASCADE,
    sentinel INTEGER NOT NULL,
    value REAL NOT NULL,
    taken_at TEXT,
    sm_clock_mhz REAL,
    memory_clock_mhz REAL,
    temperature_c REAL,
    power_w REAL,
    throttle TEXT
);
CREATE INDEX samples_by_row ON samples (row_id);
CREATE TABLE warnings (
    sweep_id INTEGER NOT NULL REFERENCES sweeps ON DELETE CASCADE,
    code TEXT NOT NULL,
    message TEXT NOT NULL,
    UNIQUE (sweep_id, code, message)
);

CREATE TRIGGER rows_are_evidence BEFORE UPDATE ON rows
BEGIN SELECT RAISE(ABORT, 'rows are appended, never edited'); END;
CREATE TRIGGER samples_are_evidence BEFORE UPDATE ON samples
BEGIN SELECT RAISE(ABORT, 'samples are appended, never edited'); END;

-- A quantile is a weighted sum: the two samples beside its position share it by their nearness.
CREATE VIEW results AS
WITH ranked AS (
    SELECT group_id, at, baseline, value,
           row_number() OVER (cell ORDER BY value) - 1 AS place, count(*) OVER cell - 1 AS last
    FROM rows JOIN samples ON row_id = rows.id
    WHERE NOT sentinel
    WINDOW cell AS (PARTITION BY group_id, at, baseline)
), sampled AS (
    SELECT group_id, at, baseline, count(*) AS reps,
           sum(value * max(0, 1 - abs(place - 0.5 * last))) AS median,
           CASE WHEN max(last) > 0 THEN
               sum(value * (max(0, 1 - abs(place - 0.75 * last)) - max(0, 1 - abs(place - 0.25 * last))))
           END AS spread
    FROM ranked GROUP BY group_id, at, baseline
), shown AS (
    SELECT coalesce(min(CASE WHEN status != 'ok' THEN id END), max(id)) AS id
    FROM rows GROUP BY group_id, at, baseline, CASE WHEN given_median NOT NULL THEN id END
)
SELECT r.sweep_id AS sweep, kernel, shape,
       coalesce(r.baseline, (SELECT group_concat(value, 'x') FROM json_each(r.at))) AS tile, status,
       CASE WHEN status = 'ok' THEN coalesce(given_median, median) END AS median,
       CASE WHEN status = 'ok' THEN coalesce(given_spread, spread) END AS spread,
       CASE WHEN status = 'ok' THEN coalesce(given_reps, reps) END AS reps,
       unit, r.at, registers, shared_bytes, local_bytes, blocks_per_sm, output_verified, build_verified,
       reason, device, scope, cache, build, json_extract(other, '$.side') AS side, code_hash
FROM shown JOIN rows AS r USING (id) JOIN groups ON groups.id = r.group_id
LEFT JOIN sampled AS s ON s.group_id = r.group_id AND s.at = r.at AND s.baseline IS r.baseline;
)sql";

// Optional: a reader must do without it. Sweeps that measured the same code share it.
constexpr const char* codeSchema = R"sql(
CREATE TABLE IF NOT EXISTS code (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    binary BLOB NOT NULL,
    ptx BLOB
);
CREATE TRIGGER IF NOT EXISTS code_follows_rows AFTER DELETE ON sweeps
BEGIN DELETE FROM code WHERE hash NOT IN (SELECT code_hash FROM rows WHERE code_hash NOT NULL); END;
)sql";

} // namespace

void addCodeTable(sql::Connection& connection) {
    connection.script(codeSchema);
}

bool hasCodeTable(sql::Connection& connection) {
    return connection.integer("SELECT count(*) FROM sqlite_master WHERE name = 'code'") > 0;
}

bool hasSchema(sql::Connection& connection) {
    return connection.integer("SELECT count(*) FROM sqlite_master") > 0;
}

sql::Connection openDatabase(const std::filesystem::path& file, sql::Access access) {
    const bool writing = access == sql::Access::write;
    std::error_code ignored; // Opening the file reports the same problem.
    if (writing && file.has_parent_path())
        std::filesystem::create_directories(file.parent_path(), ignored);
    sql::Connection connection(file, writing);
    if (writing && !hasSchema(connection)) {
        sql::Transaction transaction(connection, sql::Access::write);
        if (!hasSchema(connection)) { // Another sweep may have been quicker.
            connection.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                          applicationId, schemaVersion, schema));
            transaction.commit();
        }
    }
    if (hasSchema(connection)) {
        if (connection.integer("PRAGMA application_id") != applicationId)
            throw Error("{} is another program's SQLite database, not Plateau's", file.string());
        if (const auto version = connection.integer("PRAGMA user_version"); version > schemaVersion)
            throw Error("{} was written by a newer Plateau (format {}, and this one reads up to {}); upgrade "
                        "to open it",
                        file.string(), version, schemaVersion);
    }
    return connection;
}

} // namespace plateau
