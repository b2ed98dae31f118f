#include "core/model/json.h"
#include "core/store/database.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"
#include "tests/support/sandbox.h"

namespace plateau::test {
namespace {

std::string recordedFile(const std::string& name) {
    return projectFile("tests/data/h100/" + name + ".csv");
}

/// A sweep.tsv of one axis. A time of zero is a failure.
void writeTimes(const Sandbox& box, const std::string& name, const std::vector<double>& times,
                const std::string& spread = "0.002", const std::string& shape = "64x64") {
    std::string text = "bm\tkernel\tshape\tmedian\tspread\treps\n";
    for (std::size_t i = 0; i < times.size(); ++i)
        text += fmt::format("{}\tgemm\t{}\t{}\t{}\t9\n", i + 1, shape, times[i], spread);
    box.write(name, text);
}

int gateStatus(const Sandbox& box, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"compare", "--fail-on-regression"});
    return box.plateau(arguments).exit.status;
}

Json comparedJson(const Sandbox& box, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"compare", "--json"});
    const Finished finished = box.plateau(arguments);
    EXPECT_EQ(finished.exit.status, 0) << finished.errors;
    return Json::parse(finished.output);
}

TEST(CompareCommand, JsonKeepsTheContract) {
    const Sandbox box;
    const Json json = comparedJson(box, {recordedFile("padded-run1"), recordedFile("unpadded")});
    std::map<std::string, int> counts{{"only_first", 0}};
    double logSum = 0;
    for (const Json& cell : json["cells"]) {
        ++counts[cell["verdict"]];
        EXPECT_EQ(cell["axes"], Json({"bm", "bn", "bk"}));
        EXPECT_TRUE(cell["group"].is_object());
        EXPECT_EQ(cell["newly"] == "works", cell["verdict"] == "only_second");
        if (cell["ratio"].is_null())
            continue;
        const double gap = cell["second"]["median"].get<double>() - cell["first"]["median"].get<double>();
        EXPECT_NEAR(cell["ratio"], 1 + gap / cell["first"]["median"].get<double>(), 1e-12);
        logSum += std::log(cell["ratio"].get<double>());
        if (cell["verdict"] == "slower" || cell["verdict"] == "faster") {
            EXPECT_GT(std::abs(gap), std::max(cell["first"]["spread"].get<double>(),
                                              cell["second"]["spread"].get<double>()));
        }
    }
    EXPECT_EQ((json["counts"].get<std::map<std::string, int>>()), counts);
    EXPECT_EQ(counts.size(), 6U);
    EXPECT_EQ(counts["only_second"], 6);
    EXPECT_EQ(json["newly_works"], 6);
    EXPECT_NEAR(json["ratio"], std::exp(logSum / 280), 1e-12);
    EXPECT_EQ(json["groups"][0]["plateau"]["moved"], true);
}

TEST(CompareCommand, ExportedSummariesGiveTheSameAnswers) {
    const Sandbox box;
    for (const std::string name : {"padded-run1", "padded-run2", "unpadded"})
        ASSERT_TRUE(box.plateau({"export", recordedFile(name), "-o", name + ".tsv"}).exit.succeeded());
    const Json same = comparedJson(box, {"padded-run1.tsv", recordedFile("padded-run2")})["counts"];
    EXPECT_EQ(same["faster"].get<int>() + same["slower"].get<int>(), 0);
    for (const char* kind : {"iqr", "range", "stdev"}) {
        const Json other = comparedJson(box, {"unpadded.tsv", "padded-run1.tsv", "--spread", kind});
        EXPECT_GT(other["counts"]["faster"], 60) << kind;
        EXPECT_GT(other["counts"]["slower"], 5) << kind;
        EXPECT_EQ(other["newly_fails"], 6) << kind;
    }
}

TEST(CompareCommand, TheGateDoesNotPassAnUnfinishedSweep) {
    const Sandbox box;
    const Sweep whole = madeUpLine({1, 2, 3}, 0.001);
    Sweep part = whole;
    part.rows.pop_back();
    part.state = SweepState::stopped;
    storeSweeps(box.database(), {&whole, &part});
    EXPECT_EQ(gateStatus(box, {"sweeps.db#1", "sweeps.db#1"}), 0);
    EXPECT_EQ(gateStatus(box, {"sweeps.db#1", "sweeps.db#2"}), 3);
}

TEST(CompareCommand, TheGateFailsOnlyOnWhatIsConfirmed) {
    const Sandbox box;
    writeTimes(box, "a.tsv", {2, 1, 1.01, 1.02, 3});
    writeTimes(box, "faster.tsv", {1.5, 1, 1.01, 1.02, 3});
    writeTimes(box, "off.tsv", {2, 1, 1.01, 1.02, 3.3});
    writeTimes(box, "on.tsv", {2, 1, 1.1, 1.02, 3});
    writeTimes(box, "broken.tsv", {0, 1, 1.01, 1.02, 3});
    writeTimes(box, "noisy.tsv", {2.1, 1.1, 1.1, 1.1, 3.1}, "0.5");
    EXPECT_EQ(gateStatus(box, {"a.tsv", "faster.tsv"}), 0);
    EXPECT_EQ(gateStatus(box, {"a.tsv", "off.tsv"}), 1);
    EXPECT_EQ(box.plateau({"compare", "a.tsv", "off.tsv"}).exit.status, 0);
    EXPECT_EQ(gateStatus(box, {"a.tsv", "off.tsv", "--floor", "15"}), 0);
    EXPECT_EQ(gateStatus(box, {"a.tsv", "off.tsv", "--only-plateau"}), 0);
    EXPECT_EQ(gateStatus(box, {"a.tsv", "on.tsv", "--only-plateau"}), 1);
    EXPECT_EQ(gateStatus(box, {"a.tsv", "on.tsv", "--where", "bm=2"}), 0);
    EXPECT_EQ(gateStatus(box, {"a.tsv", "on.tsv", "--where", "BM=3"}), 1);
    EXPECT_EQ(gateStatus(box, {"a.tsv", "broken.tsv"}), 1);
    EXPECT_EQ(gateStatus(box, {"broken.tsv", "a.tsv"}), 0);
    EXPECT_EQ(gateStatus(box, {"a.tsv", "noisy.tsv"}), 3);
}

TEST(CompareCommand, WithNoSpreadTheUserMustStateOne) {
    const Sandbox box;
    box.write("a.csv", "bm,time_ms\n1,1\n2,2\n");
    box.write("b.csv", "bm,time_ms\n1,1\n2,3\n");
    EXPECT_EQ(gateStatus(box, {"a.csv", "b.csv"}), 3);
    EXPECT_THAT(box.plateau({"compare", "a.csv", "b.csv"}).output,
                AllOf(HasSubstr("+50 %"), HasSubstr("--spread")));
    EXPECT_EQ(gateStatus(box, {"a.csv", "b.csv", "--spread", "2"}), 1);
    EXPECT_EQ(gateStatus(box, {"a.csv", "a.csv", "--spread", "2%"}), 0);
    box.write("micro.csv", "bm,time\n1,1000\n2,2000\n");
    EXPECT_EQ(comparedJson(box, {"a.csv", "micro.csv", "--unit", "us"})["ratio"], 1.0);
}

TEST(CompareCommand, BadInputIsAnErrorThatNamesItsCause) {
    const Sandbox box;
    writeTimes(box, "a.tsv", {1, 2});
    writeTimes(box, "large.tsv", {1, 2}, "0.002", "128x128");
    box.write("apart.csv", "bm,time\n8,1\n9,2\n");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"a.tsv", "apart.csv"}, "no cell in common"},
        {{"a.tsv", "large.tsv"}, "--force"},
        {{"a.tsv"}, "a second SOURCE"},
        {{"a.tsv", "a.tsv", "a.tsv"}, "two SOURCEs"},
        {{"a.tsv", "missing.tsv"}, "missing.tsv"},
        {{"a.tsv", "a.tsv", "--where", "bm=7"}, "bm = 7"},
        {{"a.tsv", "a.tsv", "--where", "bq=7"}, "bq"},
        {{"a.tsv", "a.tsv", "--ignore", "bq"}, "has a column 'bq'"},
        {{"a.tsv", "a.tsv", "--axes", "bq"}, "no axis 'bq'"},
        {{"a.tsv", "a.tsv", "--spread", "-1"}, "--spread"},
        {{"a.tsv", "a.tsv", "--json", "--markdown"}, "only one of"},
        {{"a.tsv", "a.tsv", "--diff", "kernel=gemm"}, "needs one cell"}};
    for (auto [arguments, cause] : cases) {
        arguments.insert(arguments.begin(), {"compare", "--fail-on-regression"});
        const Finished finished = box.plateau(arguments);
        EXPECT_EQ(finished.exit.status, 2) << cause;
        EXPECT_THAT(finished.errors, HasSubstr(cause));
        EXPECT_THAT(finished.output, IsEmpty());
    }
}

TEST(CompareCommand, MarkdownKeepsNamesAsText) {
    const Sandbox box;
    box.write("a.csv", "variant,median_ms,iqr_ms,reps\n<b>x|y</b>,1,0.001,9\nplain,2,0.001,9\n");
    box.write("b.csv", "variant,median_ms,iqr_ms,reps\n<b>x|y</b>,1.5,0.001,9\nplain,2,0.001,9\n");
    const Finished finished =
        box.plateau({"compare", "a.csv", "b.csv", "--markdown", "--fail-on-regression"});
    EXPECT_EQ(finished.exit.status, 1);
    EXPECT_THAT(finished.output,
                AllOf(HasSubstr("# b against a"), HasSubstr("The gate failed: 1 cell slower"),
                      HasSubstr("x\\|y"), Not(HasSubstr(" <b>"))));
}

TEST(CompareCommand, BuildsMeasuredTogetherCompareFromOneSourceOrTwo) {
    const Sandbox box;
    box.write("fill.cpp", "#ifndef MARK\n#define MARK i\n#endif\nvoid fill(float* out) {\n"
                          "    for (int i = 0; i < 4096; ++i) out[i] = WIDTH == 2 ? MARK : 1;\n}\n");
    box.write("fill.toml",
              "backend = 'cpu'\n[kernel]\nsource = 'fill.cpp'\nentry = 'fill'\n[axes]\nWIDTH = [1, 2]\n"
              "[[argument]]\nname = 'out'\nrole = 'out'\ntype = 'float32'\nsize = "
              "4096\n[timing]\nmax_samples = 9\n");
    const Finished run = box.plateau({"run", "fill.toml", "--against-flags", "-DMARK=i*i"});
    ASSERT_TRUE(run.exit.succeeded()) << run.errors;
    EXPECT_THAT(run.output, AllOf(HasSubstr("identical machine code"), HasSubstr("The control")));

    const std::string source = box.database().string() + "#1";
    const Json sides = comparedJson(box, {source});
    EXPECT_EQ(sides["together"], true);
    EXPECT_EQ(sides["cells"][0]["ground"], "same_code");
    EXPECT_EQ(sides["differences"][0]["what"], "flags");
    const auto build = [&](const char* which) { return source + ":" + sides[which].get<std::string>(); };
    EXPECT_EQ(comparedJson(box, {build("first"), build("second")})["cells"], sides["cells"]);
    const Json reversed = comparedJson(box, {build("second"), build("first")});
    EXPECT_EQ(reversed["cells"][1]["first"], sides["cells"][1]["second"]);
    EXPECT_NEAR(reversed["ratio"].get<double>() * sides["ratio"].get<double>(), 1, 1e-9);
    EXPECT_EQ(reversed["control"], sides["control"]);

    EXPECT_THAT(box.plateau({"compare", source, "--diff", "WIDTH=1"}).output,
                HasSubstr("The machine code is identical."));
    EXPECT_THAT(box.plateau({"compare", source, "--diff", "WIDTH=2"}).output,
                AllOf(HasSubstr("Host code"), HasSubstr("\n@@ "), HasSubstr("mul")));
}

} // namespace
} // namespace plateau::test
