// What the window explains, and the steps that it offers.

#include "tests/ui/driver.h"
#include "tests/ui/explore_tests.h"

#include "core/report/findings.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/compare/pair_table.h"
#include "ui/panels/fact_table.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>
#include <QTableView>

namespace plateau::test {
namespace {

QString findingsText(WindowUser& user) {
    user.settle();
    QStringList sentences;
    for (const QLabel* label : user.find<QWidget>("findings").findChildren<QLabel*>())
        if (label->isVisible())
            sentences << label->text();
    return sentences.join('\n').replace(QChar::Nbsp, ' ');
}

/// A benchmark that logs its BM and reports `$time`, which `choice` sets.
QString benchmarkWith(const std::filesystem::path& file, const std::string& choice) {
    writeFile(file,
              "echo $BM >> \"$0.log\"\n" + choice +
                  "\nprintf 'kernel\\tshape\\tmedian\\tspread\\treps\\nk\\t1\\t%s\\t0.01\\t5\\n' $time\n");
    return ui::qs(file.string());
}

} // namespace

void ExploreTests::explainsEdgesAndFindings() {
    WindowUser user(scratch("sweeps.db"));
    user.open(h100File("padded-run2.csv"));
    QStringList causes;
    for (const auto& line : user.find<ui::FactTable>("edges").lines())
        causes << line.cause;
    QVERIFY2(causes.contains("cause unknown") && !causes.filter("blocks per SM").isEmpty(),
             qUtf8Printable(causes.join("; ")));

    user.clickTab("inspectorTabs", "Findings");
    const QString text = findingsText(user);
    for (const Edge& edge : user.scene().reading().edges)
        QVERIFY(text.contains(ui::qs(edgeSentence(user.scene().reading(), edge))));
    QVERIFY(text.startsWith("What to do next") && text.contains("borderline"));
    user.open(h100File("block-sizes.csv"));
    QVERIFY(findingsText(user).contains("Block sizes"));
}

void ExploreTests::showsAnEdgesCountersAndTheRoofline() {
    WindowUser user(scratch("sweeps.db"));
    user.open(projectFile("tests/data/planted/recorded/conflicts.json.gz"));
    QTRY_COMPARE(user.find<ui::FactTable>("edges").lines().at(0).cause, "bank conflicts");
    QTest::mouseClick(&user.find<ui::FactTable>("edges"), Qt::LeftButton, {}, {5, 5});
    const auto rows = user.find<ui::PairTable>("counterPair").rows();
    QVERIFY(rows.at(0) == (Difference{"knob", {"1", "0"}}));
    QVERIFY(std::ranges::count(std::span(rows).first(6), Difference{"bank conflicts", {"105 k", "65.6 M"}}) ==
            1);
    QVERIFY(user.text("why").contains("conflicts rise"));
    user.click("copyNcu");
    QVERIFY(QApplication::clipboard()->text().contains("--axis knob=0"));

    user.open(projectFile("docs/gallery/data/bf16-profiled.json.gz"));
    user.press(QKeySequence("F7"));
    QTRY_VERIFY(user.text("why").contains("L2 traffic rises"));
    user.press(QKeySequence("F7"));
    QTRY_VERIFY(user.text("why").contains("wait longer for global memory"));
    for (const auto& [keys, words] : {std::pair("Ctrl+Shift+F", "bound by the tensor pipe"),
                                      {"Ctrl+Shift+J", "None wins on energy"},
                                      {"Ctrl+Shift+N", "The cliff at bk = 32"}}) {
        user.press(QKeySequence(keys));
        QTRY_VERIFY(user.figure().figure().text().headline.contains(words));
    }
}

void ExploreTests::ranksAndPinsAxes() {
    const Sweep sweep =
        madeUpSweep({countingAxis("bm", 1, 3), countingAxis("bn", 1, 3), countingAxis("unroll", 1, 70)},
                    [](const auto& at) { return at[2] * (10 + at[1]); });
    storeSweeps(scratch("sweeps.db"), {&sweep});
    WindowUser user(scratch("sweeps.db"));
    user.open(scratch("sweeps.db"));
    const auto& across = user.find<QComboBox>("xAxis");
    QCOMPARE(across.itemText(0) + across.itemText(1) + across.itemText(2), "unrollbnbm");
    QCOMPARE(across.itemData(2, ui::asideRole).toString(), "explains 0 %");

    user.press(QKeySequence("Ctrl+D"));
    user.click("strongest");
    user.settle();
    QVERIFY((user.scene().arrangement() == ui::Arrangement{"unroll", "bn", "bm"}));
    user.choose("xAxis", "bm");
    user.choose("panelAxis", "none");
    user.pickIn(*user.find<QPushButton>("others").menu(), {"Pin unroll", "a value"});
    user.type("pinValue", "71");
    QCOMPARE(user.text("problem"), "No row has this value.");
    user.type("pinValue", "70");
    user.click("confirm");
    QTRY_COMPARE(user.fact("median"), "770.0 ms");
}

void ExploreTests::retreatsFromTooManyCells() {
    Sweep sweep{.name = "wide",
                .axes = {countingAxis("a", 1, 1500), countingAxis("b", 1, 1500), countingAxis("c", 1, 2)},
                .groups = {{}}};
    for (std::uint32_t i = 0; i < 3000; ++i)
        sweep.rows.push_back(
            {.at = {i % 1500, (i * 7 + i / 1500) % 1500, i / 1500}, .samples = {1.0 + i % 1500}});
    storeSweeps(scratch("sweeps.db"), {&sweep});
    WindowUser user(scratch("sweeps.db"));
    user.open(scratch("sweeps.db"));
    const ui::Arrangement before = user.scene().arrangement();
    user.choose("yAxis", "b");
    QVERIFY(user.banners().lastReport().value().text.contains("cells"));
    QVERIFY(user.scene().arrangement() == before);
    QCOMPARE(user.find<QComboBox>("yAxis").currentText(), ui::qs(before.y));
    user.choose("xAxis", "b");
    QCOMPARE(user.scene().arrangement().x, "b");
}

void ExploreTests::opensARandomSearchOnTheAxesThatFit() {
    Sweep sweep{.name = "random",
                .axes = {countingAxis("bm", 1, 200), countingAxis("bn", 1, 200), countingAxis("bk", 1, 200)},
                .groups = {{}}};
    for (std::uint32_t i = 0; i < 600; ++i)
        sweep.rows.push_back(
            {.at = {i % 200, (i * 7 + i / 200) % 200, (i * 13 + i / 200 * 5) % 200}, .samples = {1.0 + i}});
    storeSweeps(scratch("sweeps.db"), {&sweep});
    WindowUser user(scratch("sweeps.db"));
    user.open(scratch("sweeps.db"));
    QVERIFY((user.scene().arrangement() == ui::Arrangement{"bk", "bm", ""}));
    user.choose("xAxis", "bn");
    QVERIFY((user.scene().arrangement() == ui::Arrangement{"bn", "bm", ""}));
}

void ExploreTests::switchesFiguresMetricsAndColours() {
    Sweep sweep = importFile(h100File("padded-run2.csv"));
    sweep.groups.at(0).flops = 2.0 * 3072 * 3072 * 3072;
    sweep.rows.push_back({.at = {noValue, noValue, noValue},
                          .samples = {1.26, 1.26, 1.26},
                          .details = std::make_shared<const Facts>(Facts{.baseline = "library"})});
    storeSweeps(scratch("sweeps.db"), {&sweep});
    WindowUser user(scratch("sweeps.db"));
    user.open(scratch("sweeps.db"));
    user.choose("metric", "TFLOP/s");
    QCOMPARE(user.fact("median"), "36.82 TFLOP/s");
    user.choose("metric", "share");
    QVERIFY2(user.fact("median").startsWith("80.0"), qUtf8Printable(user.fact("median")));
    user.choose("colour", "blocks per SM");
    QCOMPARE(user.scene().scale().label(user.cell(16, 16, 4), false), "12");

    user.open(h100File("block-sizes.csv"));
    user.clickTab("kinds", "Block sizes");
    QCOMPARE(user.figure().kind(), ui::FigureKind::blockSize);
    user.pickMenu({"View", "Elements"});
    user.type("elements", "0");
    QVERIFY(user.text("problem").contains("at least one"));
    user.type("elements", "2^24");
    user.click("confirm");
    QTRY_COMPARE(user.find<QComboBox>("metric").currentText(), "cost per element");
    user.clickTab("kinds", "Map");
    QCOMPARE(user.figure().kind(), ui::FigureKind::overview);
    user.pickMenu({"View", "Axis of the problem", "blocks"});
    QCOMPARE(user.figure().kind(), ui::FigureKind::sizes);
}

void ExploreTests::checksTheUsersRules() {
    WindowUser user(scratch("sweeps.db"));
    user.open(h100File("padded-run2.csv"));
    user.press(QKeySequence("Ctrl+D"));
    user.click("editRules");
    auto& lines = user.find<QPlainTextEdit>("rules");
    QTest::keyClicks(&lines, "square: bm = 2 * 64, bn = 128, bk = 32");
    QTRY_VERIFY(user.text("outcomes").contains("plateau"));
    QTest::keyClick(&lines, Qt::Key_Return);
    QTest::keyClicks(&lines, "bm");
    QTRY_VERIFY(user.text("problem").startsWith("Line 2: 'bm' is not a rule"));
    QTest::keyClicks(&lines, " = warps");
    QTRY_VERIFY(user.text("problem").startsWith("Line 2:") && user.text("problem").contains("warps"));
    QVERIFY(!user.find<QPushButton>("confirm").isEnabled());
    QTest::keyClicks(&lines, "\b\b\b\b\b16");
    user.click("confirm");
    QVERIFY(findingsText(user).contains("square"));
    QCOMPARE(user.scene().grid().view().rules.size(), 2U);

    user.press(QKeySequence("F5"));
    user.settle();
    user.press(QKeySequence("Ctrl+U"));
    QCOMPARE(user.find<QPlainTextEdit>("rules").toPlainText(),
             "square: bm = 2 * 64, bn = 128, bk = 32\nbm = 16");
}

void ExploreTests::measuresARulesPoint() {
    WindowUser user(scratch("sweeps.db"));
    user.startCommand(benchmarkWith(scratch("bench.sh"), "time=2; [ $BM -lt 3 -o $BM -gt 7 ] && time=4"),
                      "2,3,5,7,8");
    user.awaitEnd(SweepState::finished);
    user.press(QKeySequence("Ctrl+U"));
    QTest::keyClicks(&user.find<QPlainTextEdit>("rules"), "half: bm = 12 / 2");
    user.click("confirm");
    user.settle();
    QVERIFY(user.scene().rules().at(0).landing == Landing::unmeasured);
    user.clickRemedy("Measure the rule");
    user.await("the rule's cell", [&] { return user.measuredCells() == 6; });
    user.awaitEnd(SweepState::finished);
    QVERIFY(user.scene().reading().onPlateau(*user.scene().rules().at(0).configuration));
    QCOMPARE(listSweeps(scratch("sweeps.db")).size(), 1U);
}

void ExploreTests::tellsASpikeFromLuck() {
    WindowUser user(scratch("sweeps.db"));
    user.startCommand(benchmarkWith(scratch("bench.sh"),
                                    "time=2; [ $BM = 4 ] && [ $(grep -c 4 \"$0.log\") = 1 ] && time=1"),
                      "1..7");
    user.awaitEnd(SweepState::finished);
    QCOMPARE(user.scene().reading().spikes.size(), 1U);
    const std::size_t before = user.model().table()->sweep().rows.size();
    user.clickRemedy("Measure the spike");
    user.await("more rows", [&] { return user.model().table()->sweep().rows.size() > before; });
    user.awaitEnd(SweepState::finished);
    QCOMPARE(listSweeps(scratch("sweeps.db")).size(), 1U);
    const std::string log = readFile(scratch("bench.sh.log"));
    QVERIFY(std::ranges::count(log, '3') > 1 && std::ranges::count(log, '5') > 1 &&
            std::ranges::count(log, '7') == 1);
    QVERIFY(std::ranges::any_of(user.banners().warnings(),
                                [](const ui::Notice& notice) { return notice.text.contains("luck"); }));

    writeFile(scratch("bench.sh"), "exit 0\n");
    user.press(QKeySequence("Ctrl+Shift+M"));
    QTRY_VERIFY(user.banners().lastReport() &&
                user.banners().lastReport()->text.contains("bench.sh was edited"));
}

void ExploreTests::measuresImportedRowsWithACommand() {
    writeFile(scratch("t.csv"), "bm,time_ms\n8,3\n16,2\n32,1\n64,4\n");
    const QString script = benchmarkWith(scratch("bench.sh"), "time=$BM");
    WindowUser user(scratch("sweeps.db"));
    user.open(scratch("t.csv"));
    user.press(QKeySequence("Ctrl+T"));
    auto& table = user.find<QTableView>("rows");
    QTRY_COMPARE(table.currentIndex().row(), 0);
    QTest::keyClick(&table, Qt::Key_Down, Qt::ShiftModifier);
    user.pickMenu({"Sweep", "Measure the selection"});
    user.type("command", "make && ./bench");
    QVERIFY(user.text("problem").contains("sh -c"));
    user.type("command", "sh '" + script + "'");
    user.click("confirm");
    user.awaitEnd(SweepState::finished);
    QCOMPARE(user.measuredCells(), 2U);
    QCOMPARE(user.fact("median"), "16.00");
    QCOMPARE(user.workspace.library().rowCount(), 2);
}

void ExploreTests::neverShowsTheMapBehindTheHeadline() {
    WindowUser user(scratch("sweeps.db"));
    user.open(h100File("padded-run2.csv"));
    // What the map holds as a frame is painted, read without the redraw that asking the view would do.
    struct Witness : QObject {
        std::function<void()> look;
        bool eventFilter(QObject* /*watched*/, QEvent* event) override {
            if (event->type() == QEvent::Paint)
                look();
            return false;
        }
    } witness;
    const ui::Figure& figure = user.figure().figure();
    int frames = 0;
    int behind = 0;
    witness.look = [&] {
        ++frames;
        behind += figure.layout().panels.size() == user.scene().panels() ? 0 : 1;
    };
    user.find<QLabel>("headline").installEventFilter(&witness);
    for (const char* axis : {"bm", "bk", "", "bn"}) {
        user.model().placeAxis(ui::AxisPlace::panels, axis);
        user.settle();
    }
    QVERIFY(frames > 0);
    QCOMPARE(behind, 0);
}

} // namespace plateau::test
