#include "core/store/migrations.h"

#include "core/model/format1.h"
#include "core/model/json.h"
#include "core/model/plan_json.h"

#include <array>

namespace plateau {
namespace {

// A step that has been released is never edited. Files stay readable by SQLite 3.25 and later.

void makeFormat1(sql::Connection& db) {
    db.script(R"sql(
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
)sql");
}

void makeFormat2(sql::Connection& db) {
    db.script(R"sql(
ALTER TABLE sweeps ADD COLUMN request TEXT;
ALTER TABLE sweeps ADD COLUMN space TEXT;
ALTER TABLE rows ADD COLUMN units TEXT;
ALTER TABLE rows ADD COLUMN attempt INTEGER NOT NULL DEFAULT 0;
CREATE INDEX retried_rows ON rows (sweep_id, at) WHERE attempt > 0;
CREATE INDEX groups_by_name ON groups (sweep_id, kernel, shape, device);
CREATE TABLE drift (
    sweep_id INTEGER NOT NULL REFERENCES sweeps ON DELETE CASCADE,
    asked_shape TEXT NOT NULL,
    fraction REAL NOT NULL,
    PRIMARY KEY (sweep_id, asked_shape)
);
-- Format 1 had these two only once a sweep had run.
CREATE TABLE IF NOT EXISTS code (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    binary BLOB NOT NULL,
    ptx BLOB
);
CREATE TRIGGER IF NOT EXISTS code_follows_rows AFTER DELETE ON sweeps
BEGIN DELETE FROM code WHERE hash NOT IN (SELECT code_hash FROM rows WHERE code_hash NOT NULL); END;
)sql");
    std::vector<Sweep> sweeps;
    for (auto query = db.query("SELECT id, axes, about FROM sweeps WHERE planned"); query.step();) {
        Sweep sweep{.id = query.nextInteger()};
        try {
            sweep.axes = parseAxesJson(query.nextText());
            Json::parse(query.nextText()).get_to(sweep.about);
            liftRequestFromAbout(sweep);
        } catch (const std::exception&) {
            continue; // It stays as it is, and is blamed when it is read, so that the other sweeps still
                      // open.
        }
        if (sweep.request)
            sweeps.push_back(std::move(sweep));
    }
    for (const Sweep& sweep : sweeps)
        db.run("UPDATE sweeps SET about = ?, request = ?, space = ? WHERE id = ?", dumpJson(sweep.about),
               requestJson(*sweep.request), spaceJson(sweep.space), sweep.id);
}

void makeFormat3(sql::Connection& db) {
    db.script(R"sql(
CREATE TABLE probes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sweep_id INTEGER NOT NULL REFERENCES sweeps ON DELETE CASCADE,
    group_id INTEGER NOT NULL REFERENCES groups ON DELETE CASCADE,
    at TEXT NOT NULL,
    taken_at TEXT NOT NULL,
    name TEXT NOT NULL,
    value REAL NOT NULL,
    unit TEXT,
    UNIQUE (group_id, at, name, taken_at)
);
CREATE INDEX probes_by_sweep ON probes (sweep_id);
CREATE TRIGGER probes_are_evidence BEFORE UPDATE ON probes
BEGIN SELECT RAISE(ABORT, 'probes are appended, never edited'); END;
)sql");
}

// Views hold no data, so they are made anew after the last step.
constexpr const char* views = R"sql(
DROP VIEW IF EXISTS results;
DROP VIEW IF EXISTS standing_rows;

-- The rows that count. A command's failure as a whole stands in the group of each kernel, and a failure that
-- a later attempt made up for is left out.
CREATE VIEW standing_rows AS
SELECT r.id, r.sweep_id, coalesce(k.id, p.id) AS group_id, json_extract(p.other, '$.side') AS side, r.at,
       r.baseline, r.status, r.given_median
FROM rows AS r JOIN groups AS p ON p.id = r.group_id LEFT JOIN groups AS k ON k.id IN (
    SELECT min(id) FROM groups
    WHERE p.metric IS NULL AND metric NOT NULL AND sweep_id = p.sweep_id AND asked_shape IS p.asked_shape
        AND json_extract(other, '$.side') IS json_extract(p.other, '$.side')
    GROUP BY kernel, device, other, coalesce(asked_shape, shape))
WHERE r.status IN ('ok', 'wrong result') OR NOT EXISTS (
    SELECT 1 FROM rows AS later JOIN groups AS g ON g.id = later.group_id
    WHERE later.attempt > 0 AND later.sweep_id = r.sweep_id AND later.at = r.at AND later.attempt > r.attempt
        AND g.asked_shape IS p.asked_shape
        AND json_extract(g.other, '$.side') IS json_extract(p.other, '$.side'));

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
    SELECT coalesce(min(CASE WHEN status != 'ok' THEN id END), max(id)) AS id, group_id
    FROM standing_rows GROUP BY group_id, at, baseline, CASE WHEN given_median NOT NULL THEN id END
)
SELECT r.sweep_id AS sweep, kernel, shape,
       coalesce(r.baseline, (SELECT group_concat(value, 'x') FROM json_each(r.at))) AS tile, status,
       CASE WHEN status = 'ok' THEN coalesce(given_median, median) END AS median,
       CASE WHEN status = 'ok' THEN coalesce(given_spread, spread) END AS spread,
       CASE WHEN status = 'ok' THEN coalesce(given_reps, reps) END AS reps,
       unit, r.at, registers, shared_bytes, local_bytes, blocks_per_sm, output_verified, build_verified,
       reason, device, scope, cache, build, json_extract(other, '$.side') AS side, code_hash
FROM shown JOIN rows AS r ON r.id = shown.id JOIN groups ON groups.id = shown.group_id
LEFT JOIN sampled AS s ON s.group_id = r.group_id AND s.at = r.at AND s.baseline IS r.baseline;
)sql";

} // namespace

void migrate(sql::Connection& db, int from) {
    constexpr std::array<void (*)(sql::Connection&), schemaVersion> steps{makeFormat1, makeFormat2,
                                                                          makeFormat3};
    for (auto step = static_cast<std::size_t>(from); step < steps.size(); ++step)
        steps.at(step)(db);
    db.script(views);
    db.script(fmt::format("PRAGMA user_version = {}", schemaVersion));
}

} // namespace plateau
