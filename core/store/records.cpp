#include "core/store/records.h"

#include "core/model/json.h"
#include "core/model/masking.h"
#include "core/model/plan_json.h"
#include "core/store/owner.h"
#include "core/support/clock.h"
#include "core/support/secrets.h"

namespace plateau::records {
namespace {

using Texts = std::map<std::string, std::string>;

/// The values that an import's rows happen to have are found from those.
std::string encodeAxes(std::vector<Axis> axes, bool planned) {
    for (Axis& axis : axes)
        axis.values.resize(planned ? axis.values.size() : 0);
    return axesJson(axes);
}

/// Runs a reader, and blames the file for JSON that does not parse or has the wrong types.
template <typename Reader>
auto blamingFile(sql::Connection& db, const Reader& reader) {
    try {
        return reader();
    } catch (const Json::exception& problem) {
        throw Error("{} is damaged: {}", db.file().string(), problem.what());
    }
}

void putPlan(sql::Connection& db, std::int64_t id, const Sweep& sweep) {
    if (auto request = sweep.request) {
        maskSecrets(*request);
        db.run("UPDATE sweeps SET request = ?, space = ? WHERE id = ?", requestJson(*request),
               spaceJson(sweep.space), id);
    }
    for (const auto& [shape, fraction] : sweep.drift)
        addDrift(db, id, shape, fraction);
    for (const auto& build : sweep.builds)
        putBuild(db, id, build);
}

Facts readFacts(sql::Query& query) {
    Facts facts{.reason = query.nextText(),
                .log = query.nextText(),
                .takenAt = query.nextText(),
                .baseline = query.nextText(),
                .deviceId = query.nextText(),
                .codeHash = query.nextText(),
                .launch = query.nextText(),
                .outputVerified = query.nextInteger() != 0,
                .buildVerified = query.nextInteger() != 0,
                .attempt = static_cast<int>(query.nextInteger())};
    for (const KnownMeasurement& known : knownMeasurements)
        if (known.hasColumn)
            facts.measure(known.name, query.nextNumber());
    const auto object = [&] {
        const std::string text = query.nextText();
        return text.empty() ? Json::object() : Json::parse(text);
    };
    const Json extras = object();
    const Json units = object();
    for (const auto& extra : extras.items()) {
        if (extra.value().is_string()) {
            facts.notes.emplace_back(extra.key(), extra.value().get<std::string>());
            continue;
        }
        Metric metric = metricNamed(extra.key());
        if (const auto own = units.find(extra.key()); own != units.end())
            metric = {extra.key(), own->at("unit").get<std::string>(),
                      own->at("higher_is_better").get<bool>()};
        facts.addSamples(metric, extra.value().is_array() ? extra.value().get<std::vector<double>>()
                                                          : std::vector{extra.value().get<double>()});
    }
    maskSecrets(facts);
    return facts;
}

std::string pointJson(const std::vector<Axis>& axes, const Point& at) {
    Json json = Json::object();
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        if (at[axis] != noValue)
            json[axes[axis].name] = axes[axis].values[at[axis]];
    return dumpJson(json);
}

Point parsePoint(const std::string& text, const Sweep& sweep, SweepIndex& index) {
    Point at(sweep.axes.size(), noValue);
    const Json json = Json::parse(text);
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
        if (const auto value = json.find(sweep.axes[axis].name); value != json.end())
            at[axis] = index.value(axis, value->get<Value>());
    return at;
}

StoredRow readRow(sql::Query& query, const Sweep& sweep, SweepIndex& index) {
    StoredRow stored{.id = query.nextInteger(), .group = query.nextInteger()};
    Row& row = stored.row;
    row.at = parsePoint(query.nextText(), sweep, index);
    row.status = statusName.parse(query.nextText()).value_or(Status::failed);
    const auto median = query.nextNumber();
    const Summary given{.median = median.value_or(0),
                        .spread = query.nextNumber(),
                        .kind = spreadKindName.parse(query.nextText()).value_or(SpreadKind::asGiven),
                        .reps = static_cast<std::uint32_t>(query.nextInteger())};
    if (median)
        row.given = given;
    if (Facts facts = readFacts(query); facts != row.facts())
        row.details = std::make_shared<const Facts>(std::move(facts));
    return stored;
}

} // namespace

std::int64_t addSweep(sql::Connection& db, const Sweep& sweep) {
    const auto id = db.run("INSERT INTO sweeps (name, created_at, state, planned, axes, about, content) "
                           "VALUES (?, ?, ?, ?, ?, ?, ?)",
                           sweep.name, sweep.createdAt.empty() ? timestamp() : sweep.createdAt,
                           sweepStateName(sweep.state), sweep.planned, encodeAxes(sweep.axes, sweep.planned),
                           dumpJson(sweep.about), sweep.aboutText("content"));
    putPlan(db, id, sweep);
    for (const auto& warning : sweep.warnings)
        addWarning(db, id, warning);
    return id;
}

void setState(sql::Connection& db, std::int64_t sweep, SweepState state) {
    db.run("UPDATE sweeps SET state = ?, owner = ? WHERE id = ?", sweepStateName(state),
           state == SweepState::running ? currentOwner() : "", sweep);
}

void setPlan(sql::Connection& db, const Sweep& sweep) {
    // The note is the user's, and no part of the plan.
    db.run("UPDATE sweeps SET axes = ?, about = json_patch(?, json_object('note', json_extract(about, "
           "'$.note'))) WHERE id = ?",
           encodeAxes(sweep.axes, sweep.planned), dumpJson(sweep.about), sweep.id);
    putPlan(db, sweep.id, sweep);
}

void refuseIfRunning(sql::Connection& db, std::int64_t sweep) {
    auto query = db.query("SELECT owner FROM sweeps WHERE id = ?", sweep);
    if (!query.step())
        throw Error("{} has no sweep {}", db.file().string(), sweep);
    if (isRunningHere(query.nextText()))
        throw Error("sweep {} is still running; stop it before resuming it", sweep);
}

void putBuild(sql::Connection& db, std::int64_t sweep, Build build) {
    maskSecrets(build);
    db.run("INSERT INTO builds VALUES (?, ?, ?, ?, ?) ON CONFLICT (sweep_id, hash) DO UPDATE SET label = "
           "excluded.label, parts = excluded.parts",
           sweep, build.hash, build.label, build.commit, dumpJson(build.parts));
}

void addCode(sql::Connection& db, const std::string& hash, const MachineCode& code) {
    db.run("INSERT OR IGNORE INTO code VALUES (?, ?, ?, ?)", hash, codeKindName(code.kind),
           sql::Bytes{code.binary}, sql::Bytes{code.ptx});
}

void addWarning(sql::Connection& db, std::int64_t sweep, const Warning& warning) {
    db.run("INSERT OR IGNORE INTO warnings VALUES (?, ?, ?)", sweep, warning.code,
           maskSecrets(warning.message));
}

void addDrift(sql::Connection& db, std::int64_t sweep, const std::string& askedShape, double fraction) {
    db.run("INSERT INTO drift VALUES (?, coalesce(?, ''), ?) ON CONFLICT (sweep_id, asked_shape) "
           "DO UPDATE SET fraction = max(fraction, excluded.fraction)",
           sweep, askedShape, fraction);
}

std::int64_t findOrAddGroup(sql::Connection& db, std::int64_t sweep, const Group& group) {
    const auto with = [&](const char* statement) {
        return db.integer(statement, sweep, group.build, group.kernel, group.shape, group.askedShape,
                          group.dimensions, group.device, group.scope, group.cache, dumpJson(group.other),
                          group.metric.name, group.metric.unit, group.metric.higherIsBetter, group.flops,
                          group.bytes);
    };
    const char* find =
        "SELECT id FROM groups WHERE sweep_id = ? AND (build, kernel, shape, asked_shape, dimensions, "
        "device, scope, cache, other, metric, unit, higher_is_better, flops, bytes) "
        "IS (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    if (const auto id = with(find))
        return id;
    with("INSERT INTO groups VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    return with(find);
}

std::int64_t addRow(sql::Connection& db, std::int64_t sweep, std::int64_t group,
                    const std::vector<Axis>& axes, const Row& row) {
    Facts facts = row.facts();
    maskSecrets(facts);
    Json extras;
    Json units;
    for (const auto& [metric, value, samples] : facts.measurements) {
        if (knownAs(metric.name).hasColumn)
            continue;
        extras[metric.name] = samples.empty() ? Json(Value(value)) : Json(samples);
        if (metric != metricNamed(metric.name))
            units[metric.name] = {{"unit", metric.unit}, {"higher_is_better", metric.higherIsBetter}};
    }
    for (const auto& [name, text] : facts.notes)
        extras[name] = text;
    const Summary given = row.given.value_or(Summary{});
    const auto where = [](bool known, double number) { return known ? std::optional(number) : std::nullopt; };
    const auto id = db.run(
        "INSERT INTO rows VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
        "?, ?, ?, ?, ?, ?, ?, ?)",
        sweep, group, pointJson(axes, row.at), statusName(row.status),
        where(row.given.has_value(), given.median), given.spread, row.given ? spreadKindName(given.kind) : "",
        where(given.reps > 0, given.reps), facts.reason, facts.log, facts.takenAt, facts.baseline,
        facts.deviceId, facts.codeHash, facts.launch, facts.outputVerified, facts.buildVerified,
        facts.measured(fact::registers), facts.measured(fact::sharedBytes), facts.measured(fact::localBytes),
        facts.measured(fact::blocksPerSm), facts.measured(fact::occupancy), facts.measured(fact::compileMs),
        facts.measured(fact::allocateMs), facts.measured(fact::copyMs),
        extras.empty() ? "" : dumpJson(extras), units.empty() ? "" : dumpJson(units), facts.attempt);
    for (std::size_t i = 0; i < row.samples.size(); ++i)
        addSample(db, id, row.samples[i], i < facts.conditions.size() ? facts.conditions[i] : Conditions{},
                  false);
    return id;
}

Conditions readConditions(sql::Query& query) {
    return {query.nextText(),   query.nextNumber(), query.nextNumber(),
            query.nextNumber(), query.nextNumber(), query.nextText()};
}

void addSample(sql::Connection& db, std::int64_t row, double value, const Conditions& conditions,
               bool sentinel) {
    db.run("INSERT INTO samples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row, sentinel, value,
           conditions.takenAt, conditions.smClockMhz, conditions.memoryClockMhz, conditions.temperatureC,
           conditions.powerW, conditions.throttle);
}

void addProbe(sql::Connection& db, std::int64_t sweep, const std::vector<Axis>& axes, const Probe& probe) {
    db.run("INSERT OR IGNORE INTO probes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", sweep, probe.group,
           pointJson(axes, probe.at), probe.takenAt, probe.metric.name, probe.value, probe.metric.unit);
}

std::vector<Probe> readProbes(sql::Connection& db, const Sweep& sweep, SweepIndex& index,
                              std::int64_t after) {
    return blamingFile(db, [&] {
        std::vector<Probe> probes;
        for (auto query = db.query("SELECT id, group_id, at, taken_at, name, value, unit FROM probes "
                                   "WHERE sweep_id = ? AND id > ? ORDER BY id",
                                   sweep.id, after);
             query.step();) {
            probes.push_back({query.nextInteger(), query.nextInteger(),
                              parsePoint(query.nextText(), sweep, index), query.nextText(),
                              metricNamed(query.nextText()), query.nextNumber().value_or(0)});
            probes.back().metric.unit = query.nextText();
        }
        return probes;
    });
}

void addProperties(sql::Connection& db, std::int64_t sweep, const DeviceProperties& properties) {
    Sweep more;
    setDeviceProperties(more, properties);
    db.run("UPDATE sweeps SET about = json_patch(?, about) WHERE id = ?", dumpJson(more.about), sweep);
}

std::optional<Sweep> readSweep(sql::Connection& db, std::int64_t sweep) {
    return blamingFile(db, [&]() -> std::optional<Sweep> {
        auto own = db.query("SELECT name, created_at, state, owner, planned, axes, about, request, space "
                            "FROM sweeps WHERE id = ?",
                            sweep);
        if (!own.step())
            return std::nullopt;
        Sweep result{.id = sweep, .name = own.nextText(), .createdAt = own.nextText()};
        const std::string state = own.nextText();
        result.state = liveState(state, own.nextText());
        result.planned = own.nextInteger() != 0;
        try {
            result.axes = parseAxesJson(own.nextText());
            result.about = Json::parse(own.nextText()).get<Texts>();
            if (const std::string request = own.nextText(); !request.empty()) {
                result.request = parseRequestJson(request);
                result.space = parseSpaceJson(own.nextText());
            }
        } catch (const Error& problem) {
            throw Error("{}#{}: {}", db.file().string(), sweep, problem.what());
        }
        for (auto drift = db.query("SELECT asked_shape, fraction FROM drift WHERE sweep_id = ?", sweep);
             drift.step();) {
            const std::string shape = drift.nextText();
            result.drift[shape] = drift.nextNumber().value_or(0);
        }
        for (auto build = db.query(
                 "SELECT hash, label, git_commit, parts FROM builds WHERE sweep_id = ? ORDER BY rowid",
                 sweep);
             build.step();)
            result.builds.push_back({build.nextText(), build.nextText(), build.nextText(),
                                     Json::parse(build.nextText()).get<Texts>()});
        for (auto warning =
                 db.query("SELECT code, message FROM warnings WHERE sweep_id = ? ORDER BY rowid", sweep);
             warning.step();)
            result.warnings.push_back({warning.nextText(), warning.nextText()});
        maskHeader(result);
        return result;
    });
}

std::map<std::int64_t, Group> readGroups(sql::Connection& db, std::int64_t sweep) {
    return blamingFile(db, [&] {
        std::map<std::int64_t, Group> groups;
        auto query =
            db.query("SELECT id, build, kernel, shape, asked_shape, dimensions, device, scope, cache, other, "
                     "metric, unit, higher_is_better, flops, bytes FROM groups WHERE sweep_id = ?",
                     sweep);
        while (query.step()) {
            const auto id = query.nextInteger();
            groups[id] = {.build = query.nextText(),
                          .kernel = query.nextText(),
                          .shape = query.nextText(),
                          .askedShape = query.nextText(),
                          .dimensions = query.nextText(),
                          .device = query.nextText(),
                          .scope = query.nextText(),
                          .cache = query.nextText(),
                          .other = Json::parse(query.nextText()).get<Texts>(),
                          .metric = {query.nextText(), query.nextText(), query.nextInteger() != 0},
                          .flops = query.nextNumber(),
                          .bytes = query.nextNumber()};
        }
        return groups;
    });
}

std::vector<StoredRow> readRows(sql::Connection& db, const Sweep& sweep, SweepIndex& index,
                                std::int64_t after, std::int64_t upTo, int limit) {
    return blamingFile(db, [&] {
        std::vector<StoredRow> rows;
        auto query = db.query(
            "SELECT id, group_id, at, status, given_median, given_spread, given_spread_kind, given_reps, "
            "reason, log, taken_at, baseline, device_id, code_hash, launch, output_verified, "
            "build_verified, attempt, registers, shared_bytes, local_bytes, blocks_per_sm, occupancy, "
            "compile_ms, allocate_ms, copy_ms, extras, units "
            "FROM rows WHERE sweep_id = ? AND id > ? AND id <= ? ORDER BY id LIMIT ?",
            sweep.id, after, upTo, limit);
        while (query.step())
            rows.push_back(readRow(query, sweep, index));
        return rows;
    });
}

} // namespace plateau::records
