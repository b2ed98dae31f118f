#include "tests/core/formats/imported.h"

#include "core/formats/export.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "tests/support/paths.h"

#include <random>

namespace plateau::test {
namespace {

/// Makes sweeps with every field in use, and with names that a reader could mistake for something else.
class SweepMaker {
public:
    explicit SweepMaker(unsigned seed) : random_(seed) {}

    Sweep make() {
        Sweep sweep{.name = word(),
                    .createdAt = "2026-01-02T03:04:05.678Z",
                    .state = SweepState::finished,
                    .planned = chance(2)};
        sweep.about = {{"host", word()}};
        sweep.warnings = {{"odd", word()}};
        sweep.builds = {{"0123", word(), "abc", {{"flags", word()}}}, {"4e56"}};
        SweepIndex index(sweep);
        Lines names{"bm", "n", "time", "run", "kernel", "status", "=x", "#", "threads", "a b"};
        std::ranges::shuffle(names, random_);
        for (std::size_t axis = 0, count = 1 + random_() % 3; axis < count; ++axis)
            index.axis(names[axis]);
        const Metric metric =
            chance(4) ? Metric{"gflops", "GFLOP/s", true} : Metric{"time", chance(2) ? "ms" : ""};
        for (auto count = 1 + random_() % 3; count > 0; --count)
            index.group({.build = chance(2) ? "0123" : "4e56",
                         .kernel = word(),
                         .shape = "64x64",
                         .device = chance(2) ? word() : "",
                         .other = {{"status", chance(2) ? "f16" : "f32"}},
                         .metric = metric,
                         .flops = 1e9});
        for (auto count = 1 + random_() % 25; count > 0; --count)
            sweep.rows.push_back(row(sweep, index));
        return sweep;
    }

private:
    bool chance(unsigned in) { return random_() % in == 0; }
    double figure() { return std::exp(std::uniform_real_distribution(-8.0, 8.0)(random_)); }
    std::string word() {
        const Lines words{"gemm", "=1+1", "'@x",  "a,b;c", "say \"hi\"", "two\nlines",
                          "µ 漢", "-O3",  "make", "#1",    "total",      "a\tb"};
        return words[random_() % words.size()];
    }

    Row row(const Sweep& sweep, SweepIndex& index) {
        Row row{.group = static_cast<std::uint32_t>(random_() % sweep.groups.size())};
        Facts facts;
        facts.baseline = chance(12) ? "cuBLAS" : "";
        for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis) {
            const Value value =
                axis == 1 ? Value::word(word()) : Value(0.5 * static_cast<double>(random_() % 5));
            row.at.push_back(!facts.baseline.empty() || chance(20) ? noValue : index.value(axis, value));
        }
        if (chance(5)) {
            row.status = static_cast<Status>(1 + random_() % static_cast<unsigned>(Status::failed));
            facts.reason = word();
            facts.log = "\x1b[31m\\" + word();
        } else if (chance(3)) {
            row.given = {figure(), figure(), static_cast<SpreadKind>(random_() % 4), 5};
        } else {
            row.samples.resize(chance(30) ? 70 : 1 + random_() % 4);
            std::ranges::generate(row.samples, [&] { return figure(); });
            facts.conditions.assign(row.samples.size(),
                                    {"now", figure(), figure(), figure(), figure(), "power"});
        }
        for (const KnownMeasurement& known : knownMeasurements)
            facts.measure(known.name, chance(2) ? std::optional(figure()) : std::nullopt);
        for (auto* text : {&facts.takenAt, &facts.deviceId, &facts.codeHash, &facts.launch})
            *text = word();
        facts.outputVerified = chance(2);
        facts.buildVerified = chance(2);
        facts.measurements.push_back({{"median", "GB/s", true}, 1.5});
        facts.notes = {{"note", "16"}};
        row.details = std::make_shared<const Facts>(std::move(facts));
        return row;
    }

    std::mt19937 random_;
};

Lines sortedOutline(const Sweep& sweep) {
    Lines lines = outline(sweep);
    std::ranges::sort(lines);
    return lines;
}

TEST(Export, JsonRoundTripsEveryField) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        const Sweep sweep = SweepMaker(seed).make();
        const std::string json = exported(sweep, "a.json");
        SCOPED_TRACE(testing::Message() << "seed " << seed << ":\n" << json);
        const Sweep back = imported(json);
        ASSERT_EQ(exported(back, "a.json"), json);
        ASSERT_EQ(std::tie(back.name, back.createdAt, back.state, back.planned, back.builds, back.groups,
                           back.warnings),
                  std::tie(sweep.name, sweep.createdAt, sweep.state, sweep.planned, sweep.builds,
                           sweep.groups, sweep.warnings));
        ASSERT_EQ(back.aboutText("host"), sweep.aboutText("host"));
        ASSERT_TRUE(std::ranges::equal(back.axes, sweep.axes, [](auto& a, auto& b) {
            return a.name == b.name && a.values == b.values;
        }));
        ASSERT_TRUE(std::ranges::equal(back.rows, sweep.rows, [](const Row& a, const Row& b) {
            return std::tie(a.at, a.group, a.status, a.samples, a.given, a.facts()) ==
                   std::tie(b.at, b.group, b.status, b.samples, b.given, b.facts());
        }));
    }
}

TEST(Export, CsvRoundTripsEveryRow) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        const Sweep sweep = SweepMaker(seed).make();
        const std::string csv = exported(sweep, "a.csv");
        SCOPED_TRACE(testing::Message() << "seed " << seed << ":\n" << csv);
        const Sweep back = imported(csv);
        ASSERT_EQ(sortedOutline(back), sortedOutline(sweep));
        ASSERT_EQ(back.groups.at(0).metric, sweep.groups.at(0).metric);
        ASSERT_TRUE(std::ranges::equal(back.rows, sweep.rows, [](const Row& a, const Row& b) {
            return std::tuple(a.status, a.samples, a.given, a.facts().measured(fact::registers)) ==
                       std::tuple(b.status, b.samples, b.given, b.facts().measured(fact::registers)) &&
                   a.facts().reason == oneLine(b.facts().reason);
        }));
    }
}

TEST(Export, SweepTsvRoundTripsEveryConfiguration) {
    // Labels that all rows share are not written.
    const auto cellsOf = [](const Sweep& sweep) {
        Lines lines = outline(sweep);
        for (auto& line : lines)
            line.erase(0, line.find("| "));
        std::ranges::sort(lines);
        return lines;
    };
    for (unsigned seed = 0; seed < 300; ++seed) {
        const Sweep sweep = SweepMaker(seed).make();
        const std::string tsv = exported(sweep, "a.tsv");
        SCOPED_TRACE(testing::Message() << "seed " << seed << ":\n" << tsv);
        const Sweep back = imported(tsv);
        ASSERT_EQ(cellsOf(back), cellsOf(sweep));
        ASSERT_EQ(back.groups.at(0).metric.higherIsBetter, sweep.groups.at(0).metric.higherIsBetter);
    }
}

TEST(Export, AMeasuredSweepReadsTheSameFromEveryFormat) {
    const Sweep sweep = importFile(projectFile("tests/data/h100/padded-run2.csv"));
    const Reading before = analyse(sweep).groups.at(0).reading;
    for (const char* name : {"a.tsv", "a.csv", "a.JSON"}) {
        const Sweep back = imported(exported(sweep, name));
        const Reading after = analyse(back).groups.at(0).reading;
        EXPECT_EQ(std::tie(after.verdict, after.roles, after.noise),
                  std::tie(before.verdict, before.roles, before.noise))
            << name;
        EXPECT_EQ(after.terrain->pointOf(*after.pick), before.terrain->pointOf(*before.pick)) << name;
    }
}

TEST(Export, SweepTsvHasExactlyItsColumnsWhereTheySuffice) {
    const Sweep sweep = imported("kernel,bm,bn,bk,n,ms\ngemm,8,8,4,64,1\ngemm,8,8,4,64,3\ngemm,16,8,4,64,"
                                 "crashed\ncuBLAS,0,0,0,64,0.5\n");
    EXPECT_EQ(exported(sweep, "sweep.tsv"), "bm\tbn\tbk\tkernel\tshape\tmedian\tspread\treps\tunit\n"
                                            "8\t8\t4\tgemm\t64\t2\t1\t2\tms\n"
                                            "16\t8\t4\tgemm\t64\tcrashed\t\t\tms\n"
                                            "0\t0\t0\tcuBLAS\t64\t0.5\t\t1\tms\n");
}

TEST(Export, AWrongShapeStaysWrong) {
    const Sweep sweep = imported("bm,shape,ms\n32,992x8,1\n64,960x8,2\n", {.shape = "1000x8"});
    for (const char* name : {"a.tsv", "a.csv", "a.json"})
        EXPECT_THAT(outline(imported(exported(sweep, name))),
                    ElementsAre("1000x8 | bm=32: wrong shape", "1000x8 | bm=64: wrong shape"));
}

TEST(Export, TextThatASpreadsheetWouldRunStaysText) {
    const Sweep sweep =
        imported("+mode,offset,ms\n=SUM(A1),-1,1.5\n@x,-2,2.5\n-O3,-1,3.5\n=SUM(A1),-2,4.5\n");
    for (const auto& [name, separator] : {std::pair("a.csv", ','), std::pair("a.tsv", '\t')}) {
        const auto lines = split(exported(sweep, name), '\n');
        EXPECT_THAT(lines.at(0), testing::StartsWith("'+mode"));
        for (const auto& line : std::span(lines).subspan(1, 4)) {
            EXPECT_THAT(split(line, separator).at(0), testing::AnyOf("'=SUM(A1)", "'@x", "'-O3"));
            EXPECT_THAT(split(line, separator).at(1), testing::AnyOf("-1", "-2"));
        }
    }
}

TEST(Export, AnUnknownExtensionOrABrokenRowIsRefused) {
    const Sweep sweep = imported("x,ms\n1,1.5\n");
    EXPECT_THROW(exported(sweep, "a.xlsx"), Error);
    const std::string json = exported(sweep, "a.json");
    EXPECT_THAT(refusal(replaceAll(json, "\"group\": 0", "\"group\": 3")),
                HasSubstr("row 1: there is no group '3'"));
    EXPECT_THAT(refusal(replaceAll(json, "[1.5]", "[-1.5]")), HasSubstr("row 1: it is ok, but '-1.5'"));
}

} // namespace
} // namespace plateau::test
