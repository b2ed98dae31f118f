// What must hold on the CPU and on a GPU alike.

#include "core/support/text.h"
#include "tests/app/backend_fixture.h"
#include "tests/app/verified_rows.h"

namespace plateau::test {
namespace {

class Backends : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        if (onGpu()) {
            PLATEAU_SKIP_WITHOUT_GPU();
        }
        addAxpy(box, GetParam());
    }
    static bool onGpu() { return GetParam() == Backend::cuda; }

    void replaceReference(const std::string& table) const {
        const std::string text = readFile(box / "axpy.toml");
        box.write("axpy.toml", text.substr(0, text.find("[reference]")) + table);
    }

    Sandbox box;
};

INSTANTIATE_TEST_SUITE_P(Cpu, Backends, testing::Values(Backend::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Backends, testing::Values(Backend::cuda));

TEST_P(Backends, StoresVerifiedRowsWithTheirFacts) {
    const Sweep sweep = box.sweep({"axpy.toml"});
    EXPECT_EQ(sweep.state, SweepState::finished);
    ASSERT_EQ(sweep.groups.size(), 1U);
    EXPECT_EQ(sweep.groups[0].shape, "4096");
    EXPECT_EQ(sweep.groups[0].scope, "kernel");
    EXPECT_EQ(sweep.groups[0].cache, "cold");
    EXPECT_FALSE(sweep.groups[0].device.empty());
    EXPECT_FALSE(sweep.builds.at(0).parts.at("compiler").empty());
    ASSERT_EQ(sweep.rows.size(), 2U);
    for (const Row& row : sweep.rows) {
        const Facts& facts = row.facts();
        ASSERT_EQ(row.status, Status::ok) << facts.reason;
        EXPECT_GE(row.samples.size(), 3U);
        EXPECT_EQ(facts.conditions.size(), row.samples.size());
        EXPECT_TRUE(facts.outputVerified && facts.buildVerified);
        EXPECT_TRUE(facts.measured(fact::compileMs) && facts.measured(fact::allocateMs) &&
                    facts.measured(fact::copyMs));
        if (onGpu()) {
            EXPECT_TRUE(facts.measured(fact::registers) > 0 && facts.measured(fact::blocksPerSm) > 0 &&
                        facts.measured(fact::occupancy) > 0);
            EXPECT_TRUE(facts.conditions.back().smClockMhz && facts.conditions.back().temperatureC &&
                        facts.conditions.back().powerW);
        }
    }
    EXPECT_NE(sweep.rows[0].facts().codeHash, sweep.rows[1].facts().codeHash);
}

TEST_P(Backends, EveryFaultBecomesItsCellsStatusAndSparesTheOthers) {
    std::map<std::string, std::pair<Status, std::string>> expected{
        {"none", {Status::ok, ""}},
        {"chatty", {Status::ok, ""}},
        {"compile", {Status::compileFailed, "asked not to compile"}},
        {"illegal", {Status::crashed, onGpu() ? "ILLEGAL_ADDRESS" : "SIGSEGV"}},
        {"trap", {Status::crashed, onGpu() ? "CUDA_ERROR" : "SIGABRT"}},
        {"late", {Status::crashed, onGpu() ? "CUDA_ERROR" : "SIGABRT"}},
        {"wrong", {Status::wrongResult, "z[7]"}},
        {"unwritten", {Status::wrongResult, "unwritten, such as z[5]"}},
        {"overrun", {Status::wrongResult, "past the end of z"}},
        {"clobber", {Status::wrongResult, "wrote to the input x"}},
        {"memory", {Status::launchFailed, "out of memory"}},
        {"hang", {Status::timedOut, "after 2 s"}}};
    if (onGpu())
        expected["refused"] = {Status::launchFailed, "2048 threads"};
    std::vector<std::string> faults;
    faults.reserve(expected.size());
    for (const auto& entry : expected)
        faults.push_back(entry.first);

    auto rows = rowsByTile(box.sweep(
        {"axpy.toml", "--axis", "FAULT=" + join(faults, ","), "--axis", "COPY=1", "--timeout", "2"}));
    for (const auto& [fault, outcome] : expected) {
        ASSERT_FALSE(rows[fault + ",1"].empty()) << fault;
        const Row& row = rows[fault + ",1"].back();
        EXPECT_EQ(statusName(row.status), statusName(outcome.first)) << fault << ": " << row.facts().reason;
        EXPECT_THAT(row.facts().reason, HasSubstr(outcome.second)) << fault;
    }
    // Later rounds come after every fault's first try, so these were taken by a restarted worker.
    EXPECT_GE(rows["none,1"].back().samples.size(), 3U);
    EXPECT_TRUE(eventually([&] { return box.processes().empty(); }));
}

TEST_P(Backends, WithoutAReferenceRowsAreUnverifiedButUnwrittenOutputStillFails) {
    replaceReference("");
    const Sweep sweep = box.sweep({"axpy.toml", "--axis", "FAULT=wrong,unwritten", "--axis", "COPY=1"});
    auto rows = rowsByTile(sweep);
    EXPECT_EQ(rows["wrong,1"].at(0).status, Status::ok);
    EXPECT_FALSE(rows["wrong,1"].at(0).facts().outputVerified);
    EXPECT_EQ(rows["unwritten,1"].at(0).status, Status::wrongResult);
    EXPECT_THAT(warningCodes(analyse(sweep)), Contains("output_unverified"));
}

TEST_P(Backends, ChecksAgainstNpyFiles) {
    std::vector<double> x(16);
    std::vector<double> y(16);
    std::vector<double> z(16);
    for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] = static_cast<double>(i) / 16;
        y[i] = 0.5 + 2 * x[i] + 5;
        z[i] = x[i] + 1;
    }
    writeNpy(box, "x16.npy", x);
    writeNpy(box, "y16.npy", y);
    writeNpy(box, "z16.npy", z);
    box.edit("axpy.toml", "role = \"in\"", "role = \"in\"\nfill = \"x{n}.npy\"");
    box.edit("axpy.toml", "role = \"inout\"", "role = \"inout\"\nfill = 0.5");
    replaceReference("[reference]\nkind = \"npy\"\nfiles = { y = \"y{n}.npy\", z = \"z{n}.npy\" }\n");
    auto rows = rowsByTile(
        box.sweep({"axpy.toml", "--shape", "16", "--axis", "FAULT=none,wrong", "--axis", "COPY=1"}));
    EXPECT_TRUE(rows["none,1"].at(0).facts().outputVerified) << rows["none,1"].at(0).facts().reason;
    EXPECT_EQ(rows["wrong,1"].at(0).status, Status::wrongResult);
    EXPECT_THAT(box.plateau({"run", "axpy.toml"}).errors,
                AllOf(HasSubstr("axpy.toml:"), HasSubstr("x4096.npy")));
}

TEST_P(Backends, ShapesScopesAndCachesAreLabelledApart) {
    const Sweep sweep = box.sweep(
        {"axpy.toml", "--shape", "100", "--shape", "n=1001", "--scope", "end-to-end", "--cache", "warm"});
    const Analysis analysis = analyse(sweep);
    ASSERT_EQ(analysis.groups.size(), 2U);
    EXPECT_EQ(analysis.table->failed(), 0U);
    EXPECT_EQ(analysis.table->configurations(), 4U);
    EXPECT_EQ(sweep.groups[1].shape, "1001");
    EXPECT_EQ(sweep.groups[1].scope, "end to end");
    EXPECT_EQ(sweep.groups[1].cache, "warm");
}

TEST_P(Backends, AShapeThatDoesNotFitFailsItsCellsAndTheNextShapeRuns) {
    box.edit("axpy.toml", "ceil_div(n, 256)", "1");
    box.edit("axpy.toml", "type = \"int32\"\nvalue = \"n\"", "type = \"int32\"\nvalue = \"min(n, 64)\"");
    const Sweep sweep =
        box.sweep({"axpy.toml", "--shape", "4000000000000", "--shape", "64", "--axis", "COPY=1"});
    ASSERT_EQ(sweep.rows.size(), 2U);
    EXPECT_THAT(sweep.rows[0].facts().reason, HasSubstr("out of memory"));
    EXPECT_EQ(sweep.rows[1].status, Status::ok);
}

TEST_P(Backends, ABrokenReferenceStopsTheRunAndSaysWhy) {
    box.edit("axpy.toml", "FAULT = 0", "FAULT = 1");
    const Finished finished = box.plateau({"run", "axpy.toml"});
    EXPECT_EQ(finished.exit.status, 2);
    EXPECT_THAT(finished.errors, AllOf(HasSubstr("reference kernel"), HasSubstr("asked not to compile")));
}

TEST(HostCall, RefusesAScalarThatItsParameterCannotHold) {
    const Sandbox box;
    box.write("f.cpp", "void f(float* out, float a, long n) { *out = a * n; }");
    const auto check = [&](const char* second, const char* third) {
        box.write("f.toml", fmt::format(R"(backend = "cpu"
axes.X = [1]
kernel = {{ source = "f.cpp", entry = "f" }}
argument = [{{ name = "out", type = "float32", role = "out", size = 1 }}, {{ name = "a", type = "{}", value = 2 }},
            {{ name = "b", type = "{}", value = 3 }}])",
                                        second, third));
        return box.sweep({"f.toml"}).rows.at(0);
    };
    EXPECT_EQ(check("float32", "uint32").status, Status::ok);
    EXPECT_THAT(check("float32", "float32").facts().reason, HasSubstr("conversion"));
    EXPECT_THAT(check("int32", "int32").facts().reason, HasSubstr("conversion"));
}

TEST_P(Backends, AnAxisThatLeavesTheCodeAloneHasNoEffect) {
    box.edit("axpy.toml", "COPY = [1, 2]", "COPY = [1, 2]\nIDLE = [1, 2]");
    const auto warnings = analyse(box.sweep({"axpy.toml"})).warnings;
    ASSERT_EQ(std::ranges::count(warnings, "axis_no_effect", &Warning::code), 1);
    EXPECT_THAT(std::ranges::find(warnings, "axis_no_effect", &Warning::code)->message, HasSubstr("IDLE"));
}

TEST_P(Backends, TheCacheCompilesOnlyWhatIsNewOrChanged) {
    box.write("extra.h", "#define EXTRA 1\n");
    box.edit("axpy.cu", "#define none 0", "#include \"extra.h\"\n#define none 0");
    EXPECT_THAT(box.plateau({"run", "axpy.toml"}).errors, HasSubstr("2 compiled, 0 from the cache"));
    EXPECT_THAT(box.plateau({"run", "axpy.toml", "--axis", "COPY=1,2,3"}).errors,
                HasSubstr("1 compiled, 2 from the cache"));
    box.write("extra.h", "#define EXTRA 2\n");
    EXPECT_THAT(box.plateau({"run", "axpy.toml", "--compile-only"}).errors,
                HasSubstr("2 compiled, 0 from the cache"));
}

TEST_P(Backends, TheBuiltInGemmIsRightOnOddShapesWithANonZeroBeta) {
    const Sweep sweep =
        box.sweep({onGpu() ? "gemm" : "gemm-cpu", "--axis", "bm=48,128", "--axis", "bn=96", "--axis", "bk=8",
                   "--shape", "67x131x37", "--shape", "300x200x64", "--shape", "1x1x1"});
    expectEveryRowVerified(sweep, 6);
}

TEST_P(Backends, TemplatedEntriesAndSixteenBitTypesWork) {
    box.write("half.cu", R"(
#ifdef __CUDACC__
#define KERNEL __global__
#else
#define KERNEL
#endif
// Flips the sign of each element, and with Spoil also doubles the last.
template <int Spoil, typename Bits>
KERNEL void negate(const Bits* from, Bits* to) {
    for (int i = 0; i < 64; ++i)
        to[i] = (from[i] ^ 0x8000) + (Spoil && i == 63 ? 0x400 : 0);
})");
    for (const char* type : {"float16", "bfloat16"}) {
        box.write("half.toml", fmt::format(R"(
backend = "{0}"
axes = {{ Spoil = [0, 1] }}
kernel = {{ source = "half.cu", entry = "negate<{{Spoil}}, unsigned short>" }}
argument = [{{ name = "from", type = "{1}", role = "in", size = 64, range = [1, 2] }}, {{ name = "to", type = "{1}", role = "out", size = 64 }}]
{2}
[reference]
kind = "kernel"
source = "half.cu"
entry = "negate<0, unsigned short>"
{3})",
                                           backendName(GetParam()), type,
                                           onGpu() ? "launch = { grid = 1, block = 1 }" : "",
                                           onGpu() ? "grid = 1\nblock = 1" : ""));
        auto rows = rowsByTile(box.sweep({"half.toml"}));
        EXPECT_EQ(rows["0"].at(0).status, Status::ok) << rows["0"].at(0).facts().log;
        EXPECT_THAT(rows["1"].at(0).facts().reason, HasSubstr("to[63]"));
    }
}

} // namespace
} // namespace plateau::test
