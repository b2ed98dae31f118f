// What the release of format 1 stored, from tests/data/format-1, opens whole and goes on.

#include "core/formats/input/encoding.h"
#include "core/model/json.h"
#include "core/store/database.h"
#include "core/store/owner.h"
#include "core/store/sqlite.h"
#include "core/support/system.h"
#include "core/support/text.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"
#include "tests/support/sandbox.h"

#include <thread>

namespace plateau::test {
namespace {

/// Every field of `old` is in `now` with the same value. Later releases may add fields and the
/// edges of words, and give other advice.
void expectContains(const Json& now, const Json& old, const std::string& path) {
    if (path.ends_with("/next") || path.ends_with("/sentence"))
        return;
    if (path.ends_with("/edges") && now.size() != old.size()) {
        // An axis of one value had two.
        for (const Json& edge : now)
            for (const Json& before : old)
                if (edge["axis"] == before["axis"] && edge["side"] == before["side"])
                    expectContains(edge, before, path + "/one");
    } else if (old.is_structured() && (old.is_object() ? now.is_object() : now.size() == old.size())) {
        for (const auto& entry : old.items())
            expectContains(old.is_object() ? now.value(entry.key(), Json("absent"))
                                           : now.at(std::stoul(entry.key())),
                           entry.value(), path + "/" + entry.key());
    } else if (old.is_number() && now.is_number()) {
        // The release approximated Student's t.
        const double tolerance = path.ends_with("/margin") ? 0.03 : 1e-12;
        EXPECT_NEAR(now.get<double>(), old.get<double>(), tolerance * std::abs(old.get<double>())) << path;
    } else {
        EXPECT_EQ(now, old) << path;
    }
}

class Format1 : public testing::Test {
protected:
    void SetUp() override {
        box.copy("tests/data/format-1/project");
        box.write("sweeps.db", fixture("sweeps.db"));
        // Its sweep was killed, which only the machine that ran it can tell.
        sql::Connection(box.database(), false)
            .run("UPDATE sweeps SET owner = ? || ' 1 0' WHERE owner NOT NULL", hostName());
    }

    static std::string fixture(const std::string& name) {
        return formats::readBytes(projectFile("tests/data/format-1/" + name + ".gz"));
    }

    /// As if its sweeps had been run in this sandbox.
    void moveIn() const {
        sql::Connection(box.database(), false)
            .run("UPDATE sweeps SET about = replace(about, '/tmp/plateau-format-1/project', ?)",
                 (box / "x").parent_path().string());
    }

    Json jsonOf(std::vector<std::string> words) const {
        words.emplace_back("--json");
        const Finished finished = box.plateau(words);
        EXPECT_TRUE(finished.exit.succeeded()) << finished.errors;
        return Json::parse(
            replaceAll(finished.output, box.database().string(), "/tmp/plateau-format-1/sweeps.db"));
    }

    std::string source(const std::string& id) const { return box.database().string() + "#" + id; }
    std::int64_t format() const {
        return sql::Connection(box.database(), false).integer("PRAGMA user_version");
    }

    void expectReleasedReadings() const {
        const Json expected = Json::parse(fixture("expected.json"));
        for (std::size_t id = 1; id <= expected["reports"].size(); ++id)
            expectContains(jsonOf({"report", source(std::to_string(id))}), expected["reports"][id - 1],
                           fmt::format("#{}", id));
        for (const auto& entry : expected["comparisons"].items()) {
            std::vector<std::string> words{"compare"};
            for (const auto& id : split(entry.key(), ' '))
                words.push_back(source(id));
            expectContains(jsonOf(words), entry.value(), "compare " + entry.key());
        }
    }

    Sandbox box;
};

TEST_F(Format1, ReadsAsItDidAndIsLeftUntouched) {
    const std::string before = readFile(box.database());
    expectReleasedReadings();
    EXPECT_THAT(box.plateau({"compare", source("5"), "--diff", "TILE=2"}).output, HasSubstr("lines became"));
    EXPECT_TRUE(readFile(box.database()) == before);
}

TEST_F(Format1, OpensOnAReadOnlyDisk) {
    Invocation reading = box.invocation({"report", source("4")});
    const std::string folder = (box / "x").parent_path();
    const std::vector<std::string> readOnly{"unshare", "--map-root-user",
                                            "--mount", "sh",
                                            "-c",      R"(mount --bind -o ro "$0" "$0" && cd / && exec "$@")",
                                            folder};
    reading.arguments.insert(reading.arguments.begin(), readOnly.begin(), readOnly.end());
    const Finished finished = runProgram(reading);
    if (finished.errors.starts_with("unshare") || finished.errors.starts_with("mount"))
        GTEST_SKIP() << "this needs a mount namespace: " << finished.errors;
    EXPECT_THAT(finished.output, HasSubstr("scale: 16 configurations")) << finished.errors;
}

TEST_F(Format1, IsMigratedWholeByTheFirstWrite) {
    ASSERT_TRUE(box.plateau({"edit", source("1"), "--name", "two kernels"}).exit.succeeded());
    EXPECT_EQ(format(), 3);
    expectReleasedReadings();

    const Json expected = Json::parse(fixture("expected.json"))["results"];
    sql::Connection db(box.database(), false);
    auto query = db.query(
        "SELECT json_group_array(json_array(sweep, kernel, shape, tile, status, median, spread, reps, unit, "
        "at || '', registers, shared_bytes, local_bytes, blocks_per_sm, output_verified, build_verified, "
        "reason, device, scope, cache, build, side, code_hash)) FROM results");
    ASSERT_TRUE(query.step());
    expectContains(Json::parse(query.nextText()), expected, "results");
    EXPECT_EQ(db.integer("SELECT count(*) FROM pragma_table_info('results')"), expected[0].size());

    const auto asked = [&](int id) { return loadHeader(box.database(), id).request.value(); };
    EXPECT_EQ(asked(1), (SweepRequest{.command = {"./bench"},
                                      .folder = "/tmp/plateau-format-1/project",
                                      .axes = {countingAxis("x", 1, 9)},
                                      .timeout = 0.5}));
    EXPECT_THAT(asked(5).against.flags, ElementsAre("-O1"));
    EXPECT_EQ(asked(5).cache, CacheMode::warm);
    EXPECT_EQ(asked(9).cells.size(), 1U);
    EXPECT_EQ(asked(10).shard, (Shard{1, 2}));
    EXPECT_THAT(asked(12).place.devices, ElementsAre(0, 1));
    EXPECT_EQ(asked(13).place.host, "gpu7");
    EXPECT_EQ(asked(14).place, (Placement{.slurm = true, .sbatch = {"-p", "gpu"}, .tasks = 2}));
    EXPECT_EQ(loadHeader(box.database(), 1).aboutText("note"), "a note");
}

TEST_F(Format1, OpensWithoutItsOptionalTable) {
    sql::Connection(box.database(), false).script("DROP TRIGGER code_follows_rows; DROP TABLE code");
    EXPECT_THAT(box.plateau({"compare", source("5"), "--diff", "TILE=2"}).output,
                HasSubstr("holds no machine code"));
    EXPECT_TRUE(box.plateau({"edit", source("2"), "--delete", "--yes"}).exit.succeeded());
}

TEST_F(Format1, AMigrationThatFailsOrIsKilledLeavesOneFormatOrTheOther) {
    const std::string original = readFile(box.database());
    sql::Connection(box.database(), false)
        .script("CREATE TRIGGER late BEFORE UPDATE ON sweeps WHEN old.id = 14 BEGIN SELECT RAISE(ABORT, 'no "
                "room'); END");
    const std::string before = readFile(box.database());
    EXPECT_THAT(box.plateau({"edit", source("1"), "--name", "new"}).errors, HasSubstr("no room"));
    EXPECT_TRUE(readFile(box.database()) == before);

    box.write("sweeps.db", original);
    const auto listed = listSweeps(box.database());
    for (int microseconds = 0; microseconds < 30'000; microseconds += 1000) {
        box.write("sweeps.db", original);
        {
            const Process editing(box.invocation({"edit", source("1"), "--name", "two kernels"}));
            std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
        }
        EXPECT_EQ(listSweeps(box.database()), listed);
        std::filesystem::remove(box / "sweeps.db-journal");
    }
}

TEST_F(Format1, IsNotMigratedUnderASweepThatAnEarlierReleaseIsRunning) {
    sql::Connection(box.database(), false)
        .run("UPDATE sweeps SET owner = ? WHERE owner NOT NULL", currentOwner());
    EXPECT_THAT(box.plateau({"run", "took.toml"}).errors,
                HasSubstr("an earlier Plateau is still running sweep 16"));
    EXPECT_EQ(format(), 1);
}

TEST_F(Format1, CommandsResumeInTheirOwnGroups) {
    moveIn();
    box.write("mended", "");
    const Sweep retried = box.sweep({"--resume", "--retry-failed", "--axis", "x=1", "--", "./bench"}, 1);
    EXPECT_EQ(analyse(retried).table->failed(), 1U);
    EXPECT_EQ(analyse(retried).table->configurations(), 18U);
    EXPECT_EQ(jsonOf({"report", source("1"), "--metric", "energy_j"})["groups"][0]["best"]["median"], 11.5);

    const Analysis rates = analyse(box.sweep({"--resume", "--axis", "x=8", "--", "./rate"}, 2));
    ASSERT_EQ(rates.groups.size(), 1U);
    EXPECT_EQ(rates.groups[0].grid->count(CellState::measured), 4U);

    const Analysis pruned = analyse(box.sweep({"took.toml", "--resume", "--axis", "x=8"}, 3));
    EXPECT_EQ(pruned.table->configurations(), 12U);
    EXPECT_EQ(pruned.table->pruned(), 3U);

    // Its shard has the same cells as it had.
    const std::size_t rows = loadSweep(box.database(), 10).rows.size();
    // Format 1 did not look behind `env`, so only its age shows that the script is the same.
    EXPECT_THAT(
        box.plateau({"run", "--resume", "--shard", "1/2", "--axis", "x=1..6", "--", "env", "./rate"}).errors,
        HasSubstr("./rate is new"));
    ASSERT_TRUE(runProgram({{"touch", "-d", "2020-01-01", box / "rate"}}).exit.succeeded());
    EXPECT_EQ(
        box.sweep({"--resume", "--shard", "1/2", "--axis", "x=1..6", "--", "env", "./rate"}, 10).rows.size(),
        rows);
    EXPECT_THAT(box.plateau({"merge", source("10"), "--db", "merged.db"}).output, HasSubstr("new rows"));
    EXPECT_EQ(box.sweep({"--resume", "--axis", "x=1", "--", "bash", "bench"}, 16).state,
              SweepState::finished);
    EXPECT_EQ(listSweeps(box.database()).size(), Json::parse(fixture("expected.json"))["reports"].size());
}

TEST_F(Format1, AKernelResumesOnTheSameCompilerAndProcessor) {
    moveIn();
    // The fixture's machine is made this one, by what a fresh sweep says of it.
    box.plateau({"run", "scale.toml", "--axis", "TILE=2", "--db", "fresh.db"});
    const Sweep fresh = loadSweep(box / "fresh.db");
    const std::string device = fresh.aboutText("device");
    {
        sql::Connection db(box.database(), false);
        const Build& build = fresh.builds.at(0);
        db.run("UPDATE builds SET hash = ?, parts = json_set(parts, '$.compiler', ?, '$.target', ?) WHERE "
               "sweep_id = 4",
               build.hash, build.parts.at("compiler"), build.parts.at("target"));
        db.run("UPDATE groups SET build = ?, device = ? WHERE sweep_id = 4", build.hash, device);
        db.run("UPDATE sweeps SET about = json_set(about, '$.device', ?) WHERE id = 4", device);
    }
    const Analysis analysis = analyse(box.sweep({"scale.toml", "--resume", "--axis", "TILE=1"}, 4));
    ASSERT_EQ(analysis.groups.size(), 2U);
    EXPECT_EQ(analysis.table->pruned(), 2U);
    EXPECT_EQ(analysis.groups[0].grid->operator[](0).state, CellState::measured);

    box.edit("scale.cpp", "2.0F", "2.5F");
    EXPECT_THAT(box.plateau({"run", "scale.toml", "--resume"}).errors, HasSubstr("scale.cpp was edited"));
}

TEST_F(Format1, ItsJsonExportStillImports) {
    box.write("export.json", fixture("export.json"));
    EXPECT_EQ(jsonOf({"compare", "export.json"})["groups"], jsonOf({"compare", source("5")})["groups"]);
    EXPECT_THAT(box.plateau({"report", "export.json"}).output,
                HasSubstr("--cache warm --scope kernel --against-flags=-O1"));
}

} // namespace

} // namespace plateau::test
