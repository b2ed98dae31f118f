// Sweeps of Python callables.

#include "tests/app/backend_fixture.h"
#include "tests/support/paths.h"

namespace plateau::test {
namespace {

class Python : public testing::Test {
protected:
    void SetUp() override {
        if (!findProgram("python3"))
            GTEST_SKIP() << "this needs python3";
    }

    void writeScript(const std::string& axes, const std::string& body) const {
        box.write("job.py", "# /// script\n# [tool.plateau]\n# axes = { " + axes + R"( }
# shape.n = 100
# timing.max_samples = 9
# ///
import os, sys, plateau
print('{"type": "failure"}')
open("starts", "a").write("start\n")
def inputs(n): return [float(i) for i in range(n)]
def doubled(x): return [2 * v for v in x]
)" + body + "\n");
    }

    std::string refusal() const {
        const Finished finished = box.plateau({"run", "job.py"});
        EXPECT_EQ(finished.exit.status, 2);
        return finished.errors;
    }

    /// Its argument says whether figures can be drawn.
    Finished runNotebook() const {
        Invocation python = box.invocation({});
        python.arguments = {"python3", "-B", "notebook.py",
                            std::filesystem::exists(programFolder() / "plateau-gui") ? "draws" : "reads"};
        python.variables["PYTHONPATH"] = projectFile("python");
        python.variables["PATH"] = programFolder().string() + ":" + environment("PATH");
        return runProgram(python);
    }

    Sandbox box;
};

TEST_F(Python, ALoadedSweepStaysTheOneThatWasLoaded) {
    box.write("first.csv", "bm,time_ms\n8,2.5\n16,1.5\n");
    box.write("later.csv", "bm,time_ms\n32,7\n64,9\n");
    box.write("notebook.py", R"(import shutil, subprocess, plateau
def store(file): subprocess.run(["plateau", "import", file, "--db", "my.db"], check=True, capture_output=True)
store("first.csv")
stored, file = plateau.load("my.db"), plateau.load("first.csv")
store("later.csv")
print(stored.rows["bm"], plateau.load("my.db").rows["bm"], plateau.load("my.db#1").rows["bm"])
shutil.copy("later.csv", "first.csv")
try:
    file.rows
except plateau.Error as error:
    print("has changed" in str(error))
)");
    const Finished finished = runNotebook();
    EXPECT_EQ(finished.errors, "");
    EXPECT_EQ(finished.output, "[8, 16] [32, 64] [8, 16]\nTrue\n");
}

TEST_F(Python, ANotebookLoadsRowsReadingAndFigure) {
    box.write("t.csv", "kernel,mode,bm,value\n=k,a,8,2.5\n=k,a,16,1.5\n=k,b,8,0\n");
    box.write("notebook.py", R"(import sys, plateau
try:
    plateau.load("t.csv")
except plateau.Error as error:
    print("--better" in str(error))
sweep = plateau.load("t.csv", unit="us", tolerance=3, column=["mode=axis", "bm=axis"])
print(*(sweep.rows[name] for name in ("kernel", "mode", "bm", "median")))
print(sweep.reading["groups"][0]["pick"]["configuration"])
if sys.argv[1] == "draws":
    assert sweep.figure._repr_png_().startswith(b"\x89PNG") and sweep.plot(view="slices") != sweep.figure
)");
    const Finished finished = runNotebook();
    EXPECT_EQ(finished.errors, "");
    EXPECT_EQ(finished.output, "True\n['=k', '=k', '=k'] ['a', 'a', 'b'] [8, 16, 8] [0.0025, 0.0015, "
                               "None]\n{'mode': 'a', 'bm': 16}\n");
}

TEST_F(Python, OneInterpreterVerifiesAndTimesEveryCell) {
    box.write("factor.py", "FACTOR = 2\n");
    writeScript("bm = [1, 2, 4], mode = ['fast'], flag = [true]", R"(from factor import FACTOR
def kernel(x, bm, mode, flag):
    assert (type(bm), mode, flag) == (int, "fast", True)
    return [FACTOR * v for v in x]
plateau.serve(kernel, inputs=inputs, reference=doubled, baselines={"plain": doubled}))");
    const Sweep sweep = box.sweep({"job.py"});
    EXPECT_EQ(box.lines("starts").size(), 1U);
    ASSERT_EQ(sweep.rows.size(), 4U);
    EXPECT_EQ(sweep.rows[0].facts().baseline, "plain");
    for (const Row& row : sweep.rows) {
        EXPECT_EQ(row.status, Status::ok) << row.facts().reason;
        EXPECT_TRUE(row.facts().outputVerified);
        EXPECT_GE(row.samples.size(), 3U);
    }
    EXPECT_THAT(sweep.builds.at(0).parts.at("compiler"), HasSubstr("Python 3."));

    box.write("factor.py", "FACTOR = 3\n");
    EXPECT_THAT(box.plateau({"run", "job.py", "--resume"}).errors, HasSubstr("factor.py was edited"));
}

TEST_F(Python, AFailureCostsOnlyItsCell) {
    writeScript("fault = ['none', 'raise', 'crash', 'exit', 'hang', 'wrong', 'short', 'clobber']",
                R"(def kernel(x, fault):
    result = doubled(x)
    if fault == "raise": raise ValueError("no such tile")
    if fault == "crash": os.abort()
    if fault == "exit": sys.exit(3)
    while fault == "hang": pass
    if fault == "wrong": result[7] += 0.5
    if fault == "clobber": x[0] = 9.0
    return result[1:] if fault == "short" else result
plateau.serve(kernel, inputs=inputs, reference=doubled))");
    const auto rows = rowsByTile(box.sweep({"job.py", "--timeout", "3"}));
    const auto outcome = [&](const char* fault) {
        const Row& row = rows.at(fault).back();
        return fmt::format("{}: {}", statusName(row.status), row.facts().reason);
    };
    EXPECT_EQ(outcome("none"), "ok: ");
    EXPECT_EQ(outcome("clobber"), "wrong result: it changed its input x, and the reference does not");
    EXPECT_EQ(outcome("raise"), "crashed: ValueError: no such tile");
    EXPECT_THAT(outcome("crash"), HasSubstr("SIGABRT"));
    EXPECT_THAT(outcome("exit"), HasSubstr("crashed"));
    EXPECT_THAT(outcome("hang"), HasSubstr("timed out"));
    EXPECT_EQ(outcome("wrong"),
              "wrong result: it got 1 of 100 elements wrong; at worst, element 7 is 14.5, not 14.0");
    EXPECT_THAT(outcome("short"), HasSubstr("the shape (99,)"));
    EXPECT_TRUE(eventually([&] { return box.processes().empty(); }));
}

TEST_F(Python, WorkInPlaceIsVerifiedOnFreshArguments) {
    writeScript("factor = [2, 3]", R"(def scale(x, factor=2):
    assert x[1] == 1
    x[:] = [factor * v for v in x]
plateau.serve(scale, inputs=inputs, reference=scale))");
    const auto rows = rowsByTile(box.sweep({"job.py"}));
    EXPECT_EQ(rows.at("2").back().status, Status::ok);
    EXPECT_EQ(rows.at("3").back().status, Status::wrongResult);
}

TEST_F(Python, AResultThatWasNeverWrittenDoesNotPassForTheLastOne) {
    if (!runProgram({{"python3", "-c", "import numpy"}}).exit.succeeded())
        GTEST_SKIP() << "this needs NumPy";
    writeScript("writes = [0, 1]", R"(import numpy
out = numpy.zeros(100, numpy.float32)
def kernel(x, writes=1):
    if writes: numpy.multiply(x, 2, out=out)
    return out
plateau.serve(kernel, inputs=lambda n: numpy.arange(n, dtype=numpy.float32), reference=kernel))");
    const auto rows = rowsByTile(box.sweep({"job.py"}));
    EXPECT_EQ(rows.at("1").back().status, Status::ok);
    EXPECT_THAT(rows.at("0").back().facts().reason, HasSubstr("100 of 100 elements wrong"));
}

TEST_F(Python, TwoScriptsAreMeasuredTogether) {
    writeScript("bm = [1, 2]", "plateau.serve(lambda x, bm: doubled(x), inputs=inputs, reference=doubled)");
    box.write("other.py", readFile(box / "job.py") + "# Another build.\n");
    const Sweep sweep = box.sweep({"job.py", "--against", "other.py"});
    EXPECT_EQ(sweep.builds.size(), 2U);
    EXPECT_EQ(sweep.rows.size(), 6U);
    EXPECT_EQ(box.lines("starts").size(), 2U);
}

TEST_F(Python, ACardThatWouldNotBeTimedIsRefused) {
    writeScript("bm = [1]", R"(open("cards", "w").write(os.environ["CUDA_VISIBLE_DEVICES"])
if sys.argv[1:]: os.environ["CUDA_VISIBLE_DEVICES"] = "0"
plateau.serve(lambda x, bm: doubled(x), inputs=inputs))");
    box.variables["CUDA_VISIBLE_DEVICES"] = "4,6";
    EXPECT_THAT(box.plateau({"run", "job.py", "--device", "1"}).errors, HasSubstr("runs on the CPU"));
    EXPECT_EQ(readFile(box / "cards"), "6");
    EXPECT_THAT(box.plateau({"run", "job.py", "--device", "2"}).errors, HasSubstr("there is no GPU 2"));
    EXPECT_THAT(box.plateau({"run", "job.py", "--device", "1", "--", "own"}).errors,
                HasSubstr("sets CUDA_VISIBLE_DEVICES itself"));
}

TEST_F(Python, MistakesNameTheirLine) {
    box.write("job.py", "import plateau\n");
    EXPECT_THAT(refusal(), HasSubstr("[tool.plateau]"));
    box.write("job.py", "import plateau\nplateau.serve(print)\n");
    EXPECT_THAT(refusal(), HasSubstr("job.py:1: the script does not say what to sweep"));
    writeScript("bm = []", "");
    EXPECT_THAT(refusal(), HasSubstr("job.py:3"));
    writeScript("bm = [1]", "");
    EXPECT_THAT(refusal(), HasSubstr("without calling plateau.serve()"));
    writeScript("bm = [1]", "import no_such_module");
    EXPECT_THAT(refusal(), HasSubstr("job.py:12: ModuleNotFoundError"));
    writeScript("bm = [1]", "plateau.serve(doubled, inputs=lambda n: 1 / 0)");
    EXPECT_THAT(refusal(), HasSubstr("job.py:12: ZeroDivisionError"));
    EXPECT_FALSE(std::filesystem::exists(box.database()));
    box.variables["PLATEAU_PYTHON"] = "no-such-python";
    EXPECT_THAT(refusal(), HasSubstr("no no-such-python"));
}

TEST(GpuTriton, TheExampleIsVerifiedAndHeldAgainstCublas) {
    PLATEAU_SKIP_WITHOUT_GPU();
    if (!findProgram("python3") || !runProgram({{"python3", "-c", "import triton"}}).exit.succeeded())
        GTEST_SKIP() << "this needs Triton";
    const Sandbox box;
    box.copy("examples/triton-matmul");
    const Sweep sweep = box.sweep({"matmul.py", "--shape", "500x300x200", "--axis", "bm=64,96", "--axis",
                                   "bn=64", "--axis", "bk=32", "--axis", "stages=3", "--axis", "warps=4"});
    const auto rows = rowsByTile(sweep);
    const Row& good = rows.at("64,64,32,3,4").at(0);
    ASSERT_EQ(good.status, Status::ok) << good.facts().log;
    EXPECT_TRUE(good.facts().outputVerified && good.facts().measured(fact::registers) > 0 &&
                !good.facts().codeHash.empty());
    EXPECT_THAT(good.facts().launch, HasSubstr("grid 8x5, block 128"));
    EXPECT_EQ(rows.at("96,64,32,3,4").at(0).status, Status::compileFailed);
    EXPECT_EQ(sweep.rows.at(0).facts().baseline, "cuBLAS");
}

} // namespace
} // namespace plateau::test
