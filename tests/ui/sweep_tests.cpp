// Real sweeps, launched from the form and measured by the real worker.

#include "tests/ui/driver.h"
#include "tests/ui/ui_tests.h"

#include "core/report/wording.h"
#include "tests/support/servers.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"

#include <QComboBox>
#include <QLineEdit>
#include <QListView>
#include <QProcess>
#include <QPushButton>

namespace plateau::test {
namespace {

/// A benchmark that takes `pause` seconds and reports a time of 1200 / BM.
QString writeBenchmark(const std::filesystem::path& file, const std::string& pause) {
    writeFile(file, "echo $BM >> \"$0.log\"\nsleep " + pause +
                        "\nprintf 'kernel\\tshape\\tmedian\\tspread\\treps\\n'\n"
                        "printf 'gemm\\t64\\t%s\\t0.01\\t5\\n' $((1200 / BM))\n");
    return ui::qs(file.string());
}

/// Starts the sweep that the form holds, and checks that the window fills in while it runs.
void sweepLive(WindowUser& user, int seconds) {
    std::set<std::size_t> counts;
    const QObject listening;
    QObject::connect(&user.model(), &ui::SweepModel::sceneChanged, &listening, [&] {
        if (user.model().scene() && user.scene().grid().sweep().state == SweepState::running)
            counts.insert(user.measuredCells());
    });
    user.click("start");
    QVERIFY(user.shows("stop"));
    user.awaitEnd(SweepState::finished, seconds);
    QVERIFY2(!counts.empty(), "nothing was drawn before the sweep had ended");
    QVERIFY(!user.shows("runBar"));
    QVERIFY(!user.banners().lastReport());
}

/// Checks the pixels: each cell of the plateau has its colour, and the outline runs along it.
void verifyDrawnPlateau(WindowUser& user) {
    const ui::Scene& scene = user.scene();
    QVERIFY2(!scene.reading().plateaus.empty(), qUtf8Printable(user.text("headline")));
    QCOMPARE(user.text("headline"), ui::qs(headline(scene.grid(), scene.reading())));
    QVERIFY(user.text("subline").contains("spread"));
    QCOMPARE(user.model().selected(), scene.pickCell());
    QCOMPARE(user.fact("output"), "verified");
    QVERIFY(user.shows("edges") && user.shows("samples"));

    const ui::Figure& figure = user.figure().figure();
    QCOMPARE(figure.layout().panels.size(), scene.panels());
    QCOMPARE(figure.layout().slices.size(), 3U);
    QVERIFY(!figure.layout().slices.front().strip.isEmpty());
    const QImage image = user.figure().grab().toImage();
    int outline = 0;
    for (const Configuration* one : scene.reading().plateaus.front()) {
        const std::size_t cell = scene.grid().cellOf(*one);
        const QRect rect = figure.rectOf(cell).toRect();
        QVERIFY(pixelsOf(image.copy(rect), scene.look(cell).colour) > rect.width() * rect.height() / 5);
        outline += pixelsOf(image.copy(rect.adjusted(-1, -1, 1, 1)), QColor(ui::mapInk));
    }
    QVERIFY(outline > 100);
}

void keepArtifacts(WindowUser& user, const std::string& name) {
    const std::filesystem::path folder = environment("PLATEAU_TEST_ARTIFACTS");
    if (folder.empty())
        return;
    std::filesystem::create_directories(folder);
    writeFile(folder / (name + ".db"), readFile(user.workspace.database()));
    // The list of sweeps catches up a moment after the plots.
    QTest::qWait(1200);
    QVERIFY(user.window.grab().save(ui::qs((folder / (name + ".png")).string())));
}

} // namespace

void UiTests::sweepsOnTheCpu() {
    WindowUser user(scratch("sweeps.db"));
    user.click("newSweep");
    user.choose("source", "gemm-cpu");
    user.await("the built-in's grid", [&] { return !user.text("count").isEmpty(); });
    user.type("axisValues0", "32, 64, 128");
    user.type("axisValues1", "64..256:x2");
    user.type("axisValues2", "64, 128");
    user.type("shape", "256x256x256");
    QTRY_COMPARE(user.text("count"), "18 configurations");
    sweepLive(user, 280);
    QCOMPARE(user.measuredCells(), 18U);
    QCOMPARE(user.scene().grid().group().shape, "256x256x256");

    // On a busy machine the fastest cell can be a lucky one, far ahead of all its neighbours.
    while (user.scene().reading().plateaus.empty()) {
        user.model().setTolerance(2 * user.scene().reading().tolerance);
        user.settle();
    }
    keepArtifacts(user, "cpu");
    verifyDrawnPlateau(user);
    QCOMPARE(listSweeps(scratch("sweeps.db")).at(0).measured, 18U);
    QTRY_COMPARE(user.find<QListView>("sweeps").currentIndex().data().toString(), "gemm-cpu");
}

void UiTests::sweepsOnTheGpu() {
    const Devices devices = listDevices();
    if (devices.gpus.empty())
        QSKIP(("no usable GPU: " + devices.gpuProblem).c_str());
    WindowUser user(scratch("sweeps.db"));
    user.click("newSweep");
    user.choose("source", "gemm ");
    QTRY_VERIFY_WITH_TIMEOUT(user.find<QComboBox>("device").currentText().contains(ui::qs(devices.gpus[0])),
                             60'000);
    sweepLive(user, 280);
    keepArtifacts(user, "gpu");
    QCOMPARE(user.scene().grid().group().device, devices.gpus[0]);
    QCOMPARE(user.scene().grid().count(CellState::untried), 0U);
    QVERIFY(user.measuredCells() > user.scene().grid().size() / 2);
    verifyDrawnPlateau(user);
}

void UiTests::stopsAndResumes() {
    WindowUser user(scratch("sweeps.db"));
    user.startCommand(writeBenchmark(scratch("bench.sh"), "0.4"), "1..12");
    user.await("two cells", [&] { return user.measuredCells() >= 2; });
    QVERIFY(user.text("activity").contains("of 12"));
    user.click("stop");
    user.awaitEnd(SweepState::stopped, 10);
    const std::size_t before = user.measuredCells();
    QVERIFY(before < 12);
    QCOMPARE(user.scene().grid().count(CellState::untried), 12 - before);

    writeFile(scratch("bench.sh.log"), "");
    user.clickRemedy("Resume");
    user.await("the sweep to resume", [&] { return user.shows("stop"); });
    user.awaitEnd(SweepState::finished);
    QCOMPARE(user.measuredCells(), 12U);
    // Two runs of the sentinel, and one of an earlier cell.
    QCOMPARE(static_cast<std::size_t>(std::ranges::count(readFile(scratch("bench.sh.log")), '\n')),
             12 - before + 3);
    QCOMPARE(listSweeps(scratch("sweeps.db")).size(), 1U);
}

void UiTests::extendsPastAnOpenEdge() {
    WindowUser user(scratch("sweeps.db"));
    user.startCommand(writeBenchmark(scratch("bench.sh"), "0"), "2, 4, 8");
    user.awaitEnd(SweepState::finished);
    user.clickRemedy("Extend");
    user.await("the new cell", [&] { return user.measuredCells() >= 4; });
    user.awaitEnd(SweepState::finished);
    QCOMPARE(joinValues(user.scene().grid().axes().at(0).values, ", "), "2, 4, 8, 16");

    user.press(QKeySequence("Ctrl+G"));
    QCOMPARE(user.find<QLineEdit>("axisValues0").text(), "2, 4, 8, 16");
    user.type("axisValues0", "2, 4, 8, 12, 16");
    user.click("start");
    user.await("the typed cell", [&] { return user.measuredCells() == 5; });
    user.awaitEnd(SweepState::finished);
    QCOMPARE(listSweeps(scratch("sweeps.db")).size(), 1U);
    QCOMPARE(std::ranges::count(readFile(scratch("bench.sh.log")), '\n'), 5 + 1);

    user.press(QKeySequence("Ctrl+N"));
    QTRY_COMPARE(user.text("count"), "3 configurations");
    QVERIFY(user.find<QLineEdit>("command").text().contains("bench.sh"));
}

void UiTests::followsAnotherProcess() {
    WindowUser user(scratch("sweeps.db"));
    user.workspace.showNewestWhenEmpty();
    QProcess other;
    other.start(ui::qs((programFolder() / "plateau").string()),
                {"run", "--db", ui::qs(scratch("sweeps.db").string()), "--axis", "bm=1..10", "--", "sh",
                 writeBenchmark(scratch("bench.sh"), "0.5")});
    user.await("its first cell", [&] { return user.measuredCells() > 0; });
    QVERIFY(user.measuredCells() < 10);
    QVERIFY(user.shows("runBar") && !user.shows("stop"));
    user.awaitEnd(SweepState::finished);
    QCOMPARE(user.measuredCells(), 10U);
    QVERIFY(other.state() == QProcess::NotRunning || other.waitForFinished());
    QCOMPARE(other.exitCode(), 0);
}

void UiTests::formShowsMistakesInline() {
    WindowUser user(scratch("sweeps.db"));
    user.press(QKeySequence("Ctrl+N"));
    user.choose("source", "gemm-cpu");
    auto& start = user.find<QPushButton>("start");
    QTRY_VERIFY(start.isEnabled());

    user.type("axisValues1", "32, 32");
    QTRY_COMPARE(user.text("problem"), "the axis bn has the value 32 twice");
    QVERIFY(user.find<QLineEdit>("axisValues1").property("invalid").toBool());
    QVERIFY(!start.isEnabled());
    user.type("axisValues1", "32");
    user.type("shape", "64x64");
    QTRY_VERIFY(user.text("problem").startsWith("the shape '64x64' does not fit"));
    user.type("shape", "64x64x64; 32x32x32");
    user.type("axisValues0", "8..32:8");
    user.type("axisValues2", "8");
    QTRY_COMPARE(user.text("count"), "8 configurations");
    QTRY_VERIFY(start.isEnabled());

    writeFile(scratch("broken.toml"), "name = \"broken\"\n[axes\n");
    user.choose("source", "A file");
    user.click("browse");
    user.pickFile(scratch("broken.toml"));
    QTRY_VERIFY(user.text("problem").contains("broken.toml:2"));
    QVERIFY(!start.isEnabled());
    user.click("cancel");
    QVERIFY(listSweeps(scratch("sweeps.db")).empty());
}

void UiTests::formExplainsAMissingGpu() {
    const Devices devices = listDevices();
    if (!devices.gpus.empty())
        QSKIP("this machine has a GPU");
    WindowUser user(scratch("sweeps.db"));
    user.click("newSweep");
    user.choose("source", "gemm ");
    QTRY_VERIFY(user.text("problem").endsWith("none is usable: " + ui::qs(devices.gpuProblem)));
    QVERIFY(!user.find<QPushButton>("start").isEnabled());
}

void UiTests::sweepsOnAnotherHost() {
    if (const std::string obstacle = SshServer::obstacle(); !obstacle.empty())
        QSKIP(obstacle.c_str());
    Sandbox box;
    const SshServer server(box);
    const auto restorePath = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
    qputenv("PATH", box.variables.at("PATH").c_str());

    WindowUser user(scratch("sweeps.db"));
    user.click("newSweep");
    user.choose("source", "A command");
    user.type("command", "sh " + writeBenchmark(scratch("bench.sh"), "0"));
    user.type("axisName0", "bm");
    user.type("axisValues0", "1, 2");
    user.type("host", "gpu-box");
    QVERIFY(!user.find<QPushButton>("start").isEnabled());
    QTest::keyClick(&user.find<QLineEdit>("host"), Qt::Key_Return);
    QTRY_VERIFY_WITH_TIMEOUT(user.text("problem").contains("can be copied"), 30'000);
    QVERIFY(!std::filesystem::exists(box / "ssh/.local"));

    user.click("copyProgram");
    QTRY_VERIFY_WITH_TIMEOUT(user.find<QPushButton>("start").isEnabled(), 30'000);
    user.click("start");
    user.awaitEnd(SweepState::finished, 60);
    QCOMPARE(user.measuredCells(), 2U);
    QCOMPARE(user.scene().grid().sweep().request->place.host, "gpu-box");
    QCOMPARE(box.lines("ssh/logins").size(), 4U);
}

} // namespace plateau::test
