// The table of rows, and what can be copied.

#include "tests/ui/driver.h"
#include "tests/ui/explore_tests.h"

#include "ui/panels/row_table.h"
#include "ui/plots/slices/samples_view.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>
#include <QTableView>

namespace plateau::test {
namespace {

/// Opens a source with its table showing.
class TableUser : public WindowUser {
public:
    TableUser(const std::filesystem::path& database, const std::string& source) : WindowUser(database) {
        open(source);
        click("toggleRows");
        listed();
    }

    QTableView& table() { return find<QTableView>("rows"); }
    void listed() {
        settle();
        await("the rows", [&] { return !find<ui::RowTable>().rows().busy(); });
    }
    int column(const QString& nameStart) {
        int index = 0;
        while (index < table().model()->columnCount() &&
               !table().model()->headerData(index, Qt::Horizontal).toString().startsWith(nameStart))
            ++index;
        return index;
    }
    QModelIndex at(int line, const QString& name) { return table().model()->index(line, column(name)); }
    QString entry(int line, const QString& name) { return at(line, name).data().toString(); }
    /// Top to bottom, with spaces between.
    QString entries(const QString& name) {
        QStringList all;
        for (int line = 0; line < table().model()->rowCount(); ++line)
            all << entry(line, name);
        return all.join(' ');
    }
    void clickLine(int line, Qt::KeyboardModifiers keys = {}) {
        const QModelIndex index = table().model()->index(line, 0);
        table().scrollTo(index);
        QTest::mouseClick(table().viewport(), Qt::LeftButton, keys, table().visualRect(index).center());
        settle();
    }
    void clickHeader(const QString& name) {
        QHeaderView* header = table().horizontalHeader();
        const int index = column(name);
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(index) + header->sectionSize(index) / 2, 5});
        listed();
    }
    QString filter(const QString& terms) {
        type("rowFilter", terms);
        listed();
        return text("rowCount");
    }
};

} // namespace

void ExploreTests::tableAndMapFollowEachOther() {
    TableUser user(scratch("sweeps.db"), h100File("padded-run2.csv"));
    QTableView& table = user.table();
    QCOMPARE(user.text("rowCount"), "320 rows");
    QCOMPARE(user.entry(table.currentIndex().row(), "standing"), "steadiest pick");
    QVERIFY(table.viewport()->rect().contains(table.visualRect(table.currentIndex())));

    QTest::mouseClick(&user.figure(), Qt::LeftButton, {}, user.centreOf(user.cell(192, 48, 16)));
    const int line = table.currentIndex().row();
    QCOMPARE(user.entry(line, "bm") + user.entry(line, "bn") + user.entry(line, "bk"), "1924816");
    QVERIFY(table.viewport()->rect().contains(table.visualRect(table.currentIndex())));

    QTest::keyClick(&table, Qt::Key_Down);
    QCOMPARE(user.text("cellName"), "Tile 32×192×4");
    QCOMPARE(user.figure().exportOptions().through, user.scene().grid().pointAt(user.cell(32, 192, 4)));
    QCOMPARE(user.fact("median"), user.entry(line + 1, "median") + " ms");
    user.clickLine(0);
    QCOMPARE(user.model().selected(), user.cell(64, 128, 32));
    QCOMPARE(median(user.find<ui::SamplesView>("samples").samples()), 1.57462);

    QCOMPARE(user.filter("standing=borderline"), "3 of 320 rows");
    QCOMPARE(user.model().selected(), user.cell(64, 128, 32));
    QTest::keyClick(&user.find<QSlider>("tolerance"), Qt::Key_Home);
    user.listed();
    QCOMPARE(static_cast<std::size_t>(table.model()->rowCount()),
             user.scene().reading().withRole(Role::borderline).size());
    user.press(QKeySequence("Ctrl+T"));
    QVERIFY(!user.shows("rows"));
}

void ExploreTests::tableSortsOnRawValues() {
    writeFile(scratch("t.csv"),
              "bm,status,time_ms\n8,ok,100\n16,ok,9.00002\n32,failed,\n64,ok,9.00001\n128,ok,20\n");
    TableUser user(scratch("sweeps.db"), scratch("t.csv"));
    const auto selected = user.model().selected();
    user.clickHeader("median");
    QCOMPARE(user.entry(0, "median"), user.entry(1, "median"));
    QCOMPARE(user.entries("bm"), "64 16 128 8 32");
    user.clickHeader("median");
    QCOMPARE(user.entries("bm"), "8 128 16 64 32");
    QCOMPARE(user.model().selected(), selected);
    user.clickHeader("median");
    QCOMPARE(user.entries("bm"), "64 16 128 8 32");
    user.pickIn(*user.find<QPushButton>("sortRows").menu(), {"standing"});
    user.listed();
    QCOMPARE(user.entry(4, "standing"), "failed");

    QCOMPARE(user.entry(0, "spread"), "unknown");
    QVERIFY((user.at(0, "median").data(Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0);
    QVERIFY((user.at(0, "standing").data(Qt::TextAlignmentRole).toInt() & Qt::AlignLeft) != 0);
}

void ExploreTests::tableFilters() {
    TableUser user(scratch("sweeps.db"), h100File("padded-run2.csv"));
    user.press(QKeySequence("Ctrl+F"));
    QVERIFY(user.find<QLineEdit>("rowFilter").hasFocus());
    QCOMPARE(user.filter("bk=32"), "64 of 320 rows");
    QCOMPARE(user.filter("BK = 16,32  bm>=192 bn != 16"), "28 of 320 rows");
    QCOMPARE(user.filter("failed"), "40 of 320 rows");
    QCOMPARE(user.filter("standing=\"compile failed\""), "40 of 320 rows");
    QCOMPARE(user.filter("blocks_per_sm>0 loss<=0"), "1 of 320 rows");
    QCOMPARE(user.filter("nothing"), "0 of 320 rows");

    QVERIFY(user.filter("speed>1").startsWith("there is no column 'speed'; there are bm, bn, bk"));
    QVERIFY(user.find<QLineEdit>("rowFilter").property("invalid").toBool());
    QCOMPARE(user.table().model()->rowCount(), 320);
    QCOMPARE(user.filter("median<2ms"), "'2ms' is not a number; give it in ms, without the unit");
    QCOMPARE(user.filter("bm<"), "bm < needs a value after it");
    QVERIFY(user.filter("bm=>3").startsWith("'=>' is not a comparison"));
    QVERIFY(user.filter("standing>1").contains("holds words"));
    QCOMPARE(user.filter(""), "320 rows");
}

void ExploreTests::tableReachesCollapsedRows() {
    Sweep sweep{.name = "stages",
                .axes = {{"bm", {Value(16), Value(32)}}, {"stages", {Value(2), Value(3)}}},
                .groups = {{}}};
    const auto facts = std::make_shared<const Facts>(
        Facts{.reason = "too much", .log = "ptxas error: <too much> shared data"});
    sweep.rows = {{.at = {0, 0}, .samples = {4, 4.1}},
                  {.at = {0, 1}, .samples = {5, 5.2, 5.4}},
                  {.at = {1, 0}, .samples = {2, 2.1}},
                  {.at = {1, 1}, .status = Status::compileFailed, .details = facts}};
    storeSweeps(scratch("sweeps.db"), {&sweep});
    TableUser user(scratch("sweeps.db"), scratch("sweeps.db"));
    QCOMPARE(user.scene().grid().size(), 2U);

    user.clickLine(2);
    QCOMPARE(user.text("cellName"), "bm = 16");
    QCOMPARE(user.fact("standing"), "off the plateau");
    QCOMPARE(user.find<ui::SamplesView>("samples").samples(), std::vector({5.0, 5.2, 5.4}));
    user.press(QKeySequence("Ctrl+C"));
    QCOMPARE(QApplication::clipboard()->text(), "-DBM=16 -Dstages=3");
    user.clickLine(3);
    QCOMPARE(user.find<QPlainTextEdit>("log").toPlainText(), "ptxas error: <too much> shared data");
    QTest::mouseClick(&user.figure(), Qt::LeftButton, {}, user.centreOf(0));
    QCOMPARE(user.table().currentIndex().row(), 2);

    user.pickIn(*user.find<QPushButton>("others").menu(), {"Pin stages", "3"});
    user.listed();
    QCOMPARE(user.text("rowCount"), "2 rows");
}

void ExploreTests::copiesThePlateauAndRows() {
    TableUser user(scratch("sweeps.db"), h100File("padded-run2.csv"));
    user.pickMenu({"Edit", "Copy the plateau as a table"});
    QCOMPARE(QApplication::clipboard()->text().count('\n'), 8);
    QVERIFY(QApplication::clipboard()->text().startsWith("bm\tbn\tbk\t"));
    user.press(QKeySequence("Ctrl+Shift+R"));
    QCOMPARE(QApplication::clipboard()->text().count("triton.Config("), 7);

    user.clickLine(0);
    user.clickLine(2, Qt::ShiftModifier);
    user.pickMenu({"Edit", "Copy the selected rows"});
    const QStringList lines = QApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
    QCOMPARE(lines.size(), 4);
    QVERIFY(lines[1].startsWith("64\t128\t32\tsteadiest pick\t"));
}

} // namespace plateau::test
