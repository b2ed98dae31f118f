#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/next_steps.h"
#include "core/formats/import.h"
#include "core/model/json.h"
#include "core/report/findings.h"
#include "core/report/json_report.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "tests/core/analysis/brute_force.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"
#include "tests/support/sandbox.h"

#include <cmath>
#include <numeric>

namespace plateau::test {
namespace {

std::vector<Axis> lettered(int count, int values) {
    std::vector<Axis> axes;
    axes.reserve(count);
    for (int axis = 0; axis < count; ++axis)
        axes.push_back(countingAxis(std::string(1, static_cast<char>('a' + axis)), 1, values));
    return axes;
}

Axis numbers(const std::string& name, std::initializer_list<double> values) {
    return {name, std::vector<Value>(values.begin(), values.end())};
}

GroupAnalysis readWhole(Sweep sweep, const View& view = {}) {
    return analyse(std::move(sweep), view).groups.at(0);
}

Json groupJsonOf(Sweep sweep, const View& view = {}) {
    return Json::parse(jsonReport(analyse(std::move(sweep), view)))["groups"][0];
}

std::string pickOf(const GroupAnalysis& group) {
    return wholeName(*group.grid, *group.reading.focus());
}

/// As Plateau stores what it ran, without the rows that the constraint rules out.
Sweep asRun(Sweep sweep, const std::string& constraint = "") {
    sweep.planned = true;
    sweep.request.emplace();
    sweep.state = SweepState::finished;
    if (!constraint.empty()) {
        sweep.space.constraints[""].conditions = {{constraint}};
        sweep.space.pruned = {{.count = 1}};
    }
    return sweep;
}

TEST(ManyAxes, ACheckerboardIsNotFlat) {
    const Json group = groupJsonOf(madeUpSweep(lettered(5, 3), [](const auto& at) {
        return std::fmod(std::accumulate(at.begin(), at.end(), 0.0), 2) == 0 ? 1 : 3;
    }));
    EXPECT_NE(group["verdict"], "flat");
    EXPECT_GE(group["pick"]["neighbours"].size(), 5U);
    for (const Json& neighbour : group["pick"]["neighbours"])
        EXPECT_EQ(neighbour["loss"], 2);
}

TEST(ManyAxes, AHiddenSwitchAndAWordHaveTheirEdgesAndSteps) {
    auto axes = lettered(3, 3);
    axes.insert(axes.end(),
                {countingAxis("cached", 0, 1), {"layout", {Value::word("rows"), Value::word("columns")}}});
    const Sweep sweep =
        madeUpSweep(axes, [](const auto& at) { return (at[3] == 0 ? 5 : 1) * (at[4] == 0 ? 1 : 1.5); });
    const GroupAnalysis group = readWhole(sweep, {.axes = {"a", "b"}});
    EXPECT_EQ(headline(*group.grid, group.reading),
              "Plateau of 27 configurations within 5 %; cached = 0 costs +400 %");
    EXPECT_THAT(edgesOf(group),
                AllOf(Contains("cached low cliff"), Contains("layout other cliff"), Contains("c high open")));
    const Json json = groupJsonOf(sweep, {.axes = {"a", "b"}});
    EXPECT_EQ(json["plateau_size"], 27);
    EXPECT_EQ(json["plateau"].size(), 9U);
    EXPECT_EQ(json["pick"]["configuration"].size(), 5U);
    EXPECT_EQ(
        json["pick"]["neighbours"][1],
        Json::parse(
            R"({"axis": "layout", "value": "columns", "status": "ok", "median": 1.5, "spread": null, "loss": 0.5, "with": {}})"));
}

TEST(ManyAxes, ThePickGivesUpSpeedOnlyForClearlyLessDanger) {
    // Along a, three are fast; along d, each has a neighbour that loses as given.
    const auto pickWith = [](double first, double second) {
        return pickOf(readWhole(madeUpSweep({countingAxis("a", 1, 3), countingAxis("b", 1, 2),
                                             countingAxis("c", 1, 2), countingAxis("d", 1, 2)},
                                            [=](const auto& at) {
                                                return at[3] == 2          ? 1 + (at[0] == 1 ? first : second)
                                                       : at[1] + at[2] > 2 ? 1.2
                                                                           : 0.99 + at[0] / 100;
                                            }),
                                {.axes = {"a"}}))
            .substr(0, 5);
    };
    EXPECT_EQ(pickWith(4.35, 0.3), "a = 2");
    EXPECT_EQ(pickWith(4.35, 3.99), "a = 1");
}

TEST(ManyAxes, ThePickKeepsFromACliffInHeavyNoise) {
    EXPECT_EQ(pickOf(readWhole(madeUpLine({5, 1, 1.26, 1.27, 1.28, 5}, 0.3))), "x = 3");
}

TEST(ManyAxes, TheNearestAllowedConfigurationStandsIn) {
    const auto time = [](const std::vector<double>& at) {
        return at[0] * at[1] > 4
                   ? missingCell
                   : 1 + std::abs(at[0] - 2) + std::abs(at[1] - 2) / 2 + (at[2] + at[3] - 2) / 100;
    };
    const Sweep file = madeUpSweep(lettered(4, 3), time);
    for (const Sweep& sweep : {file, asRun(file, "a * b <= 4")}) {
        const Json steps = groupJsonOf(sweep)["pick"]["neighbours"];
        EXPECT_EQ(steps[0]["axis"], "a");
        EXPECT_EQ(steps[0]["value"], 3);
        EXPECT_EQ(steps[0]["with"], Json({{"b", 1}}));
        EXPECT_EQ(steps[0]["median"], 2.5);

        // The map keeps b at 2, where it can.
        const GroupAnalysis group = readWhole(sweep, {.axes = {"a"}});
        EXPECT_EQ(group.grid->summary(0).median, 2);
        EXPECT_FALSE((*group.grid)[0].standsIn);
        EXPECT_EQ(group.grid->summary(2).median, 2.5);
        EXPECT_TRUE((*group.grid)[2].standsIn);
    }
}

TEST(ManyAxes, WhatWasNotTriedIsNotSkipped) {
    Sweep sweep = asRun(madeUpLine({1, missingCell, 1.01, missingCell, 1.02, 3}));
    sweep.state = SweepState::running;
    const Json group = groupJsonOf(sweep);
    EXPECT_EQ(group["plateau_size"], 0);
    EXPECT_EQ(group["pick"]["neighbours"][0]["status"], "not tried");
    EXPECT_TRUE(group["pick"]["neighbours"][0]["median"].is_null());
}

TEST(ManyAxes, AnAxisThatFollowsAnotherIsNoStepButHasEdges) {
    Sweep sweep = madeUpSweep({countingAxis("bm", 1, 4), countingAxis("threads", 1, 4)},
                              [](const auto& at) { return at[0] == 1 ? 2 : 1; });
    std::erase_if(sweep.rows, [](const Row& row) { return row.at[0] != row.at[1]; });
    const Json group = groupJsonOf(sweep);
    EXPECT_EQ(group["axes"], Json({"bm"}));
    EXPECT_EQ(group["plateau_size"], 3);
    EXPECT_EQ(group["edges"].size(), 4U);
    for (const Json& neighbour : group["pick"]["neighbours"])
        EXPECT_EQ(neighbour["axis"], "bm");
}

TEST(ManyAxes, NoTileServesShapesThatEachNeedOtherStages) {
    std::string table = "shape,bm,bn,num_stages,time_ms\n";
    for (int row = 0; row < 16; ++row)
        table += fmt::format("{0}x{0},{1},{2},{3},{4}\n", 64 << row % 2, 16 << row / 2 % 2, 16 << row / 4 % 2,
                             2 + row / 8, row % 2 == row / 8 ? 1 : 2);
    const AcrossShapes across = acrossShapes(analyse(importBytes(table, "t.csv")).table, {}).at(0);
    EXPECT_EQ(acrossShapesSentences(across).front(),
              "No configuration stays on the plateau for both shapes.");
    EXPECT_EQ(across.records.front().worstLoss, 1);
}

TEST(ManyAxes, AnAxisThatActsOnlyWithAnotherStillCounts) {
    const auto effects = rankAxes(*readWhole(madeUpSweep(lettered(4, 2), [](const auto& at) {
                                       return at[2] == at[3] ? 1 : 3;
                                   })).reading.terrain);
    EXPECT_EQ(effects.at(0).axis, 2U);
    EXPECT_EQ(effects[0].share, 0);
    EXPECT_EQ(effects[0].total, 1);
    EXPECT_EQ(effects.at(2).total, 0);
}

TEST(Edges, NameNoCauseAcrossATieOrFromSingleSamples) {
    const auto causeOf = [](double beyond, std::size_t samples, SweepState state) {
        Sweep sweep = madeUpLine({1, 1, 1.04, beyond});
        sweep.state = state;
        for (Row& row : sweep.rows) {
            row.samples = {row.given->median, row.given->median * 0.96, row.given->median * 1.04};
            row.samples.resize(samples);
            row.details =
                std::make_shared<const Facts>(factsOf({{fact::localBytes, row.at[0] == 3 ? 96 : 0}}));
        }
        const Reading reading = readWhole(sweep).reading;
        return edgeCauseText(reading, reading.edges.at(1));
    };
    EXPECT_THAT(causeOf(2, 3, SweepState::running), HasSubstr("spills"));
    EXPECT_THAT(causeOf(2, 1, SweepState::finished), HasSubstr("spills"));
    EXPECT_EQ(causeOf(2, 1, SweepState::running), "too few samples for a cause yet");
    EXPECT_EQ(causeOf(1.08, 3, SweepState::finished), "a tie within the spreads");
}

TEST(NextSteps, AreOnlyThoseThatCanWork) {
    const auto added = [](const Sweep& sweep) {
        std::vector<std::string> values;
        for (const Step& step : nextSteps(readWhole(sweep)))
            for (const Axis& axis : step.added)
                values.push_back(joinValues(axis.values, " "));
        return join(values, " ");
    };
    const auto falling = [](std::initializer_list<double> sizes) {
        return madeUpSweep({numbers("bm", sizes)}, [](const auto& at) { return 1000 / at[0]; });
    };
    EXPECT_EQ(added(falling({32, 64, 128})), "256");
    EXPECT_EQ(added(falling({8, 32, 128})), "256 64");
    EXPECT_EQ(added(falling({48, 64, 128})), "256 96");
    Sweep small = falling({32, 64, 128});
    small.groups[0].shape = "200x200x200";
    EXPECT_EQ(added(small), "");
    EXPECT_EQ(added(asRun(falling({48, 64, 128}), "bm <= 128")), "96");
    EXPECT_THAT(warningCodes({.groups = {readWhole(small)}}), Not(Contains("open_edge")));
}

TEST(ManyAxes, PublicSpacesAgreeWithBruteForce) {
    if (!corpusFile("../spaces/MANIFEST.tsv"))
        GTEST_SKIP() << "the folder of tuning spaces beside the corpus is absent";
    for (const auto& entry : std::filesystem::directory_iterator(*corpusFile("../spaces"))) {
        if (entry.path().extension() != ".gz")
            continue;
        const Reading reading = readWhole(importFile(entry.path())).reading;
        EXPECT_THAT(disagreementsWithBruteForce(reading), IsEmpty()) << entry.path();
        EXPECT_EQ(reading.terrain->freeAxes().size(), reading.terrain->sweep().axes.size()) << entry.path();
    }
}

} // namespace

} // namespace plateau::test
