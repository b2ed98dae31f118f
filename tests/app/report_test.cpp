// `plateau report` as users run it. Reports with figures are tested with the window's exports.

#include "core/model/json.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

namespace plateau::test {
namespace {

class ReportCommand : public testing::Test {
protected:
    ReportCommand() { box.copy("tests/data/h100"); }

    /// Runs a copy of `plateau` that has no `plateau-gui` beside it.
    Finished alone(std::vector<std::string> arguments) const {
        Invocation invocation = box.invocation(std::move(arguments));
        std::filesystem::copy_file(programFolder() / "plateau", box / "plateau",
                                   std::filesystem::copy_options::skip_existing);
        invocation.arguments.front() = box / "plateau";
        return runProgram(invocation);
    }

    Sandbox box;
};

TEST_F(ReportCommand, AReportHasTheSweepsNoteAsText) {
    box.plateau({"import", "padded-run2.csv"});
    box.plateau({"edit", "sweeps.db#1", "--note", "<b>noisy</b> box"});
    ASSERT_TRUE(alone({"report", "sweeps.db", "--html", "r.html"}).exit.succeeded());
    EXPECT_THAT(readFile(box / "r.html"), HasSubstr("&lt;b&gt;noisy&lt;/b&gt; box"));
}

TEST_F(ReportCommand, JsonGivesCausesRulesAndTheBlockCurve) {
    const Json tiles =
        Json::parse(box.plateau({"report", "padded-run2.csv", "--json"}).output).at("groups").at(0);
    EXPECT_EQ(tiles.at("edges").at(1).at("cause"), "blocks per SM drop from 2 to 1");
    EXPECT_EQ(tiles.at("next").at(0).at("command"), "plateau next padded-run2.csv --do borderline");

    const Json blocks = Json::parse(box.plateau({"report", "block-sizes.csv", "--json", "--elements", "2^24",
                                                 "--metric", "per-element", "--rule",
                                                 "few: threads = 256, blocks = 132", "--rule", "blocks = 7"})
                                        .output)
                            .at("groups")
                            .at(0);
    EXPECT_EQ(blocks.at("unit"), "ps/element");
    EXPECT_TRUE(blocks.at("edges").at(0).at("cause").is_null());
    EXPECT_EQ(blocks.at("block_curve").at("period"), 32);
    EXPECT_EQ(blocks.at("rules").at(0).at("landing"), "off");
    EXPECT_GT(blocks.at("rules").at(0).at("loss"), 1);
    EXPECT_EQ(blocks.at("rules").at(1).at("to_add"), Json::parse(R"({"blocks": [7]})"));
}

TEST_F(ReportCommand, WithoutTheGuiItWritesTheTablesAndSaysSo) {
    const Finished finished =
        alone({"report", "padded-run2.csv", "--tolerance", "7", "--html", "a.html", "--markdown", "a.md"});
    EXPECT_TRUE(finished.exit.succeeded());
    EXPECT_THAT(finished.errors, HasSubstr("no figures"));
    for (const char* file : {"a.html", "a.md"})
        EXPECT_THAT(
            readFile(box / file),
            AllOf(HasSubstr("no figures"), HasSubstr("Steadiest pick 64×128×32: 1.575 ms, spread 0.008 ms"),
                  HasSubstr("blocks per SM drop"), HasSubstr("compile failed"),
                  HasSubstr("Machine and build"), HasSubstr("plateau report padded-run2.csv --tolerance 7")));
    EXPECT_THAT(alone({"report", "padded-run2.csv", "--pdf", "a.pdf"}).errors,
                HasSubstr("--pdf needs figures"));
}

TEST_F(ReportCommand, BadInputIsNamedAndDamagesNoFile) {
    box.write("kept.html", "old");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"padded-run2.csv", "--html", "padded-run1.csv"}, "must end in .html"},
        {{"padded-run2.csv", "--html", "kept.html", "--markdown", "nowhere/a.md"},
         "cannot write nowhere/a.md"},
        {{"missing.csv", "--html", "kept.html"}, "missing.csv"},
        {{"padded-run2.csv", "--rule", "bm"}, "is not a rule"},
        {{"padded-run2.csv", "--elements", "0"}, "above zero"},
        {{"padded-run2.csv", "--size-axis", "n"}, "no axis 'n'"}};
    for (auto [arguments, cause] : cases) {
        arguments.insert(arguments.begin(), "report");
        const Finished finished = box.plateau(arguments);
        EXPECT_EQ(finished.exit.status, 2);
        EXPECT_THAT(finished.errors, HasSubstr(cause));
    }
    EXPECT_EQ(readFile(box / "kept.html"), "old");
}

} // namespace
} // namespace plateau::test
