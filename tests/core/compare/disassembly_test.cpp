#include "core/compare/disassembly.h"
#include "tests/support/checks.h"

namespace plateau::test {
namespace {

TEST(Disassembly, ListingsLoseWhatAnyChangeWouldShift) {
    EXPECT_EQ(plainListing(
                  "\t.headerflags\t@\"EF_CUDA_SM90\"\n//--- .text.k ---\nk:\n"
                  "        /*0010*/                   FFMA R2, R0, 0.5, R2 ;   /* 0x3f00000000027823 */\n"
                  ".L_x_12:\n        /*0020*/              @P0 BRA `(.L_x_12) ;\n        /*0030*/   NOP;\n",
                  Listing::sass),
              "k:\n    FFMA R2, R0, 0.5, R2 ;\n.L:\n    @P0 BRA `(.L) ;\n");
    EXPECT_EQ(
        plainListing(
            "// Generated\n\t.reg .f32 \t%f<9>;\n$L__BB0_2:\n\tfma.rn.f32 \t%f7, %f12, 0f3F000000, %f3;\n"
            "\tmov.u32 \t%r1, %tid.x;\n\t@%p2 bra \t$L__BB0_2;\n",
            Listing::ptx),
        "$L:\n    fma.rn.f32 %f, %f, 0f3F000000, %f;\n    mov.u32 %r, %tid.x;\n    @%p bra $L;\n");
    EXPECT_EQ(plainListing("/tmp/code:     file format elf64-x86-64\n\n<k(float*)>:\n"
                           "\tmovss  0xef4(%rip),%xmm0        # <_fini+0xe8c>\n\tadd    $0x10,%rdi\n"
                           "\tnopl   0x0(%rax)\n\tjne    <k(float*)+0x18>\n",
                           Listing::host),
              "<k(float*)>:\n    movss (%rip),%xmm0\n    add $0x10,%rdi\n    jne <k(float*)>\n");
}

TEST(Disassembly, SaysWhyThereIsNoDiff) {
    EXPECT_THAT(diffStoredCode({}, {"1", "1"}).summary, HasSubstr("identical"));
    EXPECT_THAT(diffStoredCode({}, {}).summary, HasSubstr("holds no machine code"));
    EXPECT_THAT(diffMachineCode({MachineCode{CodeKind::cubin}, MachineCode{CodeKind::hostLibrary}}).summary,
                HasSubstr("cannot be set side by side"));
    const MachineCode damaged{CodeKind::hostLibrary, "no ELF file"};
    EXPECT_THAT(errorOf([&] { diffMachineCode({damaged, damaged}); }), HasSubstr("objdump exited"));
}

} // namespace
} // namespace plateau::test
