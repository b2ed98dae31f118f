// The built-in gemm-cpu. The CUDA built-ins are in tests/gpu.

#include "tests/app/verified_rows.h"
#include "tests/support/sandbox.h"

namespace plateau::test {
namespace {

/// One tile that is smaller than the micro-kernel, and one that is no multiple of it.
void expectCpuGemmRight(const Sandbox& box, const std::string& spec) {
    expectEveryRowVerified(box.sweep({spec, "--axis", "bm=3,50", "--axis", "bn=72", "--axis", "bk=21",
                                      "--shape", "1x1x1", "--shape", "131x67x259", "--shape", "6x257x3"}),
                           6);
}

TEST(GemmCpu, IsRightOnOddAndNonSquareShapes) {
    expectCpuGemmRight(Sandbox(), "gemm-cpu");
}

TEST(GemmCpu, DoesNotReadCWhereBetaIsZero) {
    const Sandbox box;
    box.copy("resources/builtins");
    box.edit("gemm-cpu.toml", "role = \"inout\"", "role = \"out\"");
    box.edit("gemm-cpu.toml", "= 0.5", "= 0");
    expectCpuGemmRight(box, "gemm-cpu.toml");
}

#ifdef __x86_64__
TEST(GemmCpu, IsRightWithNarrowerVectors) {
    for (const std::string flag : {"-mno-avx512f", "-mno-avx"}) {
        const Sandbox box;
        box.copy("resources/builtins");
        box.edit("gemm-cpu.toml", "[kernel]\n", "[kernel]\nflags = [\"" + flag + "\"]\n");
        expectCpuGemmRight(box, "gemm-cpu.toml");
    }
}
#endif

} // namespace
} // namespace plateau::test
