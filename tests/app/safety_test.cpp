// Nothing typed is ignored, nothing is destroyed or leaked, and the gate passes only what it measured.

#include "core/store/sqlite.h"
#include "core/support/secrets.h"
#include "tests/app/backend_fixture.h"

namespace plateau::test {
namespace {

class Safety : public testing::Test {
protected:
    Finished plateau(const std::string& words) const { return box.plateau(splitWords(words)); }
    void writeBench(const std::string& body) const {
        box.writeScript("bench", "printf 'kernel\\tshape\\tmedian\\tspread\\treps\\n'\n" + body);
    }
    void writeSpec(const std::string& top, const std::string& prints = "took 1.5",
                   const std::string& more = "pattern = 'took ([0-9.]+)'") const {
        box.write("s.toml", top +
                                "\naxes = { a = [4, 16, 64], b = [4, 8, 16], layout = ['row'] "
                                "}\n[command]\nrun = ['echo', '" +
                                prints + "']\n" + more);
    }

    static constexpr const char* line = "printf 'k\\t8\\t%s\\t0.001\\t9\\n' ";
    Sandbox box;
};

TEST_F(Safety, ComparisonsChainAsInPython) {
    for (const auto& [constraint, pruned] : {std::pair("64 <= a * b <= 256", 4U),
                                             {"a == b == 16", 8U},
                                             {"(a < b) == (b < 16) && 1 < min(a, 0 < b < 9 ? 2 : 0)", 8U}}) {
        writeSpec(fmt::format("constraints = ['{}']", constraint));
        EXPECT_EQ(analyse(box.sweep({"s.toml"})).table->pruned(), pruned) << constraint;
    }
}

TEST_F(Safety, AWordThatItsAxisLacksIsAnError) {
    writeSpec("constraints = [\"layout != 'col'\"]");
    EXPECT_THAT(plateau("run s.toml").errors,
                HasSubstr("s.toml:1: constraints: 'col' is no value of layout"));
    EXPECT_EQ(analyse(box.sweep({"s.toml", "--axis", "layout=row,col"})).table->pruned(), 9U);
}

TEST_F(Safety, ADeepKeyIsRefused) {
    box.write("s.toml", "description = '" + std::string(99, '.') + "'\n" +
                            join(std::vector<std::string>(100'000, "\"a,\""), ".") + " = 1");
    EXPECT_THAT(plateau("check s.toml").errors, HasSubstr("s.toml:2: a key has more than the limit of 32"));
}

TEST_F(Safety, APatternCanCaptureARate) {
    for (const auto& [prints, more] : {std::pair("reached {a}.5 GFLOPS", "pattern = 'reached ([0-9.]+)'"),
                                       {"2 ms, GFLOPS: {a}.5", "pattern = ': ([0-9.]+)'"},
                                       {"got {a}.5", "pattern = 'got ([0-9.]+)'\nunit = 'GFLOP/s'"}}) {
        writeSpec("", prints, more);
        EXPECT_EQ(box.sweep({"s.toml"}).groups.at(0).metric, (Metric{"throughput", "GFLOP/s", true}))
            << prints;
    }
}

TEST_F(Safety, AFlagWorksOrIsRefused) {
    writeSpec("", "took {a}");
    box.sweep({"s.toml"});
    EXPECT_THAT(plateau("report sweeps.db --better higher --json").output,
                HasSubstr("\"higher_is_better\": true"));
    EXPECT_THAT(plateau("report sweeps.db --unit us --json").output, HasSubstr("\"median\": 0.004,"));
    writeSpec("", "took {a}", "pattern = 'took ([0-9.]+)'\nunit = 'ms'");
    box.sweep({"s.toml"});
    for (const auto& [command, flag] : {std::pair("report sweeps.db", "--better higher"),
                                        {"report sweeps.db", "--unit us"},
                                        {"report sweeps.db", "--column a=ignored"},
                                        {"export sweeps.db -o a.csv", "--separator tab"},
                                        {"compare sweeps.db sweeps.db", "--shape 8"},
                                        {"run s.toml", "--jobs 2"},
                                        {"run gemm-cpu", "--device 1"},
                                        {"run gemm-cpu --compile-only", "--json"}}) {
        const Finished finished = plateau(fmt::format("{} {}", command, flag));
        EXPECT_EQ(finished.exit.status, 2) << flag;
        EXPECT_THAT(finished.errors, HasSubstr(splitWords(flag).front()));
    }
}

TEST_F(Safety, AValueNeverBecomesCode) {
    for (const char* command : {"bash -c -- 'echo {w}'", "bash -c -o pipefail -e {w}",
                                "flock lock --command {w}", "flock lock --command={w}", "env -S{w}", "make"})
        EXPECT_THAT(plateau(std::string("run --axis 'w=$(touch ran)' -- ") + command).errors,
                    HasSubstr("would become code"))
            << command;
    EXPECT_THAT(plateau("run --axis 'w=a[$(touch ran)]' -- bash -c 'echo $((W))'").errors,
                HasSubstr("would become code"));
    EXPECT_TRUE(plateau("run --axis 'w=$(touch ran)' -- sh -c 'echo \"$1\"' sh {w}").exit.succeeded());
    EXPECT_FALSE(exists(box / "ran"));
}

TEST_F(Safety, NoOutputReplacesASourceOrADatabase) {
    const std::string table = "| bm | time_ms |\n|---|---|\n| 1 | 1.0 |\n| 2 | 1.5 |\n";
    box.write("a.md", table);
    std::filesystem::create_symlink("a.md", box / "link.html");
    for (const char* name : {"kept.json", "kept.html"})
        plateau(std::string("import a.md --db ") + name);
    for (const char* command :
         {"report a.md --markdown ./a.md", "report a.md --html link.html",
          "compare a.md a.md --markdown a.md", "export a.md -o kept.json", "report a.md --html kept.html"})
        EXPECT_THAT(plateau(command).errors, HasSubstr("write to another file")) << command;
    EXPECT_EQ(readFile(box / "a.md"), table);
    EXPECT_TRUE(isDatabase(box / "kept.json") && isDatabase(box / "kept.html"));
}

TEST(Secrets, AreMaskedAndKernelsOwnWordsAreNot) {
    for (const char* text :
         {"HF_TOKEN=SEKRETone ./b", "./b --token SEKRETone", "--api-key='SEKRET one'",
          "https://me:SEKRET@host/x", "https://SEKRET@host/x", "GET /?a=1&access_token=SEKRETone&b=2",
          "Authorization: Bearer SEKRETone", "{\"password\": \"SEKRET\"}", "curl -u me:SEKRET x",
          "using hf_SEKRETabcdefghijklmnopqrstuv now", "AWS_SECRET_ACCESS_KEY = SEKRET/1",
          "-----BEGIN RSA PRIVATE KEY-----\nSEKRET\n-----END"}) {
        const std::string masked = maskSecrets(text);
        EXPECT_THAT(masked, AllOf(HasSubstr(maskedSecret), Not(HasSubstr("SEKRET")))) << text;
        EXPECT_EQ(maskSecrets(masked), masked);
    }
    for (const char* text : {"--max-tokens 131072 --tokens=4096", "-DSORT_KEY=uint64_t",
                             "--per-token dynamic", "TOKEN=64 --key {bk}", "ssh://git@host/x",
                             "error: expected ';' before '}' token", "unexpected token: identifier",
                             "std::pass::token::value_type", "docker -u 1000:1000", "--token $TOKEN"})
        EXPECT_EQ(maskSecrets(text), text);
}

TEST_F(Safety, SecretsAreNeverStoredAndTheSweepStillGoesOn) {
    writeBench(std::string("echo \"$API_KEY $2\" >&2; echo $2 >> given; [ $X = 2 ] && exit 1\n") + line +
               "1");
    box.variables["API_KEY"] = "SEKRETenv";
    box.sweep(splitWords("--axis x=1,2 -- ./bench --token SEKRETflag"));
    EXPECT_EQ(box.sweep(splitWords("--axis x=3 --resume -- ./bench --token SEKRETrenewed")).id, 1);
    EXPECT_THAT(plateau("next sweeps.db --at x=1").errors, HasSubstr("was not stored"));
    EXPECT_THAT(plateau("next sweeps.db --at x=1 -- ./bench --token SEKRETthird").errors,
                HasSubstr("sweeps.db#1"));
    EXPECT_EQ(box.lines("given").back(), "SEKRETthird");
    EXPECT_EQ(readFile(box.database()).find("SEKRET"), std::string::npos);

    // As an earlier release would have left it.
    sql::Connection(box.database(), false)
        .script("DROP TRIGGER rows_are_evidence; UPDATE rows SET log = 'sent SEKRETold';"
                "UPDATE sweeps SET request = replace(request, '[masked]', 'SEKRETold'); UPDATE builds SET "
                "parts = replace(parts, '[masked]', 'SEKRETold')");
    plateau("export sweeps.db -o all.json");
    EXPECT_THAT(readFile(box / "all.json") + plateau("report sweeps.db").output,
                AllOf(HasSubstr("sent [masked]"), Not(HasSubstr("SEKRET"))));
}

TEST_F(Safety, TheGateDoesNotPassWhatVanished) {
    writeBench(std::string(line) + "2; [ -e broken ] || printf 'other\\t8\\t1\\t0.001\\t9\\n'");
    box.sweep(splitWords("--axis x=1..4 -- ./bench"));
    box.sweep(splitWords("--axis x=1..3 -- ./bench"));
    box.write("broken", "");
    box.sweep(splitWords("--axis x=1..4 -- ./bench"));
    for (const auto& [rest, status] :
         {std::pair("#1", 0), {"#2", 3}, {"#3", 3}, {"#2 --where x=2", 0}, {"#3 --where kernel=k", 0}})
        EXPECT_EQ(
            plateau(std::string("compare --fail-on-regression sweeps.db#1 sweeps.db") + rest).exit.status,
            status)
            << rest;
}

TEST_F(Safety, AnExportGatesAsItsSourceDoes) {
    writeBench(std::string(line) + "2ms");
    box.sweep(splitWords("--axis x=1..4 -- ./bench"));
    sql::Connection(box.database(), false).script("UPDATE sweeps SET state = 'stopped'");
    for (const std::string file : {"a.tsv", "a.csv", "a.json"}) {
        plateau("export sweeps.db -o " + file);
        EXPECT_EQ(plateau(fmt::format("compare --fail-on-regression {0} {0}", file)).exit.status, 3) << file;
        EXPECT_THAT(plateau("report " + file).output,
                    AllOf(HasSubstr("2.000 ms"), HasSubstr("build unverified · output unverified")));
    }
}

} // namespace

} // namespace plateau::test
