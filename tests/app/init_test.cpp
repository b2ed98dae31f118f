#include "core/support/files.h"
#include "tests/app/backend_fixture.h"
#include "tests/app/verified_rows.h"

namespace plateau::test {
namespace {

namespace fs = std::filesystem;

TEST(Init, TheCpuTemplateRunsAsItIsAndNoticesAWrongKernel) {
    const Sandbox box;
    const Finished finished = box.plateau({"init", "cpu", "my work/first"});
    EXPECT_EQ(finished.exit.status, 0) << finished.errors;
    EXPECT_THAT(finished.output, HasSubstr("plateau run 'my work/first/transpose.toml'"));
    expectEveryRowVerified(box.sweep({"my work/first/transpose.toml", "--axis", "bm=4,64", "--axis", "bn=16",
                                      "--shape", "70x301"}),
                           2);
    box.edit("my work/first/transpose.cpp", "top += BM", "top += BM + 1");
    EXPECT_THAT(box.plateau({"check", "my work/first/transpose.toml", "--shape", "70x301"}).output,
                HasSubstr("wrong result"));
}

TEST(Init, TheCommandTemplateRunsAsItIs) {
    const Sandbox box;
    EXPECT_THAT(box.plateau({"init", "command"}).output, HasSubstr("plateau run bench.toml"));
    const Sweep sweep =
        box.sweep({"bench.toml", "--axis", "read_kib=8,64", "--axis", "write_kib=64", "--shape", "1"});
    ASSERT_EQ(sweep.rows.size(), 2U);
    for (const Row& row : sweep.rows)
        EXPECT_EQ(row.status, Status::ok) << row.facts().reason;
}

TEST(Init, ThePythonTemplateRunsAsItIs) {
    const Sandbox box;
    EXPECT_THAT(box.plateau({"init", "python"}).output, HasSubstr("plateau run sweep.py"));
    expectEveryRowVerified(box.sweep({"sweep.py", "--axis", "bm=4,16", "--axis", "bn=16", "--shape", "32"}),
                           2);
}

TEST(Init, WithoutAKindOrAGpuItWritesForTheCpu) {
    Sandbox box;
    box.variables["CUDA_VISIBLE_DEVICES"] = "";
    EXPECT_THAT(box.plateau({"init"}).output, AllOf(HasSubstr("No GPU"), HasSubstr("transpose.cpp")));
    EXPECT_TRUE(fs::exists(box / "transpose.cpp"));
}

TEST(Init, ReplacesNothingAndLeavesNoPart) {
    const Sandbox box;
    box.write("transpose.toml", "mine");
    fs::create_symlink("elsewhere", box / "bench.sh");
    for (const char* kind : {"cuda", "command"}) {
        const Finished finished = box.plateau({"init", kind});
        EXPECT_EQ(finished.exit.status, 2);
        EXPECT_THAT(finished.errors, HasSubstr("exists already"));
    }
    EXPECT_EQ(readFile(box / "transpose.toml"), "mine");
    for (const char* name : {"transpose.cu", "bench.toml", "elsewhere"})
        EXPECT_FALSE(fs::exists(box / name)) << name;
}

TEST(Init, NamesItsMistakes) {
    const Sandbox box;
    box.write("file", "");
    EXPECT_THAT(box.plateau({"init", "metal"}).errors,
                AllOf(HasSubstr("'metal'"), HasSubstr("command, cpu")));
    EXPECT_THAT(box.plateau({"init", "cpu", "file"}).errors, HasSubstr("cannot make the folder file"));
}

TEST(GpuInit, TheCudaTemplateRunsAsItIs) {
    PLATEAU_SKIP_WITHOUT_GPU();
    const Sandbox box;
    EXPECT_THAT(box.plateau({"init"}).output, HasSubstr("transpose.cu"));
    expectEveryRowVerified(
        box.sweep({"transpose.toml", "--axis", "bm=4,64", "--axis", "bn=32", "--shape", "70x301"}), 6);
}

} // namespace
} // namespace plateau::test
