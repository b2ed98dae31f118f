// Counters and energy, from the command line to the stored sweep.

#include "core/analysis/explain/causes.h"
#include "core/analysis/explain/energy.h"
#include "core/analysis/explain/roofline.h"
#include "core/report/command_words.h"
#include "core/store/database.h"
#include "core/store/source.h"
#include "core/support/text.h"
#include "core/worker/perf_events.h"
#include "tests/app/backend_fixture.h"
#include "tests/support/planted.h"
#include "tests/support/python.h"

#include <nlohmann/json.hpp>

namespace plateau::test {
namespace {

/// As "SHAPE:VALUES", with the side in front where there are two.
std::vector<std::string> profiledCells(const Sweep& sweep) {
    std::vector<std::string> cells;
    for (const Row& row : sweep.rows) {
        std::vector<Value> values;
        for (std::size_t axis = 0; axis < row.at.size(); ++axis)
            if (row.at[axis] != noValue)
                values.push_back(sweep.axes[axis].values[row.at[axis]]);
        if (const Group& group = sweep.groups[row.group]; row.facts().isProfiled())
            cells.push_back(sideOf(group) + group.shape + ":" + joinValues(values, ","));
    }
    return cells;
}

std::size_t samplesIn(const Sweep& sweep) {
    std::size_t count = 0;
    for (const Row& row : sweep.rows)
        count += row.samples.size();
    return count;
}

class Profiling : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string refusal = errorOf([] { perfEvents({"1:1"})->count([] {}, [] {}); });
            refusal != "no error")
            GTEST_SKIP() << refusal;
        box.copy("tests/data/counting");
        ASSERT_TRUE(runProgram({{"c++", "-shared", "-fPIC", box / "events.cpp", "-o", box / "events.so"}})
                        .exit.succeeded());
        box.variables["LD_PRELOAD"] = box / "events.so";
    }

    Sandbox box;
};

TEST_F(Profiling, ThePickAndBothSidesOfAnEdgeAreCountedOnEveryShape) {
    const Sweep sweep = box.sweep({"work.toml", "--profile", "--shape", "50000", "--shape", "60000"});
    EXPECT_THAT(profiledCells(sweep), UnorderedElementsAre("50000:1", "50000:30", "60000:1", "60000:30"));
    EXPECT_THAT(runCommand(sweep), HasSubstr(" --profile"));
    const Analysis analysis = analyse(sweep);
    for (const GroupAnalysis& group : analysis.groups) {
        const auto causes = edgeCauses(group.reading, group.reading.edges.at(1));
        ASSERT_EQ(causes.size(), 1U);
        EXPECT_EQ(causes[0].kind(), CauseKind::instructions);
        EXPECT_FALSE(analysis.table->row(*causes[0].outside).facts().measured(counter::cacheMisses));
    }
}

TEST_F(Profiling, ALaterProfileAddsNoSampleAndOutlastsAFreshRow) {
    const Sweep timed = box.sweep({"work.toml"});
    EXPECT_THAT(profiledCells(timed), IsEmpty());
    ASSERT_EQ(box.plateau({"next", "sweeps.db", "--do", "profile"}).exit.status, 0);
    EXPECT_THAT(box.plateau({"next", "sweeps.db", "--do", "profile"}).errors,
                HasSubstr("--at names any other cell"));
    const Finished named = box.plateau({"next", "sweeps.db", "--do", "profile", "--at", "x=100"});
    EXPECT_THAT(named.output, AllOf(HasSubstr("slower than"), HasSubstr("instructions rise")));
    const Sweep profiled = loadSweep(box.database());
    EXPECT_THAT(profiledCells(profiled), UnorderedElementsAre("50000:1", "50000:30", "50000:100"));
    EXPECT_EQ(samplesIn(profiled), samplesIn(timed));
    EXPECT_EQ(profiled.state, SweepState::finished);

    ASSERT_EQ(box.plateau({"next", "sweeps.db", "--at", "x=30"}).exit.status, 0);
    EXPECT_TRUE(loadSweep(box.database()).rows.back().facts().isProfiled());
    EXPECT_EQ(profiledCells(loadSweep(box.database())).size(), 3U);
    EXPECT_THAT(box.plateau({"next", "sweeps.db", "--do", "profile", "--at", "x=7"}).errors,
                HasSubstr("x = 7 was not timed"));
}

TEST_F(Profiling, CountersAreMeasurementsThatExportAndMerge) {
    box.sweep({"work.toml", "--profile"});
    const auto read = nlohmann::json::parse(
        box.plateau({"report", "sweeps.db", "--metric", "cpu_cycles", "--json"}).output);
    EXPECT_EQ(read["configurations"], 2);
    EXPECT_EQ(read["failed"], 0);
    for (const char* file : {"rows.csv", "rows.json"}) {
        ASSERT_EQ(box.plateau({"export", "sweeps.db", "-o", file}).exit.status, 0);
        EXPECT_EQ(profiledCells(loadSource(parseSource(box / file))).size(), 2U) << file;
    }
    for (int round = 0; round < 2; ++round) {
        ASSERT_EQ(box.plateau({"merge", "sweeps.db", "--db", "merged.db"}).exit.status, 0);
        const Reading reading = analyse(loadSweep(box / "merged.db")).groups.at(0).reading;
        const Measurement* cycles =
            reading.terrain->table().row(*reading.best).facts().measurement(counter::cpuCycles);
        EXPECT_TRUE(cycles != nullptr && cycles->samples.empty());
        EXPECT_EQ(profiledCells(loadSweep(box / "merged.db")).size(), 2U);
    }
}

TEST_F(Profiling, WhereCountersAreForbiddenTheSweepSucceedsAndSaysHowToAllowThem) {
    box.variables["REFUSE"] = "1";
    const Finished run = box.plateau({"run", "work.toml", "--profile"});
    EXPECT_EQ(run.exit.status, 0);
    EXPECT_THAT(run.output, HasSubstr("No counters were read: the kernel forbids them. `sysctl"));
    EXPECT_EQ(loadSweep(box.database()).state, SweepState::finished);
    EXPECT_EQ(box.plateau({"next", "sweeps.db", "--do", "profile"}).exit.status, 2);
    box.variables.erase("REFUSE");
    EXPECT_THAT(box.plateau({"next", "sweeps.db", "--do", "profile"}).output, Not(HasSubstr("No counters")));
    EXPECT_EQ(profiledCells(loadSweep(box.database())).size(), 2U);
}

TEST_F(Profiling, TwoBuildsAreCountedAtTheSameCells) {
    const Finished run =
        box.plateau({"run", "work.toml", "--profile", "--axis", "x=10", "--against-flags=-DMORE=20"});
    EXPECT_THAT(profiledCells(loadSweep(box.database())),
                UnorderedElementsAre("first50000:10", "second50000:10"));
    EXPECT_THAT(run.output, HasSubstr("From the first build to the second, instructions rise"));
}

TEST_F(Profiling, SeveralDevicesLeaveItToOneMoreTask) {
    EXPECT_THAT(profiledCells(box.sweep({"work.toml", "--profile", "--devices", "0,1"})),
                UnorderedElementsAre("50000:1", "50000:30"));
    EXPECT_EQ(loadSweep(box.database()).state, SweepState::finished);
}

TEST_F(Profiling, AProgramIsCountedAtEachKernelAndGoesOn) {
    if ((box.variables["PLATEAU_PYTHON"] = pythonWith("triton")).empty())
        GTEST_SKIP() << "this needs PyTorch and Triton in $PLATEAU_PYTHON";
    box.copy("tests/data/triton");
    box.variables["TRITON_INTERPRET"] = "1";
    box.sweep({"program.py", "--kernel", "plain_add", "--profile", "--", "two_kernels"});
    box.sweep({"program.py", "--", "two_kernels"});
    const Sweep sweep = box.sweep({"program.py", "--resume", "--profile"});
    EXPECT_THAT(profiledCells(loadSweep(box.database(), 1)), Not(IsEmpty()));
    for (const GroupAnalysis& group : analyse(sweep).groups)
        EXPECT_TRUE(std::ranges::any_of(group.reading.terrain->ranking(), [&](const Configuration* one) {
            return group.grid->table().row(*one).facts().measured(counter::cpuCycles) > 0;
        }));
    const Finished once = box.plateau({"run", "program.py", "--once", "--", "two_kernels"});
    EXPECT_THAT(once.errors, HasSubstr("checked in "));
    EXPECT_EQ(listSweeps(box.database()).size(), 2U);
}

TEST_F(Profiling, WhatCannotBeMeasuredIsRefusedBeforeAnythingRuns) {
    const auto refusal = [&](const std::string& words) { return box.plateau(split(words, ' ')).errors; };
    EXPECT_THAT(refusal("run work.toml --energy"), HasSubstr("this spec runs on the CPU"));
    EXPECT_THAT(refusal("run --profile --axis x=1 -- true"), HasSubstr("a command's are out of"));
    EXPECT_THAT(refusal("run work.toml --profile --shard 1/2"), HasSubstr("merge the shards"));
    EXPECT_THAT(refusal("run work.toml --profile --once"), HasSubstr("--profile does not apply"));
    EXPECT_THAT(refusal("run work.toml --once"), HasSubstr("Done in"));
    EXPECT_FALSE(std::filesystem::exists(box.database()));
}

class GpuProfiling : public testing::Test {
protected:
    void SetUp() override {
        PLATEAU_SKIP_WITHOUT_GPU();
        box.copy("tests/data/planted");
    }

    Sandbox box;
};

TEST_F(GpuProfiling, EachPlantedCauseComesFirst) {
    for (const Planted& planted : plantedCauses) {
        const Sweep sweep = box.sweep({fmt::format("{}.toml", planted.name), "--profile"});
        if (std::ranges::count(sweep.warnings, "no_counters", &Warning::code) > 0)
            GTEST_SKIP() << sweep.warnings.back().message;
        const GroupAnalysis group = analyse(sweep).groups.at(0);
        expectPlantedCause(group.reading, planted);
        EXPECT_TRUE(rooflineOf(group.reading));
    }
}

TEST_F(GpuProfiling, EnergyHasItsBurstsAndTheSameCodeTies) {
    const Sweep sweep = box.sweep({"divergence.toml", "--energy"});
    const auto energy = readEnergy(analyse(sweep).groups.at(0).reading);
    ASSERT_TRUE(energy);
    ASSERT_EQ(energy->cells.size(), 3U);
    EXPECT_EQ(energy->cells[0].energy.reps, 5U);
    EXPECT_EQ(energy->winner(), nullptr);
}

} // namespace
} // namespace plateau::test
