// sweep.tsv as shell loops write it, and the check of its shape column.

#include "tests/core/formats/imported.h"

#include <fmt/core.h>

namespace plateau::test {
namespace {

const std::string sweepHeader = "bm\tbn\tbk\tkernel\tshape\tmedian\tspread\treps\n";

/// One row for each pair of a tile and the size that it ran.
std::string shapeSweep(const std::vector<std::pair<int, int>>& runs) {
    std::string text = "bm\tkernel\tshape\tmedian\tspread\treps\n";
    for (const auto& [tile, size] : runs)
        text += fmt::format("{}\tk\t{}x64\t1\t\t\n", tile, size);
    return text;
}

TEST(SweepTsv, FiguresKeepTheirSpreadAndHaveNoUnitUnlessItIsNamed) {
    const Sweep sweep = imported(sweepHeader + "16\t16\t4\tgemm\t64x64x64\t1.5\t0.1\t7\n");
    EXPECT_THAT(outline(sweep), ElementsAre("gemm 64x64x64 | bm=16 bn=16 bk=4: 1.5 ± 0.1 (7)"));
    EXPECT_EQ(sweep.groups.at(0).metric.unit, "");
    EXPECT_EQ(sweep.aboutText("format"), "sweep.tsv");
    EXPECT_THAT(outline(imported("x kernel shape median_us spread reps\n1 k 8 1500 3% 7\n")),
                ElementsAre("k 8 | x=1: 1.5 ± 0.045 (7)"));
}

TEST(SweepTsv, ALoopsStrayLinesAreCountedAndItsCrashesAreHoles) {
    for (const std::string gap : {"\t", " "}) {
        for (const std::string& header : {sweepHeader, std::string()}) {
            std::string text = header;
            for (const int bm : {16, 32, 64})
                for (const int bn : {16, 32, 64})
                    for (const int bk : {4, 8}) {
                        const std::string tile = fmt::format("{1}{0}{2}{0}{3}{0}", gap, bm, bn, bk);
                        text += tile + "make: Entering directory '/home/me/my gemm'\n";
                        text += tile + "nvcc -O3 -DBM=\"16 bench.cu\n";
                        text += tile + "kernel\tshape\tmedian\tspread\treps\n";
                        if (bm != 32 || bn != 32 || bk != 8)
                            text += tile + fmt::format("gemm\t512x512x512\t{}\t0.01\t5\n", 1 + bm / 100.0);
                    }
            const Analysis analysis = analyse(imported(text));
            EXPECT_THAT(axisNames(analysis.table->sweep().axes), ElementsAre("bm", "bn", "bk"));
            EXPECT_EQ(analysis.table->configurations(), 17U);
            EXPECT_EQ(analysis.table->failed(), 0U);
            EXPECT_THAT(warningOf(analysis.warnings, "skipped_lines"), HasSubstr("Skipped 54 lines"));
            EXPECT_THAT(warningOf(analysis.groups.at(0).warnings, "holes"), HasSubstr("32"));
        }
    }
}

TEST(SweepTsv, ChatterInATimeColumnDoesNotFailItsTile) {
    const Sweep sweep = imported(
        "bm,time\n16,make: Nothing to be done\n16,time\n16,1.5\n32,2.5\n64,compile error in line 3\n");
    EXPECT_THAT(outline(sweep), ElementsAre("bm=16: 1.5", "bm=32: 2.5", "bm=64: compile failed"));
    EXPECT_THAT(warningOf(sweep.warnings, "skipped_lines"), HasSubstr("Skipped 2 lines"));
}

TEST(SweepTsv, ALibraryTimedBesideEveryTileIsOneBaseline) {
    EXPECT_THAT(
        outline(imported("bm kernel shape median spread reps\n32 gemm 1024 2 0.1 5\n32 cublas 1024 1 0.1 5\n"
                         "48 gemm 1008 3 0.1 5\n48 cublas 1008 0.5 0.1 5\n64 gemm 1024 4 0.1 5\n64 cublas "
                         "1024 1 0.1 5\n")),
        ElementsAre("gemm 1024 | bm=32: 2 ± 0.1 (5)", "gemm 1024 | bm=48: wrong shape",
                    "gemm 1024 | bm=64: 4 ± 0.1 (5)", "gemm 1024 | baseline cublas: 1 ± 0.1 (10)"));
}

TEST(ShapeColumn, ATileThatRoundsTheShapeIsWrongEvenInTheMajority) {
    EXPECT_THAT(outline(imported(shapeSweep({{32, 1024}, {48, 1008}, {96, 960}, {192, 960}}))),
                ElementsAre("k 1024x64 | bm=32: 1", "k 1024x64 | bm=48: wrong shape",
                            "k 1024x64 | bm=96: wrong shape", "k 1024x64 | bm=192: wrong shape"));
    EXPECT_THAT(outline(imported(shapeSweep({{8, 1000}, {64, 1024}, {128, 1024}}))),
                ElementsAre("k 1000x64 | bm=8: 1", "k 1000x64 | bm=64: wrong shape",
                            "k 1000x64 | bm=128: wrong shape"));
}

TEST(ShapeColumn, ShapesSweptOnPurposeAreGroupsWithTheirOwnWrongRows) {
    EXPECT_THAT(
        outline(
            imported(shapeSweep({{32, 1024}, {48, 1008}, {64, 1024}, {32, 2048}, {48, 2016}, {64, 2048}}))),
        ElementsAre("k 1024x64 | bm=32: 1", "k 1024x64 | bm=48: wrong shape", "k 1024x64 | bm=64: 1",
                    "k 2048x64 | bm=32: 1", "k 2048x64 | bm=48: wrong shape", "k 2048x64 | bm=64: 1"));
    EXPECT_THAT(outline(imported(shapeSweep({{8, 256}, {64, 4096}, {128, 4096}}))),
                ElementsAre("k 256x64 | bm=8: 1", "k 4096x64 | bm=64: 1", "k 4096x64 | bm=128: 1"));
}

TEST(ShapeColumn, TheUserCanNameTheRightShape) {
    EXPECT_THAT(outline(imported(shapeSweep({{32, 992}, {64, 960}}), {.shape = "1000x64"})),
                ElementsAre("k 1000x64 | bm=32: wrong shape", "k 1000x64 | bm=64: wrong shape"));
}

} // namespace
} // namespace plateau::test
