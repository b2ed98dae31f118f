// Importing through the real program.

#include "core/support/files.h"
#include "tests/support/sandbox.h"

#include <gmock/gmock.h>

namespace plateau::test {
namespace {

using testing::HasSubstr;

TEST(ImportCommand, FlagsCorrectWhatWouldBeAssumed) {
    const Sandbox sandbox;
    sandbox.write("a.txt", "1:7:1,500:0,250\n2:7:3,000:0,500\n");
    const auto exported = sandbox.plateau(
        {"export",   "a.txt",     "-o",       "a.csv",      "--format",    "table",    "--separator",
         ":",        "--decimal", "comma",    "--header",   "n,x,foo,bar", "--column", "n=axis",
         "--column", "x=ignored", "--column", "bar=spread", "--metric",    "foo",      "--unit",
         "GB/s",     "--better",  "higher",   "--spread",   "range"});
    ASSERT_EQ(exported.exit.status, 0) << exported.errors;
    EXPECT_EQ(sandbox.lines("a.csv").at(0),
              "n,kernel,shape,median,spread,reps,unit,spread_kind,status,reason,baseline,metric,better");
    EXPECT_EQ(sandbox.lines("a.csv").at(1), "1,,,1.5,0.25,,GB/s,range,ok,,,foo,higher");
}

TEST(ImportCommand, TheSameRowsAreStoredOnceHoweverTheyAreSpelt) {
    const Sandbox sandbox;
    sandbox.write("a.csv", "x,ms\n1,1.5\n2,2.5\n");
    sandbox.write("b.csv", "x;ms\r\n1;1,5\r\n2;2,5\r\n");
    EXPECT_THAT(sandbox.plateau({"import", "a.csv", "--db", "a.db"}).output, HasSubstr("2 rows stored"));
    EXPECT_THAT(sandbox.plateau({"import", "b.csv", "--db", "a.db"}).output, HasSubstr("already there"));
}

TEST(ImportCommand, ABadFileEndsWithOneLineAndNothingIsWritten) {
    const Sandbox sandbox;
    sandbox.write("good.csv", "x,ms\n1,1.5\n2,2.5\n");
    sandbox.write("cut.json", R"([{"x": 1, "ms")");
    const auto finished = sandbox.plateau({"import", "good.csv", "cut.json", "--db", "a.db"});
    EXPECT_EQ(finished.exit.status, 2);
    EXPECT_THAT(finished.errors, testing::MatchesRegex("plateau: cut.json: [^\n]*cut off[^\n]*\n"));
    EXPECT_EQ(sandbox.plateau({"report", "good.csv"}).exit.status, 0);
    EXPECT_FALSE(std::filesystem::exists(sandbox / "a.db"));
    EXPECT_FALSE(std::filesystem::exists(sandbox.database()));
    EXPECT_EQ(readFile(sandbox / "cut.json"), R"([{"x": 1, "ms")");
}

} // namespace
} // namespace plateau::test
