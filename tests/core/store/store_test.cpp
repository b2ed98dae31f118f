#include "core/store/database.h"
#include "core/store/reader.h"
#include "core/store/source.h"
#include "core/store/writer.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"
#include "tests/support/sandbox.h"

namespace plateau::test {
namespace {

class Store : public testing::Test {
protected:
    std::int64_t store(const Sweep& sweep) const { return storeSweeps(file, {&sweep}).at(0).id; }

    Sandbox box;
    std::filesystem::path file = box / "deep/er/it's #1.db";
};

TEST_F(Store, GivesBackEverythingItWasGiven) {
    const std::string nasty = "'); DROP TABLE rows; -- \"é\n";
    const Facts facts{nasty,
                      "log",
                      "then",
                      "",
                      "GPU-1",
                      "abc",
                      "grid 2",
                      true,
                      true,
                      1,
                      {{"t1", 1980, 2619, 40, 300.5, "power cap"}, {.takenAt = "t2"}},
                      {{metricNamed(fact::registers), 32},
                       {metricNamed(fact::copyMs), 3.5},
                       {metricNamed("z"), 1.5},
                       {{"speed", "GB/s", true}, 9}},
                      {{"a", "7"}}};
    const SweepRequest request{nasty,
                               {nasty},
                               "/here",
                               {"kernel"},
                               {{"z", {Value::parse("0.50")}}},
                               {"1x3"},
                               {{{"z", Value(7)}}},
                               true,
                               {200, 1.5},
                               7,
                               "old.db#2",
                               2.5,
                               CacheMode::warm,
                               TimingScope::endToEnd,
                               3,
                               "bin",
                               true,
                               true,
                               {"a", "b", {"c"}, {"d"}, {"e", "f"}},
                               "label",
                               1,
                               2,
                               {"host", "program", {3, 4}, true, {"-p"}, 5},
                               {1, 2}};
    const Sweep sweep{
        .name = nasty,
        .createdAt = "once",
        .state = SweepState::finished,
        .axes = {{"z", {Value::parse("0.50"), Value(7)}}, {nasty, {Value::word(nasty), Value::word("3")}}},
        .planned = true,
        .builds = {{"hash", "label", "commit", {{"flags", "-O2"}}}},
        .groups = {{"hash",
                    "k",
                    "1x2",
                    "1x3",
                    "m,n",
                    "H100",
                    "kernel",
                    "cold",
                    {{"split", "2"}},
                    {"rate", "GB/s", true},
                    1e12,
                    1e9},
                   {}},
        .rows = {{.at = {0, 1}, .samples = {0.1, 1e-9}, .details = std::make_shared<const Facts>(facts)},
                 {.at = {1, noValue},
                  .group = 1,
                  .status = Status::staleBuild,
                  .given = Summary{2, 0, SpreadKind::range, 9}}},
        .warnings = {{"code", nasty}},
        .about = {{"host", nasty}},
        .request = request,
        .space = {{"1x3"},
                  {{"first", {{"m", "n"}, {{"d", {"m * z"}}}, {{"d < 4"}}}}},
                  {{"first", "1x3", nasty, 12}}},
        .drift = {{"", 0.25}}};
    const Sweep back = loadSweep(file, store(sweep));
    EXPECT_EQ(std::tie(back.name, back.createdAt, back.state, back.planned, back.builds, back.groups,
                       back.warnings, back.about, back.request, back.space, back.drift),
              std::tie(sweep.name, sweep.createdAt, sweep.state, sweep.planned, sweep.builds, sweep.groups,
                       sweep.warnings, sweep.about, sweep.request, sweep.space, sweep.drift));
    EXPECT_EQ(back.axes[0].values[0].text(), "0.50");
    EXPECT_EQ(back.axes[1].values, sweep.axes[1].values);
    ASSERT_EQ(back.rows.size(), 2U);
    for (std::size_t i = 0; i < 2; ++i) {
        const Row& a = back.rows[i];
        const Row& b = sweep.rows[i];
        EXPECT_EQ(std::tie(a.at, a.group, a.status, a.samples, a.given, a.facts()),
                  std::tie(b.at, b.group, b.status, b.samples, b.given, b.facts()));
    }
}

TEST_F(Store, TheResultsViewAgreesWithTheAnalysis) {
    Sweep sweep = importFile(projectFile("tests/data/h100/padded-run1.csv"));
    sweep.rows.push_back({.at = sweep.rows[0].at, .samples = {1, 99, 3}});
    store(sweep);
    const auto grid = analyse(sweep).groups.at(0).grid;
    sql::Connection db(file, false);
    EXPECT_EQ(db.integer("SELECT count(*) FROM results"), 320);
    EXPECT_EQ(db.integer("SELECT count(*) FROM results WHERE status = 'compile failed' AND median IS NULL"),
              40);
    for (const std::size_t cell : {0, 1, 148}) {
        auto query = db.query("SELECT median, spread, reps FROM results WHERE tile = ?",
                              joinValues(grid->at(cell), "x"));
        ASSERT_TRUE(query.step());
        EXPECT_NEAR(*query.nextNumber(), grid->summary(cell).median, 1e-9);
        EXPECT_NEAR(*query.nextNumber(), *grid->summary(cell).spread, 1e-9);
        EXPECT_EQ(query.nextInteger(), grid->summary(cell).reps);
    }
    EXPECT_THAT(errorOf([&] { db.script("UPDATE samples SET value = 0"); }), HasSubstr("never edited"));
}

TEST_F(Store, AReaderFollowsAWriterThatHadToWait) {
    const Sweep header{.axes = {countingAxis("x", 1, 2)}, .planned = true};
    SweepWriter writer(file, header);
    SweepReader reader(file, 0);
    const SweepWriter::RowHandle first{writer.addRows({{{}, {.at = {0}, .samples = {1}}}})};
    ASSERT_TRUE(eventually([&] { return reader.refresh(), reader.snapshot()->rows.size() == 1; }));
    const auto early = reader.snapshot();
    EXPECT_EQ(early->state, SweepState::running);
    EXPECT_FALSE(reader.refresh());
    {
        sql::Connection other(file, false);
        const sql::Transaction inTheWay(other, sql::Access::write);
        writer.addSample({writer.addRows({{{}, {.at = {1}, .samples = {5}}}})}, 6, {});
        writer.addSample(first, 2, {.takenAt = "now"});
        writer.addSample(first, 77, {}, true);
    }
    writer.finish(SweepState::finished);
    EXPECT_TRUE(reader.refresh());
    EXPECT_THAT(reader.snapshot()->rows.at(0).samples, ElementsAre(1, 2));
    EXPECT_THAT(reader.snapshot()->rows.at(1).samples, ElementsAre(5, 6));
    EXPECT_THAT(early->rows.at(0).samples, ElementsAre(1));
}

TEST_F(Store, SourcesNameASweepAndABuild) {
    Sweep sweep = madeUpLine({1, 2});
    sweep.builds = {{"aaa1", "old"}, {"bbb2", "new"}};
    sweep.groups = {{.build = "aaa1"}, {.build = "bbb2"}};
    sweep.rows[1].group = 1;
    store(sweep);
    store(madeUpLine({1, 2, 3}));
    const auto load = [&](const std::string& suffix) {
        return loadSource(parseSource(file.string() + suffix));
    };
    EXPECT_EQ(load("").rows.size(), 3U);
    EXPECT_EQ(load("#1").rows.size(), 2U);
    EXPECT_EQ(load("#1:new").rows.at(0).given->median, 2);
    EXPECT_EQ(load("#1:aa").rows.size(), 1U);
    EXPECT_THAT(errorOf([&] { load("#9"); }), HasSubstr("has no sweep 9"));
    EXPECT_THAT(errorOf([&] { load("#x"); }), HasSubstr("a sweep's number"));
    EXPECT_THAT(errorOf([&] { load("#1:zz"); }), HasSubstr("old and new"));
}

TEST_F(Store, ForeignNewerAndDamagedFilesAreRefusedAndLeftAlone) {
    store(madeUpLine({1}));
    const std::string good = readFile(file);
    const auto expectRefused = [&](const std::string& cause) {
        const std::string before = readFile(file);
        EXPECT_THAT(errorOf([&] { loadSweep(file); }), HasSubstr(cause));
        EXPECT_THAT(errorOf([&] { store(madeUpLine({1})); }), HasSubstr(cause));
        EXPECT_TRUE(readFile(file) == before);
    };
    sql::Connection(file, false).script("PRAGMA user_version = 99");
    expectRefused("newer Plateau");
    sql::Connection(file, false).script("PRAGMA application_id = 0");
    expectRefused("another program's");
    writeFile(file, good.substr(0, good.size() / 2));
    expectRefused("damaged or cut off");
    writeFile(file, "bm,time\n1,2\n");
    expectRefused("not a Plateau database");
}

} // namespace
} // namespace plateau::test
