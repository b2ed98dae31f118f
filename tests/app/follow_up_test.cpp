// `plateau next`, rules of thumb and baselines: what a sweep measures beside its grid.

#include "core/analysis/plateau/next_steps.h"
#include "core/model/known_facts.h"
#include "core/model/rule.h"
#include "core/store/code.h"
#include "core/store/database.h"
#include "tests/app/backend_fixture.h"
#include "tests/support/made_up.h"

namespace plateau::test {
namespace {

std::vector<std::string> stepsOf(const Sweep& sweep) {
    std::vector<std::string> texts;
    for (const Step& step : nextSteps(analyse(sweep).groups.at(0))) {
        texts.emplace_back(stepKindName(step.kind));
        for (const auto& cell : step.cells)
            texts.back() += " " + cell.at(0).value.text();
    }
    return texts;
}

TEST(NextSteps, FollowFromTheReading) {
    EXPECT_THAT(stepsOf(madeUpLine({3, 2, 2, 2, 3, 1, 3})), ElementsAre("spikes 2 5 6 7"));
    EXPECT_THAT(stepsOf(madeUpLine({2, 1, 1, 1, 1.055, 2})), ElementsAre("borderline 2 5"));
    EXPECT_THAT(stepsOf(madeUpLine({2, 1, 1, 1})), ElementsAre("extend 5"));
    EXPECT_THAT(stepsOf(madeUpLine({2, 1, 1, 1, 2})), IsEmpty());
    EXPECT_THAT(stepsOf(madeUpLine({1, 1, 1, 1})), IsEmpty());
    const Axis coarse{"x", {Value(8), Value(16), Value(32), Value(64), Value(128)}};
    const auto bowl = [](const std::vector<double>& at) {
        return 1 + 0.1 * std::pow(std::log2(at[0] / 32), 2);
    };
    EXPECT_THAT(stepsOf(madeUpSweep({coarse}, bowl)), IsEmpty());
    const Axis loose{"x", {Value(8), Value(16), Value(32), Value(64), Value(128), Value(192)}};
    EXPECT_THAT(stepsOf(madeUpSweep({loose}, bowl)), ElementsAre("refine 12 24 48 96"));
}

TEST(Rules, ParseAndEvaluate) {
    const Rule rule = parseRule("mine: threads = min(blocks, 256), blocks=grids > 9 ? 2 * grids : 1");
    EXPECT_EQ(rule.name, "mine");
    EXPECT_THAT(evaluateRule(rule, {{"blocks", 1024}, {"grids", 264}}), ElementsAre(256, 528));
    EXPECT_THAT(errorOf([&] {
                    evaluateRule(rule, {{"blocks", 1}});
                }),
                AllOf(HasSubstr("'mine'"), HasSubstr("'grids'")));
    EXPECT_THAT(errorOf([] { parseRule("threads"); }), HasSubstr("AXIS=EXPRESSION"));
    Sweep sweep;
    storeRules(sweep, {rule});
    EXPECT_THAT(storedRules(sweep), ElementsAre(rule));
}

class FollowUp : public testing::Test {
protected:
    /// Times 3 2 2 2 3 1 3 for x from 1, and 2 beyond. Once there is a file `sober`, the 1 is a 3.
    void SetUp() override {
        box.writeScript("bench", R"(echo $X >> ran
case $X in 1|5|7) t=3 ;; 6) t=1; [ -e sober ] && t=3 ;; *) t=2 ;; esac
printf 'kernel\tshape\tmedian\tspread\treps\nk\t64\t%s\t0.01\t5\n' $t)");
    }

    std::string mustRun(const std::vector<std::string>& arguments) const {
        box.write("ran", "");
        const Finished finished = box.plateau(arguments);
        EXPECT_EQ(finished.exit.status, 0) << finished.errors;
        return finished.output;
    }

    std::set<std::string> ran() const {
        const auto lines = box.lines("ran");
        return {lines.begin(), lines.end()};
    }

    Sandbox box;
};

TEST_F(FollowUp, ASpikeThatHoldsUpIsConfirmed) {
    box.sweep({"--axis", "x=1..7", "--", "./bench"});
    EXPECT_THAT(mustRun({"next", box.database()}), HasSubstr("--do spikes"));
    EXPECT_THAT(mustRun({"next", box.database(), "--do", "spikes"}), HasSubstr("peak"));
    EXPECT_THAT(ran(), ElementsAre("2", "5", "6", "7"));
    EXPECT_EQ(listSweeps(box.database()).size(), 1U);
    const Sweep sweep = loadSweep(box.database());
    EXPECT_EQ(sweep.state, SweepState::finished);
    EXPECT_TRUE(analyse(sweep).groups.at(0).reading.spikes.at(0).confirmed);
    EXPECT_THAT(mustRun({"next", box.database()}), HasSubstr("nothing in doubt"));
}

TEST_F(FollowUp, ASpikeThatDoesNotIsLuck) {
    box.sweep({"--axis", "x=1..7", "--", "./bench"});
    box.write("sober", "");
    EXPECT_THAT(mustRun({"next", box.database(), "--do", "spikes"}), HasSubstr("luck"));
    EXPECT_THAT(stepsOf(loadSweep(box.database())), IsEmpty());
}

TEST_F(FollowUp, ExtendsPastAnOpenEdge) {
    box.sweep({"--axis", "x=1..4", "--", "./bench"});
    mustRun({"next", box.database(), "--do", "extend"});
    // The fastest of the earlier cells shows whether the machine has changed since.
    EXPECT_THAT(box.lines("ran"), ElementsAre("5", "4"));
    EXPECT_THAT(edgesOf(analyse(loadSweep(box.database())).groups.at(0)),
                ElementsAre("x low cliff", "x high cliff"));
    EXPECT_THAT(box.plateau({"next", box.database(), "--do", "extend"}).errors,
                HasSubstr("no step 'extend'"));
}

TEST_F(FollowUp, RefusesAnotherBuild) {
    const Sweep before = box.sweep({"--axis", "x=1..7", "--", "./bench"});
    box.edit("bench", "t=2", "t=4");
    const Finished refused = box.plateau({"next", box.database(), "--do", "spikes"});
    EXPECT_EQ(refused.exit.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("bench was edited"));
    EXPECT_EQ(loadSweep(box.database()).rows.size(), before.rows.size());
}

TEST_F(FollowUp, AnImportedSweepRunsACommandIntoANewOne) {
    box.write("old.csv", "x,time_ms\n1,3\n2,2\n3,2\n4,2\n5,3\n6,1\n7,3\n");
    EXPECT_THAT(box.plateau({"next", "old.csv", "--do", "spikes"}).errors, HasSubstr("give the command"));
    mustRun({"next", "old.csv", "--do", "spikes", "--", "./bench"});
    EXPECT_THAT(ran(), ElementsAre("2", "5", "6", "7"));
    EXPECT_EQ(rowsByTile(loadSweep(box.database())).size(), 4U);
}

class Beside : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        if (GetParam() == Backend::cuda) {
            PLATEAU_SKIP_WITHOUT_GPU();
        }
        addAxpy(box, GetParam());
    }

    void append(const std::string& tables) const {
        box.write("axpy.toml", readFile(box / "axpy.toml") + tables);
    }

    Sandbox box;
};

INSTANTIATE_TEST_SUITE_P(Cpu, Beside, testing::Values(Backend::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Beside, testing::Values(Backend::cuda));

TEST_P(Beside, ACellMeasuredAgainGetsAFreshRowThatOutweighsTheFirst) {
    box.sweep({"axpy.toml"});
    ASSERT_EQ(box.plateau({"next", box.database(), "--at", "copy=2"}).exit.status, 0);
    const auto rows = rowsByTile(loadSweep(box.database()));
    EXPECT_EQ(rows.at("none,1").size(), 1U);
    ASSERT_EQ(rows.at("none,2").size(), 2U);
    EXPECT_GT(rows.at("none,2")[1].samples.size(), rows.at("none,2")[0].samples.size());
    EXPECT_THAT(box.plateau({"next", box.database(), "--at", "copy=7"}).errors, HasSubstr("no COPY = 7"));
}

TEST_P(Beside, RulesGetTheirExactPointsAndRowsTheirFacts) {
    const std::string property = GetParam() == Backend::cuda ? "sm_count" : "cores";
    append("[work]\nelements = 'n'\nworking_set = 'COPY * " + property + "'\n[[rule]]\nat = { COPY = '" +
           property + " + 2' }\n");
    const Sweep sweep = box.sweep({"axpy.toml"});
    const double count = deviceProperties(sweep).at(property);
    EXPECT_THAT(sweep.axes.at(1).values, ElementsAre(Value(1), Value(2), Value(count + 2)));
    EXPECT_EQ(storedRules(sweep).size(), 1U);
    const Facts facts = rowsByTile(sweep).at("none,2").at(0).facts();
    EXPECT_EQ(facts.measured(fact::workingSet), 2 * count);
    EXPECT_EQ(facts.measured(fact::elements), 4096);
    EXPECT_EQ(facts.measured(fact::suggestedBlocks).has_value(), GetParam() == Backend::cuda);

    const auto code = loadCode(box.database(), facts.codeHash);
    ASSERT_TRUE(code);
    EXPECT_EQ(code->binary.substr(1, 3), "ELF");
    EXPECT_EQ(code->ptx.find(".entry axpy") != std::string::npos, GetParam() == Backend::cuda);
    EXPECT_EQ(box.sweep({"axpy.toml", "--axis", "COPY=1"}).rows.size(), 1U);
}

TEST_P(Beside, BaselinesAreVerifiedAndTimedWithTheCells) {
    const std::string launch = GetParam() == Backend::cuda ? "grid = 2\nblock = 64\n" : "";
    for (const char* fault : {"0", "3"})
        append(fmt::format(
            "[[baseline]]\nkind = 'kernel'\nname = 'fault {0}'\nsource = 'axpy.cu'\nentry = 'axpy'\n"
            "defines = {{ FAULT = {0}, COPY = 1 }}\n{1}",
            fault, launch));
    const Analysis analysis = analyse(box.sweep({"axpy.toml"}));
    const GroupConfigurations& group = analysis.table->groups().at(0);
    EXPECT_EQ(group.configurations.size(), 2U);
    EXPECT_EQ(listSweeps(box.database()).at(0).configurations, 2U);
    ASSERT_EQ(group.baselines.size(), 2U);
    EXPECT_GE(group.baselines[0].summary.reps, 7U);
    EXPECT_TRUE(analysis.table->row(group.baselines[0]).facts().outputVerified);
    EXPECT_EQ(group.baselines[1].status, Status::wrongResult);
}

TEST(OpenBlasBaseline, IsTimedWhereInstalledAndNamedWhereNot) {
    Sandbox box;
    box.write("naive.cpp", R"(void naive(const float* a, const float* b, float* c) {
    for (int i = 0; i < 5; ++i)
        for (int j = 0; j < 6; ++j) {
            c[i * 6 + j] = 0;
            for (int l = 0; l < 7; ++l)
                c[i * 6 + j] += 2 * a[i * 7 + l] * b[j * 7 + l];
        }
})");
    box.write("naive.toml", R"(backend = "cpu"
axes.X = [1]
kernel = { source = "naive.cpp", entry = "naive" }
argument = [{ name = "a", type = "float32", role = "in", size = 35 }, { name = "b", type = "float32", role = "in", size = 42 },
            { name = "c", type = "float32", role = "out", size = 30 }]
reference = { kind = "kernel", source = "naive.cpp", entry = "naive" }
baseline = { kind = "openblas", a = "a", b = "b", c = "c", m = 5, n = 6, k = 7, alpha = 2, transpose_b = true }
)");
    box.variables["PLATEAU_OPENBLAS"] = "/no/such/libopenblas.so";
    const Sweep without = box.sweep({"naive.toml"});
    EXPECT_EQ(without.rows.size(), 1U);
    EXPECT_THAT(warningCodes(analyse(without)), Contains("no_baseline"));

    // What it falls back on where it does not know the processor.
    box.variables = {{"OPENBLAS_CORETYPE", "Prescott"}};
    const Sweep with = box.sweep({"naive.toml"});
    if (with.rows.size() == 1)
        GTEST_SKIP() << with.warnings.at(0).message;
    EXPECT_EQ(with.rows.at(0).facts().baseline, "OpenBLAS");
    EXPECT_EQ(with.rows.at(0).status, Status::ok) << with.rows.at(0).facts().reason;
    if (readFile("/proc/cpuinfo").find(" avx2") != std::string::npos) {
        EXPECT_THAT(with.rows.at(0).facts().notes,
                    Contains(testing::Pair("version", Not(HasSubstr("Prescott")))));
    }
}

} // namespace
} // namespace plateau::test
