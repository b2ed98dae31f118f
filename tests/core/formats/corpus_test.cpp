// Real files of other tools, against their manifest and the worked examples of the reading.

#include "tests/core/formats/imported.h"

#include "core/report/wording.h"
#include "core/support/files.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"

namespace plateau::test {
namespace {

class Corpus : public testing::Test {
protected:
    void SetUp() override {
        if (!corpusFile("MANIFEST.tsv"))
            GTEST_SKIP() << "the corpus of other tools' files is absent; PLATEAU_CORPUS names its folder";
    }

    static Sweep load(const std::string& name) { return importFile(corpusFile(name).value()); }
};

/// The least median of each group, baselines included, since the manifest counts them as rows.
std::vector<double> leastMedians(const ConfigurationTable& table) {
    std::vector<double> least;
    for (const GroupConfigurations& group : table.groups()) {
        least.push_back(HUGE_VAL);
        for (const auto* configurations : {&group.configurations, &group.baselines})
            for (const Configuration& configuration : *configurations)
                if (configuration.status == Status::ok)
                    least.back() = std::min(least.back(), configuration.summary.median);
    }
    return least;
}

TEST_F(Corpus, EveryFileGivesItsCountsAndBestValue) {
    const std::map<std::string, double> milliseconds{{"ns", 1e-6}, {"us", 1e-3}, {"ms", 1}, {"s", 1e3}};
    const auto lines = split(trim(readFile(*corpusFile("MANIFEST.tsv"))), '\n');
    ASSERT_GT(lines.size(), 1U);
    for (const auto& line : std::span(lines).subspan(1)) {
        const auto fields = split(line, '\t');
        SCOPED_TRACE(fields.at(0));
        const Analysis analysis = analyse(load(fields.at(0)));
        EXPECT_EQ(std::to_string(analysis.table->configurations()), fields.at(5));
        EXPECT_EQ(std::to_string(analysis.table->failed()), fields.at(6));
        // The manifest pools this file's three kernels, which Plateau keeps apart.
        EXPECT_EQ(std::to_string(analysis.groups.size()),
                  fields.at(0) == "adhoc/gemm_blocksize_baseline_row.csv" ? "3" : fields.at(8));
        if (const auto best = parseNumber(fields.at(10))) {
            const double expected = *best * milliseconds.at(split(fields.at(7), ',').back());
            EXPECT_THAT(leastMedians(*analysis.table),
                        testing::Contains(testing::DoubleNear(expected, expected * 1e-5)));
            EXPECT_EQ(analysis.groups.at(0).grid->terrain().metric().unit, "ms");
        }
    }
}

TEST_F(Corpus, T4AgreesWithTheFilesThatItRepeats) {
    const auto withoutGroups = [](const std::string& name) {
        Sweep sweep = load(name);
        sweep.groups.assign(sweep.groups.size(), {});
        return outline(std::move(sweep));
    };
    EXPECT_EQ(withoutGroups("t4/convolution_a100_T4.json.gz"),
              withoutGroups("kernel_tuner/convolution_a100.json.gz"));
    EXPECT_EQ(withoutGroups("t4/ktt_coulomb_rtx2080ti_T4.json"), withoutGroups("ktt/coulomb_rtx2080ti.json"));
}

TEST_F(Corpus, EveryFileSurvivesEveryExport) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*corpusFile(""))) {
        if (!entry.is_regular_file() || entry.path().parent_path() / "" == *corpusFile(""))
            continue;
        const Sweep sweep = importFile(entry.path());
        if (sweep.rows.empty() || sweep.rows.size() > 5000)
            continue;
        for (const char* name : {"a.json", "a.csv"})
            EXPECT_TRUE(outline(imported(exported(sweep, name))) == outline(sweep))
                << entry.path() << " as " << name;
        const Analysis before = analyse(sweep);
        const Analysis after = analyse(imported(exported(sweep, "a.tsv")));
        EXPECT_EQ(leastMedians(*after.table), leastMedians(*before.table)) << entry.path();
        EXPECT_EQ(after.table->failed(), before.table->failed()) << entry.path();
    }
}

TEST_F(Corpus, TheTrapOfATenAxisGemmIsInItsHeadline) {
    const GroupAnalysis group = analyse(load("kernel_tuner/gemm_rtx3090.json.gz")).groups.at(0);
    EXPECT_EQ(group.reading.verdict, Verdict::plateau);
    EXPECT_EQ(group.reading.pick, group.reading.best);
    EXPECT_EQ(placeOf(*group.grid, group.reading.pick), "128,128");
    EXPECT_THAT(headline(*group.grid, group.reading), testing::EndsWith("MDIMC = 8 costs +435 %"));
}

TEST_F(Corpus, TheFastestConvolutionIsALonePeak) {
    const View view{.axes = {"block_size_x", "block_size_y", "tile_size_y"}};
    const GroupAnalysis group = analyse(load("kernel_tuner/convolution_a100.json.gz"), view).groups.at(0);
    EXPECT_EQ(placeOf(*group.grid, group.reading.pick), "32,4,3");
    EXPECT_THAT(headline(*group.grid, group.reading), testing::StartsWith("Lone peak"));
}

TEST_F(Corpus, AParameterThatNeverReachedTheBinaryIsFlat) {
    EXPECT_EQ(analyse(load("hyperfine/cuda_block_size_flat_a.json")).groups.at(0).reading.verdict,
              Verdict::flat);
}

} // namespace
} // namespace plateau::test
