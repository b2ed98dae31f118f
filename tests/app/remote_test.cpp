// Sweeps over ssh, under Slurm, on several devices and in shards.

#include "core/run/remote/program_copy.h"
#include "core/store/code.h"
#include "core/store/database.h"
#include "core/support/packing.h"
#include "core/support/text.h"
#include "core/worker/protocol.h"
#include "tests/app/backend_fixture.h"
#include "tests/support/servers.h"

#include <csignal>

namespace plateau::test {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

/// Twelve cells of one compilation. While there is a file `hold`, a worker hangs in its third cell.
class Spread : public testing::Test {
protected:
    void SetUp() override {
        box.write("wait.cpp", fmt::format(R"(extern "C" int access(const char*, int);
extern "C" int usleep(unsigned);
void wait(int* out, int x) {{
    static int seen;
    seen |= 1 << x;
    while (__builtin_popcount(seen) > 2 && access("{}", 0) == 0)
        usleep(1000);
    *out = x;
}})",
                                          (box / "hold").string()));
        box.write("wait.toml", R"(backend = "cpu"
reference.kind = "none"
axes.x = { from = 1, to = 12 }
kernel = { source = "wait.cpp", entry = "wait", defines = {} }
argument = [{ name = "out", type = "int32", role = "out", size = 1 }, { name = "x", type = "int32", value = "x" }]
timing = { max_samples = 7, timeout = 200 }
)");
    }

    void awaitRows() const {
        ASSERT_TRUE(eventually(
            [&] { return !listSweeps(box.database()).empty() && !loadSweep(box.database()).rows.empty(); }));
    }

    void expectWhole(std::size_t cells = 12) const {
        const Sweep sweep = loadSweep(box.database());
        EXPECT_EQ(sweep.id, 1);
        EXPECT_EQ(sweep.state, SweepState::finished);
        const Analysis analysis = analyse(sweep);
        ASSERT_EQ(analysis.groups.size(), 1U);
        EXPECT_EQ(analysis.groups[0].grid->count(CellState::measured), cells);
        for (const Configuration& configuration : analysis.table->groups()[0].configurations)
            EXPECT_GE(configuration.summary.reps, 3U);
        for (const Row& row : sweep.rows)
            EXPECT_FALSE(row.facts().deviceId.empty());
        EXPECT_TRUE(loadCode(box.database(), sweep.rows.at(0).facts().codeHash));
        EXPECT_FALSE(std::filesystem::exists(box / "sweeps.db.tasks"));
    }

    Sandbox box;
};

TEST_F(Spread, ShardsMergeIntoOneSweepAndMergingTwiceChangesNothing) {
    for (const char* shard : {"1", "2", "3"})
        ASSERT_EQ(box.plateau({"run", "wait.toml", "--shard", shard + std::string("/3"), "--db",
                               shard + std::string(".db")})
                      .exit.status,
                  0);
    EXPECT_THAT(box.plateau({"merge", "3.db", "1.db"}).errors, HasSubstr("unfinished: shard 2/3"));
    EXPECT_EQ(loadSweep(box.database()).state, SweepState::stopped);
    EXPECT_THAT(box.plateau({"merge", "2.db"}).errors, Not(HasSubstr("unfinished")));
    expectWhole();
    const Sweep merged = loadSweep(box.database());
    // Ten cells once, and two sentinels in every shard.
    EXPECT_EQ(merged.rows.size(), 10U + 2 * 3);

    EXPECT_THAT(box.plateau({"merge", "1.db", "2.db", "3.db", "1.db"}).output, HasSubstr("No new rows"));
    const Sweep again = loadSweep(box.database());
    ASSERT_EQ(again.rows.size(), merged.rows.size());
    for (std::size_t i = 0; i < again.rows.size(); ++i)
        EXPECT_EQ(again.rows[i].samples, merged.rows[i].samples);
    EXPECT_EQ(again.about, merged.about);
    box.sweep({"wait.toml", "--resume", "--axis", "x=13"});
    expectWhole(13);
}

TEST_F(Spread, ShardsOfAnotherBuildOrGridAreRefused) {
    box.plateau({"run", "wait.toml", "--shard", "1/2", "--db", "1.db"});
    box.plateau({"run", "wait.toml", "--shard", "2/3", "--db", "third.db"});
    box.edit("wait.cpp", "*out = x", "*out = -x");
    box.plateau({"run", "wait.toml", "--shard", "2/2", "--db", "2.db"});
    EXPECT_THAT(box.plateau({"merge", "1.db", "2.db"}).errors, HasSubstr("wait.cpp was edited"));
    EXPECT_THAT(box.plateau({"merge", "1.db", "third.db"}).errors, HasSubstr("one of 3 shards"));
    EXPECT_THAT(listSweeps(box.database()), IsEmpty());
    box.plateau({"merge", "1.db"});
    EXPECT_EQ(box.plateau({"merge", "2.db"}).exit.status, 2);
    EXPECT_THAT(box.plateau({"merge", "wait.toml"}).errors, HasSubstr("not a Plateau database"));
    for (const char* bad : {"0/2", "3/2", "2", "a/b"})
        EXPECT_THAT(box.plateau({"run", "wait.toml", "--shard", bad}).errors, HasSubstr("is not I/N"));
}

TEST_F(Spread, SeveralDevicesShareAGridThatStopsAndResumes) {
    box.write("hold", "");
    Process run(box.invocation({"run", "wait.toml", "--devices", "0,1"}));
    awaitRows();
    kill(run.pid(), SIGINT);
    EXPECT_EQ(finish(run).exit.status, 130);
    EXPECT_EQ(loadSweep(box.database()).state, SweepState::stopped);
    std::filesystem::remove(box / "hold");
    box.sweep({"wait.toml", "--resume"});
    expectWhole();
    EXPECT_EQ(box.plateau({"next", box.database(), "--at", "x=1"}).exit.status, 0);
    expectWhole();
}

TEST_F(Spread, ATaskOfAnotherBuildIsSetAsideAndItsShareMeasuredAgain) {
    box.write("hold", "");
    Process run(box.invocation({"run", "wait.toml", "--devices", "0,1"}));
    awaitRows();
    kill(run.pid(), SIGINT);
    finish(run);
    std::filesystem::remove(box / "hold");
    box.edit("wait.cpp", "*out = x", "*out = -x");
    std::filesystem::create_directories(box / "sweeps.db.tasks/1");
    box.plateau({"run", "wait.toml", "--shard", "2/2", "--db", "sweeps.db.tasks/1/task-2-odd.db"});
    box.edit("wait.cpp", "*out = -x", "*out = x");

    EXPECT_EQ(box.sweep({"wait.toml", "--resume"}).builds.size(), 1U);
    EXPECT_GE(loadSweep(box / "sweeps.db.tasks/1-refused/task-2-odd.db").rows.size(), 6U);
    std::filesystem::remove_all(box / "sweeps.db.tasks");
    expectWhole();
}

TEST_F(Spread, TasksThatCannotStartLeaveNoSweep) {
    box.variables["CXX"] = "/no/such/c++";
    EXPECT_THAT(box.plateau({"run", "wait.toml", "--devices", "0,1"}).errors,
                AllOf(HasSubstr("/no/such/c++"), Not(HasSubstr("--resume"))));
    EXPECT_THAT(listSweeps(box.database()), IsEmpty());
}

TEST_F(Spread, ACommandSeesOnlyItsCardAndASlowOneIsNamed) {
    box.writeScript(
        "bench",
        R"(printf 'kernel\tshape\tmedian\tspread\treps\nk\t64\t1.%s\t0.001\t5\n' $CUDA_VISIBLE_DEVICES)");
    const Finished finished = box.plateau({"run", "--axis", "x=1..8", "--devices", "0,3", "--", "./bench"});
    EXPECT_THAT(finished.output, HasSubstr("GPU 3 was 30 % slower than the fastest at the 2 cells"));
    EXPECT_GT(analyse(loadSweep(box.database())).groups.at(0).reading.noise, 0.29);
    EXPECT_THAT(
        box.plateau({"run", "--axis", "x=1,2", "--devices", "0,1", "--binary", "a.out", "--", "./bench"})
            .errors,
        HasSubstr("overwrite each other"));
}

class Ssh : public Spread {
protected:
    void SetUp() override {
        if (const std::string obstacle = SshServer::obstacle(); !obstacle.empty())
            GTEST_SKIP() << obstacle;
        Spread::SetUp();
        server.emplace(box);
    }

    const Words remote{"--host", "gpu-box", "--remote-program", programFolder() / "plateau"};
    std::optional<SshServer> server;
};

TEST_F(Ssh, SourcesTravelAndFailuresStayCellsOverOneLogin) {
    addAxpy(box);
    const auto rows = rowsByTile(box.sweep(Words{"axpy.toml", "--axis", "FAULT=none,compile,illegal,hang",
                                                 "--axis", "COPY=1", "--timeout", "2"} +
                                           remote));
    EXPECT_EQ(rows.at("none,1").back().status, Status::ok);
    EXPECT_EQ(rows.at("compile,1").back().status, Status::compileFailed);
    EXPECT_THAT(rows.at("illegal,1").back().facts().reason, HasSubstr("SIGSEGV"));
    EXPECT_EQ(rows.at("hang,1").back().status, Status::timedOut);
    EXPECT_EQ(box.lines("ssh/logins").size(), 1U);
    EXPECT_TRUE(std::filesystem::exists(box / "ssh/cache/sources"));
    EXPECT_FALSE(std::filesystem::exists(box / "cache/sources"));
}

TEST_F(Ssh, NpyFilesTravel) {
    box.edit("wait.toml", "reference.kind = \"none\"", "");
    writeNpy(box, "seven.npy", {7});
    box.edit("wait.cpp", "int* out", "float* out");
    box.edit("wait.toml", "type = \"int32\", role", "type = \"float32\", role");
    box.edit("wait.toml",
             "timing =", "reference = { kind = \"npy\", files = { out = \"seven.npy\" } }\ntiming =");
    box.writeScript("tap", fmt::format(R"(tee ~/sent | '{}' "$@")", remote.back()));
    const auto rows = rowsByTile(
        box.sweep({"wait.toml", "--axis", "x=7,8", "--host", "gpu-box", "--remote-program", box / "tap"}));
    EXPECT_TRUE(rows.at("7").back().facts().outputVerified);
    EXPECT_EQ(rows.at("8").back().status, Status::wrongResult);
    const std::string sent = readFile(box / "ssh/sent");
    EXPECT_THAT(sent, HasSubstr(toHex(readFile(box / "seven.npy"))));
    EXPECT_THAT(sent, Not(HasSubstr("/seven.npy")));
}

TEST_F(Ssh, ACutConnectionLosesNothingAndBlamesNoCell) {
    box.write("hold", "");
    Process run(box.invocation(Words{"run", "wait.toml"} + remote));
    awaitRows();
    server->cutConnections();
    const Finished cut = finish(run);
    EXPECT_EQ(cut.exit.status, 2);
    EXPECT_THAT(cut.errors, HasSubstr("the connection to gpu-box was lost"));
    const Sweep before = loadSweep(box.database());
    EXPECT_EQ(before.state, SweepState::stopped);
    for (const Row& row : before.rows)
        EXPECT_EQ(row.status, Status::ok);

    // The hung worker held the device's lock, so this also shows that it was ended.
    box.edit("wait.toml", "max_samples = 7", "max_samples = 8");
    std::filesystem::remove(box / "hold");
    const Sweep after = box.sweep({"wait.toml", "--resume"});
    expectWhole();
    EXPECT_EQ(after.rows.front().samples, before.rows.front().samples);
    EXPECT_EQ(box.lines("ssh/logins").size(), 2U);
}

TEST_F(Ssh, ScriptsTravelAndCommandsRunThere) {
    box.write("lib/where.py", "import os\nassert os.environ['ON_THE_SERVER']\n");
    box.write("job.py", "# /// script\n# tool.plateau.axes.x = [1]\n# ///\nimport plateau, "
                        "lib.where\nplateau.serve(lambda x: x)\n");
    EXPECT_EQ(box.sweep(Words{"job.py"} + remote).rows.at(0).status, Status::ok);
    box.writeScript("bench", R"(printf 'kernel\tshape\tmedian\n%s\t64\t1\n' $ON_THE_SERVER)");
    EXPECT_EQ(box.sweep(Words{"--axis", "x=1"} + remote + Words{"--", "./bench"}).groups.at(0).kernel, "yes");
}

TEST_F(Ssh, FindsTheBundleOrSaysWhatIsWrong) {
    const auto refusal = [&](const Words& flags) {
        return box.plateau(Words{"run", "wait.toml"} + flags).errors;
    };
    const std::string odd = (box / "it's $(touch ran) here").string();
    EXPECT_THAT(refusal({"--host", "gpu-box", "--remote-program", odd}),
                AllOf(HasSubstr("has no " + odd), HasSubstr("--remote-program")));
    box.writeScript("newer", "echo 'Welcome!'; echo 'plateau-relay 99 8 00 00'; cat");
    EXPECT_THAT(refusal({"--host", "gpu-box", "--remote-program", box / "newer"}),
                AllOf(HasSubstr("protocol 99"), HasSubstr("--remote-program")));
    for (const char* host : {"-oProxyCommand=touch ran", "a;touch ran", "$(touch ran)", "me@-v"})
        EXPECT_THAT(refusal({std::string("--host=") + host}), HasSubstr("is not a host name"));
    EXPECT_FALSE(std::filesystem::exists(box / "ran"));

    std::filesystem::create_directories(box / "ssh/plateau");
    std::filesystem::create_directory_symlink(programFolder(), box / "ssh/plateau/bin");
    EXPECT_THAT(box.plateau({"doctor", "--host", "gpu-box"}).output,
                AllOf(HasSubstr("On "), HasSubstr("C++ compiler")));
    box.write("ssh/known_hosts", "");
    EXPECT_THAT(refusal(remote), HasSubstr("Host key verification failed"));
    EXPECT_THAT(listSweeps(box.database()), IsEmpty());
}

TEST_F(Ssh, ThisProgramIsCopiedOnlyWhereTheUserAgrees) {
    const Words run{"run", "wait.toml", "--host", "gpu-box"};
    const auto answer = [&](const char* typed) {
        Invocation atTerminal = box.invocation(run);
        atTerminal.arguments = {"script", "-qec", shellLine(atTerminal.arguments), "/dev/null"};
        Process terminal(atTerminal);
        terminal.send(typed);
        return finish(terminal);
    };
    Process piped(box.invocation(run));
    piped.send("y\n");
    EXPECT_THAT(finish(piped).errors, HasSubstr("run: plateau doctor --host gpu-box --copy"));
    const Finished declined = answer("\n");
    EXPECT_EQ(declined.exit.status, 2);
    EXPECT_THAT(declined.output, HasSubstr("[y/N]"));
    EXPECT_FALSE(std::filesystem::exists(box / "ssh/.local"));

    const Finished agreed = answer("y\n");
    EXPECT_EQ(agreed.exit.status, 0) << agreed.output;
    expectWhole();
    const auto copy = box / "ssh" / copyFolder();
    EXPECT_THAT(runProgram({{"ldd", copy / "bin/plateau"}}).output,
                HasSubstr(copy.string() + "/bin/../lib/plateau/libsqlite3"));
}

TEST_F(Ssh, ACopyLeavesAnotherVersionAloneAndSurvivesABadSuccessor) {
    box.writeScript("ssh/plateau/bin/plateau",
                    fmt::format("echo 'plateau-relay {} 8 00 00 9.9.9'; cat", protocol::version));
    const Words doctor{"doctor", "--host", "gpu-box"};
    EXPECT_THAT(box.plateau(doctor).errors, AllOf(HasSubstr("is 9.9.9"), HasSubstr("--copy")));
    EXPECT_THAT(box.plateau({"doctor", "--copy"}).errors, HasSubstr("goes with --host"));
    EXPECT_THAT(box.plateau(doctor + Words{"--copy"}).output, testing::ContainsRegex("^On .*ok +Processor"));
    EXPECT_THAT(readFile(box / "ssh/plateau/bin/plateau"), HasSubstr("9.9.9"));

    box.writeScript("other/bin/plateau", "echo 'GLIBC_9 not found' >&2; exit 1");
    box.writeScript("ssh/bin/tar", fmt::format("exec {} -czf copy.tar.gz -C '{}' bin",
                                               findProgram("tar")->string(), (box / "other").string()));
    EXPECT_THAT(box.plateau(doctor + Words{"--copy"}).errors,
                HasSubstr("does not start on gpu-box (GLIBC_9 not found)"));
    EXPECT_EQ(box.plateau(doctor).exit.status, 0);
    const std::filesystem::directory_iterator copies((box / "ssh" / copyFolder()).parent_path());
    EXPECT_EQ(std::distance(begin(copies), end(copies)), 1);
}

class Slurm : public Spread {
protected:
    void SetUp() override {
        if (const std::string obstacle = SlurmCluster::obstacle(); !obstacle.empty())
            GTEST_SKIP() << obstacle;
        Spread::SetUp();
        cluster.emplace(box);
    }

    /// Each task's place in its array, with its node.
    std::string runningTasks() const {
        return cluster->ask({"squeue", "--noheader", "--array", "--states=R", "--sort=i", "--format=%K %N"});
    }

    std::optional<SlurmCluster> cluster;
};

TEST_F(Slurm, ACancelledTaskIsAllThatAResumeSubmits) {
    EXPECT_THAT(box.plateau({"run", "wait.toml", "--sbatch", "-p nowhere", "--db", "other.db"}).errors,
                HasSubstr("invalid partition"));
    box.write("hold", "");
    Process run(box.invocation(
        {"run", "wait.toml", "--slurm", "--tasks", "3", "--sbatch", "-p all --comment 'two words'"}));
    awaitRows();
    ASSERT_TRUE(eventually([&] { return split(runningTasks(), '\n').size() == 2; }));
    EXPECT_THAT(runningTasks(), AllOf(HasSubstr("one"), HasSubstr("two")));
    const std::string job = split(cluster->ask({"squeue", "--noheader", "--format=%F"}), '\n').front();
    cluster->ask({"scancel", job + "_2"});
    ASSERT_TRUE(eventually([&] { return runningTasks().find("3 ") != std::string::npos; }));
    std::filesystem::remove(box / "hold");
    const Finished first = finish(run);
    EXPECT_EQ(first.exit.status, 2);
    EXPECT_THAT(first.errors,
                AllOf(HasSubstr("task 2 did not finish"), HasSubstr("CANCELLED"), HasSubstr("--resume")));

    box.sweep({"wait.toml", "--resume"});
    expectWhole();
    auto tasks =
        split(cluster->ask({"squeue", "--noheader", "--array", "--states=all", "--format=%F %K %k"}), '\n');
    std::erase_if(tasks, [&](const auto& line) { return line.starts_with(job + " "); });
    EXPECT_THAT(tasks, ElementsAre(testing::EndsWith(" 2 two words")));
}

TEST_F(Slurm, StopCancelsTheJobAndAKilledRunsJobIsTakenOver) {
    box.write("hold", "");
    for (const int signal : {SIGINT, SIGKILL}) {
        Process run(box.invocation({"run", "wait.toml", "--slurm", "--resume"}));
        ASSERT_TRUE(eventually([&] { return split(runningTasks(), '\n').size() == 2; }));
        awaitRows();
        kill(run.pid(), signal);
        EXPECT_EQ(finish(run).exit.status, signal == SIGINT ? 130 : 0);
        EXPECT_EQ(cluster->ask({"squeue", "--noheader"}).empty(), signal == SIGINT);
    }
    std::filesystem::remove(box / "hold");
    box.sweep({"wait.toml", "--resume"});
    expectWhole();
}

TEST_F(Slurm, LocksThatDoNotReachTheNodesAndFiltersInTheEnvironmentDoNoHarm) {
    box.write("no_locks.cpp", R"(#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
extern "C" int lockless(int, int, long) __asm__("fcntl64");
int lockless(int file, int command, long argument) {
    if (command == F_GETLK)
        reinterpret_cast<flock*>(argument)->l_type = F_UNLCK;
    return command == F_GETLK || command == F_SETLK ? 0 : syscall(SYS_fcntl, file, command, argument);
})");
    ASSERT_TRUE(runProgram({{"c++", "-shared", "-fPIC", box / "no_locks.cpp", "-o", box / "no_locks.so"}})
                    .exit.succeeded());
    box.variables.insert({{"LD_PRELOAD", box / "no_locks.so"},
                          {"SQUEUE_NAMES", "other"},
                          {"SQUEUE_PARTITION", "other"},
                          {"SCANCEL_NAME", "other"}});
    box.write("hold", "");
    Process run(box.invocation({"run", "wait.toml", "--slurm", "--tasks", "2"}));
    ASSERT_TRUE(eventually([&] { return split(runningTasks(), '\n').size() == 2; }));
    // Without locks, this process must not open the database either. Only a task can name the compiler.
    ASSERT_TRUE(
        eventually([&] { return readFile(box.database()).find("\"compiler\"") != std::string::npos; }));
    for (const auto& open : std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", run.pid()))) {
        std::error_code closed;
        EXPECT_THAT(std::filesystem::read_symlink(open, closed).string(),
                    Not(testing::ContainsRegex("task-.*(live|db)$")));
    }
    kill(run.pid(), SIGINT);
    EXPECT_EQ(finish(run).exit.status, 130);
    EXPECT_EQ(runningTasks(), "");

    std::filesystem::remove(box / "hold");
    box.sweep({"wait.toml", "--resume"});
    expectWhole();
}

TEST_F(Spread, AJobThatCannotBeAskedAfterKeepsItsFolder) {
    box.sweep({"wait.toml", "--devices", "0,1"});
    box.write("sweeps.db.tasks/1/job", "77\n");
    box.variables["PATH"] = box / "nothing";
    EXPECT_THAT(box.plateau({"run", "wait.toml", "--resume"}).errors, HasSubstr("may still be running"));
    EXPECT_TRUE(std::filesystem::exists(box / "sweeps.db.tasks/1/job"));
}

TEST(Doctor, SaysWhatIsThereAndHowToGetTheRest) {
    Sandbox box;
    EXPECT_THAT(box.plateau({"doctor"}).output, testing::ContainsRegex("ok +C\\+\\+ compiler"));
    box.variables = {{"CXX", "/no/such/c++"}, {"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}};
    const Finished finished = box.plateau({"doctor"});
    EXPECT_EQ(finished.exit.status, 0);
    EXPECT_THAT(finished.output,
                AllOf(testing::ContainsRegex("missing +C\\+\\+ compiler"), HasSubstr("apt install g++"),
                      testing::ContainsRegex("missing +Display"), HasSubstr("NVIDIA driver"),
                      HasSubstr("NVRTC")));
}

} // namespace
} // namespace plateau::test
