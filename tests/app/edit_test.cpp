// Renaming, annotating and deleting through the real program.

#include "core/store/database.h"
#include "core/store/schema.h"
#include "core/store/writer.h"
#include "core/support/files.h"
#include "tests/support/made_up.h"
#include "tests/support/sandbox.h"

#include <gmock/gmock.h>

namespace plateau::test {
namespace {

using testing::HasSubstr;

struct EditCommand : testing::Test {
    EditCommand() {
        Sweep sweep = madeUpLine({1, 2});
        sweep.name = "line";
        sweep.rows.front().samples = {1, 1.1};
        storeSweeps(sandbox.database(), {&sweep, &sweep});
    }

    Sandbox sandbox;
};

TEST_F(EditCommand, ChangesOnlyWhatItIsGiven) {
    EXPECT_EQ(sandbox.plateau({"edit", "sweeps.db#1", "--name", "it's \"new\"", "--note", "one\ntwo"}).output,
              "Sweep 1: it's \"new\"\n  one\n  two\n");
    EXPECT_EQ(sandbox.plateau({"edit", "sweeps.db#1", "--name", "newer"}).output,
              "Sweep 1: newer\n  one\n  two\n");
    EXPECT_EQ(sandbox.plateau({"edit", "sweeps.db#1", "--no-note"}).output, "Sweep 1: newer\n");
    EXPECT_EQ(sandbox.plateau({"edit", "sweeps.db#2"}).output, "Sweep 2: line\n");
}

TEST_F(EditCommand, DeletesOneSweepWithItsSamplesOnceConfirmed) {
    const auto unconfirmed = sandbox.plateau({"edit", "sweeps.db#1", "--delete"});
    EXPECT_EQ(unconfirmed.exit.status, 2);
    EXPECT_THAT(unconfirmed.errors, HasSubstr("add --yes"));
    EXPECT_EQ(listSweeps(sandbox.database()).size(), 2);

    EXPECT_EQ(sandbox.plateau({"edit", "sweeps.db#1", "--delete", "--yes"}).output,
              "Deleted sweep 1 (line, 2 configurations)\n");
    EXPECT_EQ(listSweeps(sandbox.database()).at(0).id, 2);
    auto db = openDatabase(sandbox.database(), sql::Access::read);
    EXPECT_EQ(db.integer("SELECT count(*) FROM rows"), 2);
    EXPECT_EQ(db.integer("SELECT count(*) FROM samples"), 2);
}

TEST_F(EditCommand, AsksAtATerminalAndKeepsTheSweepUnlessToldYes) {
    const auto answer = [&](const std::string& word) {
        Invocation invocation = sandbox.invocation({});
        invocation.arguments = {"sh", "-c",
                                R"(echo "$0" | script -qec "'$1' edit sweeps.db#1 --delete" /dev/null)", word,
                                invocation.arguments[0]};
        return runProgram(invocation).output;
    };
    EXPECT_THAT(answer(""), HasSubstr("[y/N]"));
    EXPECT_EQ(listSweeps(sandbox.database()).size(), 2);
    EXPECT_THAT(answer("Y"), HasSubstr("Deleted sweep 1"));
    EXPECT_EQ(listSweeps(sandbox.database()).size(), 1);
}

TEST_F(EditCommand, RefusesWithTheCauseAndChangesNothing) {
    const SweepWriter running(sandbox.database(), {.name = "live"});
    sandbox.write("a.csv", "x,ms\n1,2\n");
    const auto before = listSweeps(sandbox.database());
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"edit", "sweeps.db#3", "--delete", "--yes"}, "still running"},
        {{"edit", "sweeps.db#9", "--name", "x"}, "has no sweep 9"},
        {{"edit", "sweeps.db", "--delete", "--yes"}, "sweeps.db#ID"},
        {{"edit", "sweeps.db#1:abc", "--delete", "--yes"}, "one whole sweep"},
        {{"edit", "sweeps.db#1", "--name", " ", "--note", "x"}, "cannot be blank"},
        {{"edit", "sweeps.db#1", "--name", "x", "--delete"}, "cannot be combined"},
        {{"edit", "a.csv", "--name", "x"}, "not a database"},
        {{"edit", "absent.db#1", "--name", "x"}, "no database"}};
    for (const auto& [arguments, cause] : cases) {
        const auto finished = sandbox.plateau(arguments);
        EXPECT_EQ(finished.exit.status, 2) << cause;
        EXPECT_THAT(finished.errors, HasSubstr(cause));
    }
    EXPECT_EQ(listSweeps(sandbox.database()), before);
}

} // namespace
} // namespace plateau::test
