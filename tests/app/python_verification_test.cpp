// All that a Python callable may change is checked.

#include "tests/app/backend_fixture.h"

namespace plateau::test {
namespace {

class Callables : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        box.copy("tests/data/mutants");
        box.variables["LIBRARY"] = GetParam();
        for (const std::string& python :
             {environment("PLATEAU_PYTHON"), std::string("python3"), std::string("/usr/bin/python3")}) {
            if (findProgram(python) &&
                runProgram({{python, "-c", std::string("import ") + GetParam()}}).exit.succeeded()) {
                box.variables["PLATEAU_PYTHON"] = python;
                return;
            }
        }
        GTEST_SKIP() << "this needs " << GetParam();
    }

    Sandbox box;
};

INSTANTIATE_TEST_SUITE_P(NumPy, Callables, testing::Values("numpy"));
INSTANTIATE_TEST_SUITE_P(GpuOrCpuTorch, Callables, testing::Values("torch"));

TEST_P(Callables, OnlyTheWrongCellFails) {
    for (const char* name :
         {"masked", "large_rows", "large_integers", "indices", "own_tolerance", "skipped_update",
          "spoilt_input", "inside_objects", "leftovers", "remembered", "packed_ahead", "no_reference"}) {
        box.variables["CASE"] = name;
        for (const auto& [tile, rows] : rowsByTile(box.sweep({"callables.py"})))
            EXPECT_EQ(rows.back().status, tile == "1" ? Status::wrongResult : Status::ok)
                << name << " " << tile << ": " << rows.back().facts().reason;
    }
}

TEST_P(Callables, WhatCannotBeCheckedIsRefusedByName) {
    box.variables["CASE"] = "not_a_number";
    EXPECT_THAT(box.plateau({"run", "callables.py"}).errors, HasSubstr("the reference's result is all NaN"));
    box.variables["CASE"] = "hidden_state";
    EXPECT_THAT(box.plateau({"run", "callables.py"}).errors, HasSubstr("generator is a Random"));
}

} // namespace

} // namespace plateau::test
