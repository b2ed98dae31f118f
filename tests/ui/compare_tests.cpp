#include "tests/ui/compare_tests.h"

#include "core/support/process.h"
#include "tests/support/paths.h"
#include "tests/support/sandbox.h"
#include "tests/ui/driver.h"
#include "ui/common/appearance.h"
#include "ui/common/strings.h"
#include "ui/compare/compare_page.h"
#include "ui/compare/comparison_view.h"
#include "ui/compare/pair_table.h"
#include "ui/panels/banners.h"
#include "ui/plots/canvas/canvas.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTest>

namespace plateau::test {
namespace {

using namespace ui;

Origin recordedOrigin(const std::string& name) {
    return {.source = {.file = projectFile("tests/data/h100/" + name + ".csv")}};
}

std::shared_ptr<const ComparisonScene> recordedComparison(const std::string& second) {
    const auto load = [](const std::string& name) {
        return std::make_shared<const Sweep>(loadSource(recordedOrigin(name).source));
    };
    return std::make_shared<const ComparisonScene>(
        std::make_shared<const Comparison>(compareSweeps(load("padded-run1"), load(second))), 0,
        Arrangement());
}

std::size_t tilePlace(const ComparisonScene& scene, int bm, int bn, int bk) {
    return tileCell(scene.geometry(), bm, bn, bk);
}

/// The page at the least size that the window gives it.
struct ShownPage : ComparePage {
    ShownPage(const Origin& first, const Origin& second) {
        resize(1075, 640);
        show();
        open(first, second);
        settle();
    }
    void settle() {
        if (!QTest::qWaitFor([this] { return !model().busy(); }, 60'000))
            throw std::runtime_error("the comparison never came");
        QCoreApplication::processEvents();
    }
    template <typename Widget>
    Widget& part(const char* name) {
        for (QWidget* widget : findChildren<QWidget*>(name))
            if (auto* found = dynamic_cast<Widget*>(widget); found != nullptr && found->isVisible())
                return *found;
        throw std::runtime_error(std::string("nothing visible is named ") + name);
    }
    QString text(const char* name) { return part<QLabel>(name).text(); }
    void click(const char* name) {
        QTest::mouseClick(&part<QPushButton>(name), Qt::LeftButton);
        settle();
    }
    void enter(const char* name, const QString& number) {
        auto& box = part<QDoubleSpinBox>(name);
        box.selectAll();
        QTest::keyClicks(&box, number);
        QTest::keyClick(&box, Qt::Key_Return);
        settle();
    }
    void keep(const QString& name) {
        if (const QString folder = qEnvironmentVariable("PLATEAU_TEST_ARTIFACTS"); !folder.isEmpty()) {
            QTest::qWait(100);
            grab().save(folder + "/" + name + ".png");
        }
    }
};

} // namespace

void CompareTests::comparisonMapsShareAScaleAndMuteNoise() {
    const auto scene = recordedComparison("unpadded");
    const Theme& theme = Theme::light();
    // The second's fastest tile is 4 % behind the first's, and must not be drawn as if it were the fastest.
    const std::size_t fastest = tilePlace(*scene, 64, 128, 32);
    QCOMPARE(scene->map(0, theme)->scale().label(fastest, false), "1.00");
    QCOMPARE(scene->map(1, theme)->scale().label(fastest, false), "1.04");
    for (const ComparedCell& cell : scene->group().cells) {
        const QColor fill = scene->map(2, theme)->look(scene->grid(0).cellOf(cell.point).value()).colour;
        if (cell.change == Change::faster)
            QVERIFY(fill.blue() > fill.red() + 50);
        if (cell.change == Change::slower)
            QVERIFY(fill.red() > fill.blue() + 50);
        if (cell.change == Change::same || cell.change == Change::unclear)
            QVERIFY(std::abs(fill.red() - fill.blue()) < 50);
    }
}

void CompareTests::comparisonFitsEveryPage() {
    const auto scene = recordedComparison("unpadded");
    for (const Preset preset : {Preset::screen, Preset::column, Preset::page, Preset::slide}) {
        ComparisonChart chart(scene, {});
        const std::string svg = renderFigure(chart, {.preset = preset}, FigureFormat::svg);
        QVERIFY(svg.find("<image") == std::string::npos);
        for (const char* words :
             {"12 tiles faster", "padded-run1", "bk = 4", "bk = 64", "newly works", "Slices through", "IQR"})
            QVERIFY2(svg.find(words) != std::string::npos, words);
        const QRectF page(QPointF(), pageOf(chart, {.preset = preset}).canvas);
        QRegion taken;
        for (std::size_t map = 0; map < comparisonMaps; ++map) {
            for (std::size_t place = 0; place < scene->geometry().grid().size(); ++place) {
                const QRectF rect = chart.rectOf(map, place);
                QVERIFY(page.contains(rect) && !taken.intersects(rect.toRect()));
                taken += rect.toRect();
            }
        }
    }
    ComparisonChart once(scene, {});
    ComparisonChart again(recordedComparison("unpadded"), {});
    QVERIFY(renderFigure(once, {}, FigureFormat::svg) == renderFigure(again, {}, FigureFormat::svg));
}

void CompareTests::comparisonLinksHoverAndSelection() {
    ShownPage page(recordedOrigin("padded-run1"), recordedOrigin("unpadded"));
    QVERIFY(page.text("comparedHeadline").contains(" ms at the pick"));
    QVERIFY(page.text("comparedSubline").contains("12 tiles faster and"));
    QVERIFY(page.text("comparedSubline").contains("The plateau moved"));
    QCOMPARE(page.text("comparedName"), "Tile 64×128×32");
    QCOMPARE(page.size(), QSize(1075, 640));
    page.keep("compare-light");
    auto& view = page.part<ComparisonView>("comparisonFigure");
    const std::size_t gain = tilePlace(*page.model().scene(), 16, 128, 32);
    for (std::size_t map = 0; map < comparisonMaps; ++map) {
        QTest::keyClick(&view, Qt::Key_Home);
        const QPoint middle = view.chart()->rectOf(map, gain).center().toPoint();
        const QRect elsewhere =
            view.chart()->rectOf((map + 2) % comparisonMaps, gain).toRect().adjusted(-2, -2, 2, 2);
        const QImage before = view.grab(elsewhere).toImage();
        QTest::mouseMove(page.windowHandle(), view.mapTo(&page, middle));
        QTRY_COMPARE(view.hovered(), gain);
        QVERIFY(view.grab(elsewhere).toImage() != before);
        QTest::mouseClick(&view, Qt::LeftButton, {}, middle);
        QCOMPARE(page.text("comparedName"), "Tile 16×128×32");
        QVERIFY(page.text("verdict").startsWith("faster, −18 %"));
    }
    QTest::keyClick(&view, Qt::Key_Up);
    QTest::keyClick(&view, Qt::Key_PageUp);
    QCOMPARE(page.text("comparedName"), "Tile 32×128×16");
    QTest::keyClick(&view, Qt::Key_N);
    QCOMPARE(page.text("comparedName"), "Tile 96×16×64");
    const auto& rows = page.part<PairTable>("comparedFacts").rows();
    QVERIFY(std::ranges::count(rows, Difference{"shared memory", {"29 KiB", "28 KiB"}}) == 1);

    page.click("swap");
    QCOMPARE(page.text("comparedName"), "Tile 96×16×64");
    QVERIFY(page.text("verdict").startsWith("faster"));
    QVERIFY(page.text("comparedSubline").contains("6 newly failing"));
    setAppearance(Appearance::dark);
    page.resize(1395, 820);
    page.keep("compare-dark");
    page.enter("floor", "50");
    QVERIFY(page.text("comparedSubline").contains("6 tiles newly failing"));
    QTest::keyClick(&page.part<QComboBox>("compared xAxis"), Qt::Key_Down);
    page.settle();
    QCOMPARE(page.model().scene()->geometry().arrangement(), (Arrangement{"bk", "bm", "bn"}));
}

void CompareTests::comparisonOffersRemedies() {
    const auto table = [&](const char* name, const std::string& split, const std::string& shape,
                           const std::string& last) {
        const std::string rest = "," + split + "," + shape + ",";
        writeFile(scratch(name),
                  "bm,split,shape,time_ms\n1" + rest + "1\n2" + rest + "2\n4" + rest + last + "\n");
        return Origin{.source = {.file = scratch(name)}, .options = {.roles = {{"split", ColumnRole::axis}}}};
    };
    ShownPage page(table("a.csv", "1", "64x64", "3"), table("<b>b.csv", "4", "32x32", "4"));
    QVERIFY(page.text("comparedSubline").contains("64x64 against 32x32"));
    QCOMPARE(page.part<QPushButton>("remedy").text(), "Compare anyway");
    page.keep("compare-refused");
    page.click("remedy");
    QCOMPARE(page.part<QPushButton>("remedy").text(), "Ignore split");
    page.click("remedy");
    QVERIFY(page.text("comparedSubline").contains("No cell can be judged"));
    QVERIFY(page.text("comparedSubline").contains("b against a"));
    QVERIFY(std::ranges::count(page.part<PairTable>("differences").rows(), Difference{"split", {"1", "4"}}) ==
            1);
    page.enter("statedSpread", "2");
    QVERIFY(page.text("comparedSubline").contains("1 cell slower"));
    page.keep("compare-one-axis");
    QVERIFY(qs(plotCommandLine(page.subject(), {}, FigureFormat::svg))
                .contains("--spread 2 --ignore split --force"));

    QString failure;
    connect(&page, &ComparePage::failed, this, [&](const QString& message) { failure = message; });
    page.open(recordedOrigin("padded-run1"), recordedOrigin("absent"));
    page.settle();
    QVERIFY(failure.contains("absent.csv") && !page.comparison());
}

void CompareTests::comparisonFollowsALiveSweepAndShowsItsCode() {
    const Sandbox box;
    // The kernel waits for a file, so the sweep is still running when the page opens.
    box.write("fill.cpp",
              "#include <unistd.h>\nvoid fill(float* out) {\n    while (access(\"" + (box / "go").string() +
                  "\", F_OK) != 0) usleep(1000);\n    for (int i = 0; i < 4096; ++i) out[i] = i * WIDTH;\n"
                  "#ifdef SECOND\n    out[0] = 1 / out[9];\n#endif\n}\n");
    box.write("fill.toml",
              "backend = 'cpu'\n[kernel]\nsource = 'fill.cpp'\nentry = 'fill'\n[axes]\nWIDTH = [1, 2, 3]\n"
              "[[argument]]\nname = 'out'\nrole = 'out'\ntype = 'float32'\nsize = "
              "4096\n[timing]\nmax_samples = 9\n");
    Process run(box.invocation({"run", "fill.toml", "--timeout", "120", "--against-flags", "-DSECOND"}));
    QVERIFY(eventually([&] { return box.plateau({"list"}).output.find("running") != std::string::npos; }));
    const Origin origin = Origin::stored(box.database(), 1);
    ShownPage page(origin, origin);
    QCOMPARE(page.text("comparedHeadline"), "Nothing to compare yet");
    box.write("go", "");
    QVERIFY(finish(run).exit.succeeded());
    QTRY_VERIFY_WITH_TIMEOUT(page.comparison() && !page.comparison()->running, 60'000);
    QCOMPARE(page.comparison()->control->paired, 3U);

    auto& tabs = page.part<QTabBar>("comparedKinds");
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(3).center());
    QTRY_VERIFY_WITH_TIMEOUT(page.text("codeSummary").startsWith("Host code"), 60'000);
    QVERIFY(page.part<QPlainTextEdit>("codeDiff").toPlainText().contains("div"));
    page.keep("compare-code");
}

void CompareTests::comparisonReportsHaveFigures() {
    const Sandbox box;
    const Finished finished = box.plateau({"compare", recordedOrigin("padded-run1").source.file,
                                           recordedOrigin("unpadded").source.file, "--html", "page.html",
                                           "--markdown", "page.md", "--fail-on-regression"});
    QCOMPARE(finished.exit.status, 1);
    QCOMPARE(finished.errors, std::string());
    const QString html = qs(readFile(box / "page.html"));
    for (const char* words :
         {"svg", "The gate failed", "Plateaus", "Edges", "compile failed", "--fail-on-regression"})
        QVERIFY2(html.contains(words), words);
    QVERIFY(qs(readFile(box / "page.md")).contains(".svg)"));
}

} // namespace plateau::test
