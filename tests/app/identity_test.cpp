// A build is known by all that it is seen to read.

#include "core/store/database.h"
#include "tests/app/backend_fixture.h"
#include "tests/support/paths.h"

namespace plateau::test {
namespace {

class Identity : public testing::Test {
protected:
    void put(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((box / name).parent_path());
        box.write(name, text);
    }

    void shell(const std::string& line) const {
        const Finished finished = runProgram({{"sh", "-ec", line}, box / "."});
        ASSERT_TRUE(finished.exit.succeeded()) << finished.errors;
    }

    void commit() const {
        shell("cd repo; git init -q .; git add .; git -c user.name=Plateau -c user.email= commit -qm change");
    }
    std::string here(const std::string& name) const { return box / name; }

    /// The kernel must store 1, and gets that from `value`.
    void writeKernel(const std::string& before, const std::string& value,
                     const std::string& flags = "") const {
        put("repo/k/k.cpp", before + "\nvoid k(int* y) { *y = " + value + "; }\n");
        put("repo/k/right.cpp", "void k(int* y) { *y = 1; }\n");
        put("repo/k/k.toml", "backend = 'cpu'\naxes.X = [1, 2]\ntiming.max_samples = 7\nkernel = { source = "
                             "'k.cpp', entry = 'k', flags = [" +
                                 flags +
                                 "] }\nargument = [{ name = 'y', type = 'int32', role = 'out', size = 1 }]\n"
                                 "reference = { kind = 'kernel', source = 'right.cpp', entry = 'k' }\n");
    }

    std::string errorsOf(const std::string& line) const { return box.plateau(splitWords(line)).errors; }

    /// After `edit`, a resume is refused, and a new sweep is of another build whose result is wrong.
    void expectNoticed(const std::string& edit, const std::string& said) const {
        const Sweep before = box.sweep({"repo/k/k.toml"});
        EXPECT_EQ(before.rows.at(0).status, Status::ok) << before.rows.at(0).facts().reason;
        EXPECT_THAT(errorsOf("run repo/k/k.toml"), HasSubstr("0 compiled, 2 from the cache"));
        shell(edit);
        EXPECT_THAT(errorsOf("run repo/k/k.toml --resume --axis X=3"), HasSubstr(said));
        const Sweep after = box.sweep({"repo/k/k.toml"});
        EXPECT_NE(after.builds.at(0).hash, before.builds.at(0).hash);
        EXPECT_EQ(after.rows.at(0).status, Status::wrongResult);
    }

    static constexpr const char* printsValue = R"(printf 'kernel\tshape\tmedian\nk\t8\t%s\n')";
    Sandbox box;
};

TEST_F(Identity, CoversHeadersOfASystemFolder) {
    put("my inc/v.h", "#define V 1\n");
    writeKernel("#include <v.h>", "V", "'-isystem', '" + here("my inc") + "'");
    expectNoticed("echo '#define V 2' > 'my inc/v.h'", "v.h was edited");
}

TEST_F(Identity, CoversAHeaderThatAppearsEarlierOnThePath) {
    put("first/lib/other.h", "");
    put("second/lib/v.h", "#define V 1\n");
    box.variables["CPATH"] = here("first") + ":" + here("second");
    writeKernel("#include <lib/v.h>", "V");
    expectNoticed("echo '#define V 2' > first/lib/v.h", "v.h is new");
}

TEST_F(Identity, CoversFurtherSourcesAndTheirHeaders) {
    put("more/v.h", "#define V 1\n");
    put("more/v.cpp", "#include \"v.h\"\nint v() { return V; }\n");
    writeKernel("int v();", "v()", "'" + here("more/v.cpp") + "'");
    expectNoticed("echo '#define V 2' > more/v.h", "v.h was edited");
}

TEST_F(Identity, CoversLibraries) {
    for (const std::string link :
         {"c++ -fPIC -c v.cpp; ar rc libv.a v.o", "rm -f libv.a; c++ -shared -fPIC v.cpp -o libv.so"}) {
        const auto making = [&](int value) {
            return fmt::format("echo 'int v() {{ return {}; }}' > v.cpp; {}", value, link);
        };
        shell(making(1));
        writeKernel("int v(); // " + link, "v()", fmt::format("'-L{0}', '-lv', '-Wl,-rpath,{0}'", here(".")));
        expectNoticed(making(2), "was edited");
    }
}

TEST_F(Identity, CoversNpyFiles) {
    writeKernel("", "1");
    box.edit("repo/k/k.toml", "kind = 'kernel', source = 'right.cpp', entry = 'k'",
             "kind = 'npy', files.y = 'y.npy'");
    const std::string header = "{'descr': '<i4', 'fortran_order': False, 'shape': (1,), }\n";
    const std::string start =
        std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header;
    box.write("repo/k/y.npy", start + std::string("\1\0\0\0", 4));
    box.write("other.npy", start + std::string("\2\0\0\0", 4));
    expectNoticed("mv other.npy repo/k/y.npy", "y.npy was edited");
}

TEST_F(Identity, AHeaderThatOnlyALaterCellReadsStillGuardsAResume) {
    put("inc/late.h", "\n");
    box.variables["CPATH"] = here("inc");
    writeKernel("#if X == 2\n#include <late.h>\n#endif", "1");
    box.sweep({"repo/k/k.toml"});
    box.sweep({"repo/k/k.toml", "--resume", "--axis", "X=3"});
    put("inc/late.h", "// edited\n");
    EXPECT_THAT(errorsOf("run repo/k/k.toml --resume"), HasSubstr("late.h was edited"));
}

TEST_F(Identity, AnEditInTheMiddleOfASweepEndsIt) {
    put("inc/v.h", "#define V 1\n");
    box.variables["CPATH"] = here("inc");
    writeKernel("#include <v.h>\n#include <fstream>",
                "V; std::ofstream(\"" + here("inc/v.h") + "\") << \"#define V (1)\"");
    EXPECT_THAT(errorsOf("run repo/k/k.toml --axis X=1..3"), HasSubstr("v.h was edited during the sweep"));
}

TEST_F(Identity, OnlyCommittedInputsEarnTheCommitsName) {
    put("repo/inc/v.h", "#define V 1\n");
    put("repo/notes.txt", "");
    writeKernel("#include \"../inc/v.h\"", "V");
    commit();
    put("repo/notes.txt", "unrelated");
    const Build clean = box.sweep({"repo/k/k.toml"}).builds.at(0);
    EXPECT_EQ(clean.label, clean.commit.substr(0, 8));
    put("repo/inc/v.h", "#define V (1)\n");
    EXPECT_EQ(box.sweep({"repo/k/k.toml"}).builds.at(0).label, "");
}

TEST_F(Identity, ARevisionUsesItsOwnHeadersOrIsRefused) {
    put("repo/inc/v.h", "#define V 2\n");
    writeKernel("#include <v.h>", "V", "'-isystem" + here("repo/inc") + "'");
    commit();
    put("repo/inc/v.h", "#define V 1\n");
    for (const Sweep sweep = box.sweep({"repo/k/k.toml", "--rev", "HEAD"}); const Row& row : sweep.rows)
        EXPECT_EQ(row.status == Status::ok, sideOf(sweep.groups[row.group]) == side::second);

    writeKernel("#include <v.h>", "V");
    shell("cd repo; git -c user.name=Plateau -c user.email= commit -qm flags k");
    box.variables["CPATH"] = here("repo/inc");
    EXPECT_THAT(errorsOf("run repo/k/k.toml --rev HEAD"), HasSubstr("inc/v.h, which is not that revision's"));
}

TEST_F(Identity, FlushToZeroStaysWithItsBuild) {
    writeKernel("volatile float tiny = 1e-40F;", "tiny * 0.5F > 0 ? 1 : 2");
    for (const Sweep sweep = box.sweep({"repo/k/k.toml", "--against-flags", "-ffast-math"});
         const Row& row : sweep.rows)
        EXPECT_TRUE(row.status == Status::ok || sideOf(sweep.groups[row.group]) == side::second)
            << row.facts().reason;
}

TEST_F(Identity, CoversTheModulesThatAScriptLoads) {
    put("lib/early.py", "");
    put("lib/late.py", "");
    box.variables["PYTHONPATH"] = here("lib");
    put("job.py", "# /// script\n# [tool.plateau]\n# axes.x = [1]\n# ///\nimport plateau, "
                  "early\nplateau.serve(lambda x: __import__('la' + 'te') and x)\n");
    for (const std::string module : {"early.py", "late.py"}) {
        box.sweep({"job.py"});
        box.sweep({"job.py", "--resume", "--axis", "x=2"});
        put("lib/" + module, "# edited\n");
        EXPECT_THAT(errorsOf("run job.py --resume"), HasSubstr(module + " was edited"));
    }
}

TEST_F(Identity, ARevisionOfAScriptImportsItsOwnPackage) {
    put("repo/src/kern.py", "VALUE = 1\n");
    put("repo/job.py", "# /// script\n# [tool.plateau]\n# axes.x = [1]\n# ///\nimport plateau, "
                       "kern\nplateau.serve(lambda x: kern.VALUE, reference=lambda: 2)\n");
    commit();
    box.variables["PYTHONPATH"] = here("repo/src");
    EXPECT_THAT(box.sweep({"repo/job.py"}).builds.at(0).label, testing::SizeIs(8));
    put("repo/src/kern.py", "VALUE = 2\n");
    for (const Sweep sweep = box.sweep({"repo/job.py", "--rev", "HEAD"}); const Row& row : sweep.rows)
        EXPECT_EQ(row.status == Status::ok, sideOf(sweep.groups[row.group]) == side::second);

    put("env/site-packages/kern.py", "VALUE = 2\n");
    box.variables["PYTHONPATH"] = here("env/site-packages");
    EXPECT_THAT(errorsOf("run repo/job.py --rev HEAD"), HasSubstr("kern.py, which is not that revision's"));
}

TEST_F(Identity, CoversWhatACommandReadsButNotWhatItWrites) {
    box.writeScript("b.sh", std::string("echo $X > made.h; cat made.h > /dev/null\n") + printsValue +
                                " $(cat src/kernel.cu)");
    put("b.py", "import helper\nprint('kernel\\tshape\\tmedian\\nk\\t8\\t1')\n");
    put("helper.py", "");
    put("src/kernel.cu", "1");
    for (const auto& [command, file] : {std::pair("env A=1 ./b.sh", "b.sh"),
                                        {"sh -c ./b.sh", "b.sh"},
                                        {"nice sh -e b.sh", "src/kernel.cu"},
                                        {"python3 -u -m b", "b.py"},
                                        {"python3 b.py", "helper.py"}}) {
        const std::string line = std::string("--axis x=1,2 --resume -- ") + command;
        box.sweep(splitWords(line));
        put("made.h", "other");
        box.sweep(splitWords(replaceAll(line, "1,2", "3")));
        box.write(file, readFile(box / file) + "\n");
        EXPECT_THAT(errorsOf("run " + line), HasSubstr(std::string(file) + " was edited")) << command;
    }
}

TEST_F(Identity, ACommandsSourceThatChangesMidwayEndsTheSweep) {
    put("kernel.cu", "1");
    box.writeScript("b.sh", std::string("echo >> runs; [ $(wc -l < runs) = 3 ] && echo 2 > kernel.cu\n") +
                                printsValue + " $(cat kernel.cu)");
    EXPECT_THAT(errorsOf("run --axis x=1..4 -- ./b.sh"), HasSubstr("kernel.cu was edited during the sweep"));
    EXPECT_EQ(loadSweep(box.database()).rows.size(), 2U);
}

} // namespace

} // namespace plateau::test
