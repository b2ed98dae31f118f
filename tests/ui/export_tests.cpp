#include "tests/ui/export_tests.h"

#include "core/support/process.h"
#include "tests/support/paths.h"
#include "ui/common/strings.h"
#include "ui/export/export_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QSignalSpy>
#include <QTest>

namespace plateau::test {
namespace {

/// An exporter, and a file as a window would show it.
struct ExportDesk {
    explicit ExportDesk(const std::filesystem::path& file = projectFile("tests/data/h100/padded-run2.csv"),
                        const View& view = {}, const ui::SceneOptions& look = {},
                        const ImportOptions& options = {})
        : subject(ui::sweepSubject(
              std::make_shared<const ui::Scene>(analyse(importFile(file, options), view).groups.at(0), look),
              {}, {.source = {.file = file}, .options = options})) {}

    bool settles() const {
        return QTest::qWaitFor([this] { return !exporter->busy(); }, 120'000);
    }

    QWidget window;
    ui::Exporter* exporter = new ui::Exporter(&window);
    QSignalSpy failures{exporter, &ui::Exporter::failed};
    ui::ExportSubject subject;
};

/// Runs a line as a user would paste it, with no display.
Finished runPasted(const std::string& line, const std::filesystem::path& folder) {
    return runProgram({.arguments = {"sh", "-c", "unset DISPLAY QT_QPA_PLATFORM; " + line},
                       .folder = folder,
                       .variables = {{"PATH", programFolder().string() + ":" + environment("PATH")}}});
}

QString exportedText(const std::filesystem::path& file) {
    return ui::qs(readFile(file));
}

} // namespace

void ExportTests::exportDialogPreviewsAndSaves() {
    const ExportDesk desk;
    desk.exporter->openFigureDialog(desk.subject);
    const QPointer dialog = desk.window.findChild<ui::ExportDialog*>();
    const auto previewed = [&] { return QTest::qWaitFor([&] { return !dialog->busy(); }, 60'000); };
    QVERIFY(previewed());
    const QImage overview = dialog->preview();
    QVERIFY(!overview.isNull());
    QTest::keyClick(dialog->findChild<QComboBox*>("exportKind"), Qt::Key_Down);
    QVERIFY(previewed());
    QVERIFY(dialog->preview() != overview);

    auto* size = dialog->findChild<QLineEdit*>("exportSize");
    auto* save = dialog->findChild<QPushButton*>("saveFigure");
    QTest::keyClicks(size, "6x4");
    QVERIFY(previewed());
    QVERIFY(!save->isEnabled());
    QVERIFY(dialog->findChild<QLabel*>("exportProblem")->text().contains("not '6x4'"));
    QTest::keyClicks(size, "in");
    QTest::keyClicks(dialog->findChild<QLineEdit*>("exportDpi"), "150");
    QVERIFY(previewed());
    const auto* outcome = dialog->findChild<QLabel*>("exportOutcome");
    QVERIFY(outcome->text().startsWith("900 × 600 pixels"));
    QTRY_VERIFY(outcome->height() >= outcome->heightForWidth(outcome->width()));
    if (const std::string folder = environment("PLATEAU_TEST_ARTIFACTS"); !folder.empty())
        dialog->grab().save(ui::qs(folder + "/export-dialog.png"));

    QTest::mouseClick(save, Qt::LeftButton);
    auto* name = dialog->findChild<QFileDialog*>()->findChild<QLineEdit*>("fileNameEdit");
    QCOMPARE(name->text(), "padded-run2-heatmap.png");
    name->setText(ui::qs(scratch("out").string()));
    QTest::keyClick(name, Qt::Key_Return);
    QTRY_VERIFY_WITH_TIMEOUT(dialog.isNull() || !dialog->isVisible(), 60'000);
    QCOMPARE(QImage(ui::qs(scratch("out.png").string())).size(), QSize(900, 600));
}

void ExportTests::exportCopiesTheFigure() {
    const ExportDesk desk;
    desk.exporter->copyFigure(desk.subject);
    QVERIFY(desk.settles());
    QCOMPARE(QApplication::clipboard()->image().width(), 1600);
    QVERIFY(QApplication::clipboard()->mimeData()->data("image/svg+xml").contains("Plateau of 7 tiles"));
}

void ExportTests::exportCommandDrawsTheSameSvg() {
    const auto file = scratch("it's $HOME; a file.csv");
    std::filesystem::copy_file(projectFile("tests/data/h100/padded-run2.csv"), file);
    ExportDesk desk(file,
                    {.axes = {"bm", "bn"},
                     .pins = {{"bk", Value(16)}},
                     .tolerance = 0.07,
                     .rules = {parseRule("mine: bm = 2 * 32, bn = 64")}},
                    {{.x = "bm", .y = "bn"}, "registers"}, {.shape = "3072x3072x3072"});
    desk.subject.options = {.through = Point{1, 1, 2},
                            .wholeRange = true,
                            .page = {.preset = ui::Preset::page, .title = "-\"quoted\" <title>"}};
    desk.exporter->saveFigure(desk.subject, scratch("window.svg"));
    desk.exporter->copyCommand(desk.subject);
    QVERIFY(desk.settles());
    const Finished finished = runPasted(QApplication::clipboard()->text().toStdString(), scratch(""));
    QCOMPARE(ui::qs(finished.errors), "");
    QVERIFY(readFile(scratch("it-s-HOME-a-file-overview.svg")) == readFile(scratch("window.svg")));
}

void ExportTests::exportWritesReports() {
    writeFile(scratch("odd.csv"), "kernel,bm,time_ms\n<script>x</script>,1,1\n<script>x</"
                                  "script>,2,1.01\n<script>x</script>,3,1\nb,1,2\nb,2,3\n");
    const ExportDesk desk(scratch("odd.csv"));
    desk.exporter->saveReport(desk.subject, doc::ReportFormat::html, scratch("a.html"));
    desk.exporter->saveReport(desk.subject, doc::ReportFormat::markdown, scratch("a.md"));
    desk.exporter->saveReport(desk.subject, doc::ReportFormat::pdf, scratch("a.pdf"));
    QVERIFY(desk.settles());
    QCOMPARE(desk.failures.count(), 0);
    const QString html = exportedText(scratch("a.html"));
    QCOMPARE(html.count("<svg"), 2);
    QVERIFY(html.contains("&lt;script&gt;x"));
    for (const char* forbidden : {"<script", "<img", "<image", "<link", " src="})
        QVERIFY2(!html.contains(forbidden), forbidden);
    QVERIFY(exportedText(scratch("a.md")).contains("](a-overview-2.svg)"));
    QVERIFY(exportedText(scratch("a-overview-2.svg")).contains("<text"));
    const std::string pdf = readFile(scratch("a.pdf"));
    QVERIFY(pdf.starts_with("%PDF") && pdf.find("/ToUnicode") != std::string::npos &&
            pdf.find("/Subtype /Image") == std::string::npos);
}

void ExportTests::exportFailsWithoutDamage() {
    const ExportDesk desk;
    writeFile(scratch("a.md"), "old");
    writeFile(scratch("a.txt"), "old");
    std::filesystem::create_directory(scratch("a-overview.svg"));
    desk.exporter->saveReport(desk.subject, doc::ReportFormat::markdown, scratch("a.md"));
    desk.exporter->saveReport(desk.subject, doc::ReportFormat::html, scratch("a.txt"));
    desk.exporter->saveFigure(desk.subject, scratch("a.txt"));
    desk.exporter->saveFigure(desk.subject, scratch("nowhere/a.svg"));
    QVERIFY(desk.settles());
    QCOMPARE(desk.failures.count(), 4);
    qsizetype nth = 0;
    for (const char* cause :
         {"it is a folder", "must end in .html", "must end in .png", "No such file or directory"})
        QVERIFY2(desk.failures.at(nth++).at(0).toString().contains(cause), cause);
    QCOMPARE(exportedText(scratch("a.md")) + exportedText(scratch("a.txt")), "oldold");
}

void ExportTests::reportCommandsDrawFigures() {
    std::filesystem::copy(projectFile("tests/data/h100"), scratch(""));
    const Finished finished =
        runPasted("plateau report block-sizes.csv --elements 2^24 --html a.html --markdown a.md --pdf a.pdf",
                  scratch(""));
    QCOMPARE(ui::qs(finished.errors), "");
    QCOMPARE(exportedText(scratch("a.html")).count("<svg"), 2);
    QVERIFY(exportedText(scratch("a-block-size.svg")).contains("ps/element"));
    QVERIFY(readFile(scratch("a.pdf")).starts_with("%PDF"));
}

} // namespace plateau::test
