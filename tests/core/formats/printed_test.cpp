// What a command prints.

#include "core/formats/printed/line_buffer.h"
#include "core/formats/printed/printed_table.h"
#include "core/formats/printed/table_finder.h"
#include "core/model/row_summary.h"
#include "tests/support/checks.h"

namespace plateau::test {
namespace {

using formats::PrintedRow;

/// The output arrives a few bytes at a time.
std::vector<PrintedRow> printedRows(std::string_view output,
                                    formats::PrintedTableReader reader = {{"bm"}, ""}) {
    formats::TableFinder finder;
    formats::LineBuffer lines([&](std::string_view line) { finder.take(line); });
    for (; !output.empty(); output.remove_prefix(std::min<std::size_t>(output.size(), 7)))
        lines.add(output.substr(0, 7));
    lines.finish();
    std::vector<PrintedRow> rows;
    for (const std::string& table : finder.tables())
        std::ranges::move(reader.read(table), std::back_inserter(rows));
    return rows;
}

std::vector<std::string> printedOutline(std::string_view output) {
    std::vector<std::string> lines;
    for (const auto& [group, row, echoes] : printedRows(output)) {
        std::string line =
            group.kernel + " " + group.shape + (group.device.empty() ? "" : " on " + group.device);
        for (const auto& entry : group.other)
            line += " " + entry.second;
        lines.push_back(line + ": " +
                        (row.status != Status::ok
                             ? std::string(statusName(row.status))
                             : fmt::format("{}{}{}", summaryOf(row)->median, group.metric.unit,
                                           group.metric.higherIsBetter ? " up" : "")));
    }
    return lines;
}

TEST(Printed, ColumnsGoByTheirHeadings) {
    const std::vector<std::pair<const char*, const char*>> outputs{
        {"k\t64\t1.5\t0.1\t5", "k 64: 1.5"},
        {"cc\t-O2\t-c\tx.c\t-o\nk\t64\t850us\t0.1\t5\n", "k 64: 0.85ms"},
        {"a\t1\t2\t3\t4\nkernel\tshape\tmedian\tspread\treps\nk\t64\t1.5\t0.1\t5\n", "k 64: 1.5"},
        {"kernel\tsize\tgflops\tspread\treps\nk\t512\t900\t0.1\t7\n", "k 512: 900GFLOP/s up"},
        {"kernel\tM\tN\tK\ttime_ms\nk\t1\t2\t3\t9.5\n", "k 1x2x3: 9.5ms"},
        {"kernel\ttime_ms\tgflops\tstddev\treps\nk\t9\t100\t0.1\t7\n", "k : 9ms"},
        {"kernel\tshape\ttokens/s\nk\t8\t12.5\n", "k 8: 12.5tokens/s up"},
        {"kernel\tshape\tmedian\tgpu_ms\tn\nk\t8\t2\t1\t7\n", "k 8: 2"},
        {"stage\ttime\nbuild\t3.5\nname\tshape\tmedian\nk\t8\t2\n", "k 8: 2"},
        {"kernel\tshape\tmedian\nsome\twords\there\n50%\r\033[1;32mk\033[0m\t8\t2\r\n", "k 8: 2"},
        {"kernel\tshape\tmedian\nk\t8\t1,5\n", "k 8: 1.5"},
        {"\"kernel\"\t\"shape\"\t\"median\"\n\"k\"\t\"8\"\t\"1.5\"\n", "k 8: 1.5"},
        {"kernel\tshape\tmedian\nk\t8\tnan\n", "k 8: launch failed"},
        {"kernel\tshape\tmedian\tok\nk\t8\t1\tfalse\n", "k 8: failed"},
        {"kernel\tshape\tmedian\tmatched\nk\t8\t1\tno\n", "k 8: wrong result"},
        {"kernel\tshape\tmedian\texit_code\nk\t8\t1\t2\n", "k 8: failed"},
        {"kernel\tshape\tmedian\tstatus\nk\t8\t1\tcached\n", "k 8: 1"},
        {"kernel\tshape\tmedian\thost\tvariant\tdevice\nk\t8\t1\tnode7\tbm32\t0\n", "k 8: 1"}};
    for (const auto& [output, expected] : outputs)
        EXPECT_THAT(printedOutline(output), ElementsAre(expected)) << output;
}

TEST(Printed, WhatTellsARunsLinesApartMakesGroups) {
    EXPECT_THAT(printedOutline("kernel\tshape\tmedian\tdevice\nk\t8\t1\tA100\nk\t8\t2\tT4\n"),
                ElementsAre("k 8 on A100: 1", "k 8 on T4: 2"));
    EXPECT_THAT(printedOutline("kernel\tdtype\tlayout\trun\tmedian\nk\tf16\tNN\t1\t1\nk\tf32\tNT\t2\t2\n"),
                ElementsAre("k  f16 NN: 1", "k  f32 NT: 2"));
}

TEST(Printed, OtherColumnsAreMeasurementsWithAUnitAndADirection) {
    const auto rows =
        printedRows("kernel\tbm\ttime_us\ttokens/s\tpower\tregs\tnote\nk\t2,4\t1500\t7\t90 W\t32\thot\n");
    EXPECT_THAT(rows.at(0).row.facts().measurements,
                ElementsAre(Measurement{{"tokens/s", "tokens/s", true}, 7}, Measurement{{"power", "W"}, 90},
                            Measurement{metricNamed(fact::registers), 32},
                            Measurement{{"time_us", "ms"}, 1.5}));
    EXPECT_EQ(rows.at(0).echoes.at("bm"), "2,4");
}

TEST(Printed, AHeaderThatIsNotUnderstoodIsBlamedByItsColumn) {
    for (const char* header : {"kernel\tshape\twidgets\tspread\treps", "foo\tbar\twidgets\tbaz\tqux"})
        EXPECT_THAT(errorOf([&] { printedRows(header + std::string("\nk\t8\t1.5\t0.1\t7\n")); }),
                    HasSubstr("widgets"));
}

TEST(Printed, ANumericStatusIsAnExitCodeOrIsRefused) {
    formats::PrintedTableReader exits({}, "");
    const auto statusOf = [](formats::PrintedTableReader& reader, const char* status) {
        return reader.read(fmt::format("kernel\tmedian\tstatus\nk\t1\t{}\n", status)).at(0).row.status;
    };
    EXPECT_EQ(statusOf(exits, "0"), Status::ok);
    EXPECT_EQ(statusOf(exits, "1"), Status::failed);
    formats::PrintedTableReader flags({}, "");
    EXPECT_EQ(statusOf(flags, "1"), Status::ok);
    EXPECT_THAT(errorOf([&] { statusOf(flags, "0"); }), HasSubstr("ok or exit_code"));
}

} // namespace

} // namespace plateau::test
