// The CUDA built-ins. The NvrtcBuiltins suite needs the toolkit but no card.

#include "core/spec/architecture.h"
#include "core/spec/load.h"
#include "core/spec/overrides.h"
#include "core/spec/plan.h"
#include "core/support/text.h"
#include "gpu/backend.h"
#include "tests/app/backend_fixture.h"
#include "tests/app/verified_rows.h"

namespace plateau::test {
namespace {

class NvrtcBuiltins : public testing::Test {
protected:
    void SetUp() override {
        const std::string reason = errorOf([&] { nvrtc_ = gpuBackend().makeNvrtc(); });
        if (!nvrtc_ && environment("PLATEAU_NEED_TOOLKIT").empty())
            GTEST_SKIP() << reason;
        ASSERT_TRUE(nvrtc_) << reason;
    }

    /// The compiler's log for a cell such as "bm=64 bn=64 bk=8".
    std::string logOf(const std::string& builtin, const std::string& cell, const std::string& target,
                      const std::string& shape = "4096x4096x4096") const {
        Spec spec = loadSpec(builtin);
        for (const auto& setting : split(cell, ' '))
            overrideAxis(spec, parseAxis(setting));
        overrideShapes(spec, {shape});
        Plan plan(spec);
        const TemporaryFolder folder;
        const CodeCache cache(folder.path(), 1 << 30);
        cache.putSources(plan.kernelSources().files);
        CompileUnit unit = plan.launch({0, Point(spec.axes.size())}).unit;
        unit.target = target;
        return cache.obtain(unit, *nvrtc_).binary.log;
    }

    /// ptxas says "Performance Loss" where it has to serialise wgmma or ignore setmaxnreg.
    static auto isClean() {
        return AllOf(HasSubstr(" 0 bytes spill stores"), Not(HasSubstr("warning")), Not(HasSubstr("error")),
                     Not(HasSubstr("Performance Loss")));
    }

private:
    std::unique_ptr<Compiler> nvrtc_;
};

TEST_F(NvrtcBuiltins, GemmCompilesWithoutSpillsFromTuringOn) {
    EXPECT_THAT(logOf("gemm", "bm=64 bn=128 bk=8", "sm_75"), isClean());
    EXPECT_THAT(logOf("gemm", "bm=128 bn=128 bk=32", "sm_90a"), isClean());
    EXPECT_THAT(logOf("gemm", "bm=48 bn=96 bk=6", "sm_86", "67x131x37"), isClean());
    EXPECT_THAT(logOf("gemm", "bm=40 bn=64 bk=8", "sm_80"), HasSubstr("BM must be a multiple of 16"));
}

TEST_F(NvrtcBuiltins, GemmBf16CompilesWithoutSpillsOrSaysWhyNot) {
    for (const char* cell : {"bm=128 bn=256 bk=64 stages=4", "bm=256 bn=128 bk=128 stages=2",
                             "bm=64 bn=96 bk=16 stages=6 cluster_m=2 cluster_n=2"})
        EXPECT_THAT(logOf("gemm-bf16", cell, "sm_90a"), isClean()) << cell;
    EXPECT_THAT(logOf("gemm-bf16", "bm=256 bn=256 bk=64 stages=2", "sm_90a"),
                HasSubstr("do not fit in registers"));
}

TEST(HopperSpec, ACardThatLacksWhatIsRequiredIsRefused) {
    const auto verdict = [](const char* builtin, const char* target) {
        return errorOf([&] { checkArchitecture(loadSpec(builtin), "Card", target); });
    };
    EXPECT_EQ(verdict("gemm-bf16", "sm_90a"), "no error");
    EXPECT_THAT(verdict("gemm-bf16", "sm_89"), HasSubstr("9.0 (sm_90a), and the Card has 8.9"));
    EXPECT_THAT(verdict("gemm-bf16", "sm_100a"), HasSubstr("the Card has 10.0"));
    EXPECT_EQ(verdict("gemm", "sm_120a"), "no error");
    EXPECT_THAT(verdict("gemm", "sm_70"), HasSubstr("7.5 or later"));
}

TEST(HopperSpec, MistakesInMapsClustersAndRequirementsNameTheirLine) {
    const std::vector<std::array<const char*, 3>> mistakes{
        {"requires = \"sm_90a\"", "requires = \"hopper\"", "sm_"},
        {"cluster = \"cluster\"", "cluster = 7", "does not divide the grid"},
        {"of = \"C\"", "of = \"m\"", "not the name of a buffer"},
        {"box = [\"box_n\", 16]", "box = [64]", "as many entries as 'sizes'"},
        {"box = [\"box_n\", 16]", "box = [\"box_n\", 16], strides = [1, 2]",
         "each dimension but the innermost"},
        {"sizes = [\"n\", \"m\"]", "sizes = [\"n\", \"m + 1\"]", "but C has"},
        {"swizzle = \"2 * box_n\"", "swizzle = 48", "32, 64 or 128"}};
    for (const auto& [right, wrong, message] : mistakes) {
        const Sandbox box;
        box.copy("resources/builtins");
        box.edit("gemm-bf16.toml", right, wrong);
        EXPECT_THAT(errorOf([&] { const Plan plan(loadSpec(box / "gemm-bf16.toml")); }),
                    AllOf(HasSubstr("gemm-bf16.toml:"), HasSubstr(message)));
    }
}

class GpuBuiltins : public testing::Test {
protected:
    void SetUp() override { PLATEAU_SKIP_WITHOUT_GPU(); }

    /// Both sizes of warp tile, stages of one slice and of three, and rows that are aligned or not.
    void expectGemmRight(const std::string& spec) const {
        expectEveryRowVerified(
            box.sweep({spec, "--axis", "bm=48,64", "--axis", "bn=96,128", "--axis", "bk=8,24", "--shape",
                       "1x1x1", "--shape", "517x131x259", "--shape", "130x1028x5"}),
            24);
    }

    Sandbox box;
};

TEST_F(GpuBuiltins, GemmIsRightOnOddAndNonSquareShapes) {
    expectGemmRight("gemm");
}

TEST_F(GpuBuiltins, GemmIsRightWithTuringsCopiesAndDoesNotReadCWhereBetaIsZero) {
    box.copy("resources/builtins");
    box.edit("gemm_copies.cuh", "__CUDA_ARCH__ >= 800", "0");
    box.edit("gemm.toml", "role = \"inout\"", "role = \"out\"");
    box.edit("gemm.toml", "= 0.5", "= 0");
    expectGemmRight("gemm.toml");
}

class GpuHopper : public testing::Test {
protected:
    void SetUp() override {
        PLATEAU_SKIP_WITHOUT_GPU();
        const Finished probe = box.plateau({"check", "gemm-bf16", "--shape", "8x8x8"});
        if (probe.errors.find("needs a card of compute capability") != std::string::npos)
            GTEST_SKIP() << probe.errors;
    }

    Sandbox box;
};

TEST_F(GpuHopper, ABoxThatIsTooLargeFailsItsCellWithTheReason) {
    box.copy("resources/builtins");
    box.edit("gemm-bf16.toml", "box = [\"box_n\", 16]", "box = [64, \"stages == 2 ? 512 : 16\"]");
    auto rows = rowsByTile(box.sweep({"gemm-bf16.toml", "--axis", "bm=64", "--axis", "bn=64", "--axis",
                                      "bk=64", "--axis", "stages=2,4", "--shape", "512x512x512"}));
    EXPECT_EQ(rows["64,64,64,2,1,1"].at(0).status, Status::launchFailed);
    EXPECT_THAT(rows["64,64,64,2,1,1"].at(0).facts().reason, HasSubstr("512, and the limit is 256"));
    EXPECT_EQ(rows["64,64,64,4,1,1"].at(0).status, Status::ok);
}

TEST_F(GpuHopper, GemmBf16IsRightWhereTilesOverhangAndBlocksTakeSeveral) {
    // Each arrangement of consumers and clusters, and each swizzle.
    expectEveryRowVerified(
        box.sweep({"gemm-bf16", "--axis", "bm=64,192,256", "--axis", "bn=96,128", "--axis", "bk=32,48,128",
                   "--axis", "stages=2", "--shape", "1x8x8", "--shape", "3001x2600x328"}),
        144);
}

} // namespace
} // namespace plateau::test
