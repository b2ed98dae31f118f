// The command line as scripts rely on it.

#include "core/model/json.h"
#include "tests/app/backend_fixture.h"
#include "tests/support/paths.h"

namespace plateau::test {
namespace {

class CommandLine : public testing::Test {
protected:
    CommandLine() { box.copy("tests/data/h100"); }

    Json report(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"report", "--json"});
        const Finished finished = box.plateau(arguments);
        EXPECT_EQ(finished.errors, "");
        return Json::parse(finished.output);
    }

    Sandbox box;
};

TEST_F(CommandLine, TheTextReportMatchesItsGoldenCopyAndWritesNothing) {
    EXPECT_EQ(box.plateau({"report", "padded-run2.csv"}).output,
              readFile(projectFile("tests/data/padded-run2.report.txt")));
    EXPECT_FALSE(exists(box.database()));
}

TEST_F(CommandLine, TheJsonReportHasTheFieldsOfTheContract) {
    const Json json = report({"padded-run1.csv"});
    EXPECT_EQ(json.at("configurations"), 320);
    EXPECT_EQ(json.at("failed"), 40);
    EXPECT_TRUE(json.at("warnings").is_array());
    const Json& group = json.at("groups").at(0);
    EXPECT_TRUE(group.at("key").is_object());
    EXPECT_EQ(group.at("axes").dump(), R"(["bm","bn","bk"])");
    EXPECT_EQ(group.at("unit"), "ms");
    EXPECT_EQ(group.at("verdict"), "plateau");
    EXPECT_EQ(group.at("level"), 0.05);
    EXPECT_EQ(group.at("best").at("at").dump(), "[64,128,32]");
    EXPECT_EQ(group.at("best").at("median"), 1.58397);
    EXPECT_NEAR(group.at("best").at("spread").get<double>(), 0.015215, 1e-9);
    EXPECT_EQ(group.at("best").at("reps"), 7);
    EXPECT_EQ(group.at("best").at("spike"), false);
    EXPECT_EQ(group.at("plateau").size(), 5U);
    EXPECT_EQ(group.at("plateau").at(0).at("borderline"), false);
    EXPECT_EQ(group.at("recommended").dump(), "[64,128,32]");
    EXPECT_EQ(
        group.at("edges").back().dump(),
        R"({"axis":"bk","side":"high","kind":"wall","loss":null,"tie":false,"profiled":false,"cause":null,)"
        R"("causes":[],"sentence":"The wall at bk = 64: compile failed; its cause is unknown."})");
    EXPECT_TRUE(group.at("sawtooth").is_null());
    EXPECT_EQ(report({"block-sizes.csv"}).at("groups").at(0).at("sawtooth").dump(),
              R"({"axis":"threads","period":32})");
}

TEST_F(CommandLine, TheViewPicksAxesPinsAndTolerance) {
    const Json json = report({"padded-run1.csv", "--axes", "BN,bm", "--where", "bk=16", "--tolerance", "10"});
    EXPECT_EQ(json.at("configurations"), 320);
    EXPECT_EQ(json.at("groups").at(0).at("axes").dump(), R"(["bn","bm"])");
    EXPECT_EQ(json.at("groups").at(0).at("best").at("configuration").dump(), R"({"bm":64,"bn":64,"bk":16})");
    EXPECT_EQ(json.at("groups").at(0).at("level"), 0.1);
}

TEST_F(CommandLine, ImportIsAllOrNothingAndNeverDoubles) {
    box.write("bad.csv", "");
    EXPECT_EQ(box.plateau({"import", "padded-run1.csv", "bad.csv", "--db", "a.db"}).exit.status, 2);
    EXPECT_FALSE(exists(box / "a.db"));
    EXPECT_THAT(box.plateau({"import", "padded-run1.csv", "unpadded.csv", "--db", "a.db"}).output,
                HasSubstr("a.db#2"));
    EXPECT_THAT(box.plateau({"import", "padded-run1.csv", "--db", "a.db"}).output,
                HasSubstr("already there as a.db#1"));
    EXPECT_THAT(box.plateau({"list", "--db", "a.db"}).output,
                testing::ContainsRegex("2 +unpadded +imported +286 +320"));
    EXPECT_EQ(report({"a.db#1"}).at("groups"), report({"padded-run1.csv"}).at("groups"));
    EXPECT_EQ(report({"a.db"}).at("failed"), 34);
}

TEST_F(CommandLine, AMeasuredSweepSurvivesExport) {
    addAxpy(box);
    const Finished run = box.plateau({"run", "axpy.toml", "--axis", "FAULT=none,wrong", "--json"});
    EXPECT_THAT(run.errors, AllOf(HasSubstr("0 of 4"), Not(HasSubstr("\r")), Not(HasSubstr("\033"))));
    ASSERT_TRUE(box.plateau({"export", box.database(), "-o", "out.json"}).exit.succeeded());
    // A next step's command names the source that it was read from.
    const auto withoutCommands = [](Json groups) {
        for (Json& step : groups.at(0).at("next"))
            step.erase("command");
        return groups;
    };
    EXPECT_EQ(withoutCommands(report({"out.json"}).at("groups")),
              withoutCommands(Json::parse(run.output).at("groups")));
}

TEST_F(CommandLine, ATerminalGetsABarWithTheTimeLeft) {
    box.writeScript("bench", R"(sleep 0.15; printf 'k\t1\t1\t0\t1\n')");
    Invocation invocation = box.invocation({});
    invocation.arguments = {"script", "-qec",
                            "'" + invocation.arguments[0] + "' run --axis x=1..4 -- ./bench", "/dev/null"};
    invocation.variables["TERM"] = "xterm";
    Process terminal(invocation);
    ASSERT_TRUE(eventually([&] { return terminal.read(10), terminal.streamsClosed(); }));
    EXPECT_THAT(terminal.output, AllOf(HasSubstr("\r█"), HasSubstr("░"), HasSubstr("s left")));
}

TEST_F(CommandLine, CheckShowsTheLogAndTheWorstMismatchAndStoresNothing) {
    addAxpy(box);
    EXPECT_THAT(box.plateau({"check", "axpy.toml"}).output,
                AllOf(HasSubstr("COPY = 1: ok"), HasSubstr("worst mismatch"), HasSubstr("spread")));
    EXPECT_THAT(box.plateau({"check", "axpy.toml", "--at", "fault=wrong,copy=7"}).output,
                AllOf(HasSubstr("COPY = 7: wrong result"), HasSubstr("z[7] is")));
    EXPECT_THAT(box.plateau({"check", "axpy.toml", "--at", "FAULT=compile"}).output,
                testing::ContainsRegex("Log\n.*\naxpy.cu:[0-9]+.*asked not to compile"));
    EXPECT_FALSE(exists(box.database()));
}

TEST_F(CommandLine, BadInputIsOneLineOnStandardErrorAndStatusTwo) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{}, "a command is needed"},
        {{"dance"}, "no command 'dance'"},
        {{"run"}, "say what to run"},
        {{"run", "gem"}, "gemm, gemm-bf16, gemm-cpu"},
        {{"run", "absent.toml"}, "No such file"},
        {{"run", "gemm-cpu", "--axes", "bm=1"}, "'--axes' was not expected"},
        {{"run", "gemm-cpu", "--axis", "bm=8", "--axis", "BM=16"}, "twice"},
        {{"run", "gemm-cpu", "--timeout", "soon"}, "--timeout: 'soon'"},
        {{"run", "gemm-cpu", "--db", "padded-run1.csv"}, "not a Plateau database"},
        {{"run", "--", "true"}, "at least one axis"},
        {{"report"}, "SOURCE is required"},
        {{"report", "absent.db"}, "absent.db"},
        {{"report", "padded-run1.csv", "--tolerance", "-1"}, "--tolerance"},
        {{"report", "padded-run1.csv", "--where", "bk=5"}, "4, 8, 16, 32, 64"},
        {{"report", "padded-run1.csv", "--metric", "tflops"}, "no metric 'tflops'"},
        {{"list", "--db", "absent.db"}, "no database"},
        {{"export", "padded-run1.csv", "-o", "no/folder.csv"}, "cannot write"},
        {{"export", "padded-run1.csv", "-o", "./padded-run1.csv"}, "the source itself"}};
    for (const auto& [arguments, cause] : cases) {
        const Finished finished = box.plateau(arguments);
        EXPECT_EQ(finished.exit.status, 2) << cause;
        EXPECT_EQ(finished.output, "");
        EXPECT_THAT(finished.errors, HasSubstr(cause));
        EXPECT_EQ(std::ranges::count(finished.errors, '\n'), 1) << finished.errors;
    }
}

TEST_F(CommandLine, HelpAndListsGoToStandardOutput) {
    EXPECT_THAT(box.plateau({"--help"}).output, HasSubstr("report"));
    EXPECT_THAT(box.plateau({"run", "--help"}).output, HasSubstr("--resume"));
    EXPECT_THAT(box.plateau({"list", "--builtins"}).output, AllOf(HasSubstr("gemm "), HasSubstr("gemm-cpu")));
    EXPECT_THAT(box.plateau({"list"}).output, HasSubstr("no sweeps yet"));
}

} // namespace
} // namespace plateau::test
