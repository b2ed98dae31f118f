// The real plateau-gui, on a machine with no display.

#include "tests/ui/driver.h"
#include "tests/ui/plot_tests.h"

#include "ui/common/strings.h"

#include <QProcess>
#include <QXmlStreamReader>

namespace plateau::test {
namespace {

struct GuiOutcome {
    /// Negative after a crash.
    int status = -1;
    QString errors;
};

GuiOutcome runGui(const std::vector<std::string>& arguments, const QString& platform = {}) {
    auto variables = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        variables.remove(name);
    if (!platform.isEmpty())
        variables.insert("QT_QPA_PLATFORM", platform);
    QStringList words;
    for (const auto& argument : arguments)
        words << ui::qs(argument);
    QProcess process;
    process.setProcessEnvironment(variables);
    process.start(ui::qs((programFolder() / "plateau-gui").string()), words);
    const bool ended = process.waitForFinished(60'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardError()};
}

bool refuses(const GuiOutcome& outcome, const QString& cause) {
    const bool refused =
        outcome.status == 2 && outcome.errors.count('\n') == 1 && outcome.errors.contains(cause);
    if (!refused)
        qWarning("status %d: %s", outcome.status, qUtf8Printable(outcome.errors));
    return refused;
}

} // namespace

void PlotTests::plotWritesAPng() {
    const auto scene = sceneOf(h100File("padded-run2.csv"));
    const QColor fastest = scene->look(*scene->reading().best).colour;
    for (const std::string kind : {"overview", "heatmap", "slices"}) {
        const GuiOutcome outcome = runGui({"plot", h100File("padded-run2.csv"), "--view", kind, "--size",
                                           "1400x900", "-o", scratch("out.png")});
        QCOMPARE(outcome.errors, "");
        QCOMPARE(outcome.status, 0);
        const QImage image(ui::qs(scratch("out.png").string()));
        QCOMPARE(image.size(), QSize(1400, 900));
        QVERIFY(image.text("Title").startsWith("Plateau of 7 tiles"));
        QCOMPARE(image.pixelColor(0, 0), QColor(Qt::white));
        QCOMPARE(pixelsOf(image, fastest) > 300, kind != "slices");
        QCOMPARE(pixelsOf(image, ui::Theme::light().band) > 3000, kind != "heatmap");
    }
}

void PlotTests::plotWritesVectors() {
    writeFile(scratch("odd.csv"), "layout,time_ms\n<b>&,1\nrow,2\ncolumn,3\n");
    for (const std::string& source : {h100File("padded-run2.csv"), scratch("odd.csv").string()}) {
        for (const char* name : {"a.svg", "b.svg", "a.pdf"})
            QCOMPARE(runGui({"plot", source, "-o", scratch(name)}).status, 0);
        const std::string svg = readFile(scratch("a.svg"));
        QVERIFY(svg == readFile(scratch("b.svg")));
        QXmlStreamReader xml(QByteArray::fromStdString(svg));
        QStringList texts;
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::Characters)
                texts << xml.text().toString();
            QVERIFY(xml.name() != QString("image"));
        }
        QVERIFY2(!xml.hasError(), qUtf8Printable(xml.errorString()));
        QVERIFY(texts.contains(source.ends_with("odd.csv") ? "<b>&" : "bk = 32"));
        const std::string pdf = readFile(scratch("a.pdf"));
        QVERIFY(pdf.starts_with("%PDF") && pdf.find("/Subtype /Image") == std::string::npos);
    }
}

void PlotTests::plotRefusesBadInput() {
    const std::string source = h100File("padded-run2.csv");
    const std::string out = scratch("out.png");
    writeFile(out, "precious");
    QVERIFY(refuses(runGui({"plot", source, "-o", scratch("out.gif")}), ".png, .svg or .pdf"));
    QVERIFY(refuses(runGui({"plot", source, "-o", scratch("out.png/below.png")}), "below.png"));
    QVERIFY(refuses(runGui({"plot", source, source, "-o", out}), "was not expected"));
    QVERIFY(refuses(runGui({"plot", scratch("absent.csv"), "-o", out}), "absent.csv"));
    QVERIFY(refuses(runGui({"plot", source, "--view", "pie", "-o", out}), "overview, heatmap, slices"));
    QVERIFY(refuses(runGui({"plot", source, "--size", "9x9", "-o", out}), "--size"));
    QVERIFY(refuses(runGui({"plot", source, "--axes", "bq", "-o", out}), "no axis 'bq'"));
    QVERIFY(refuses(runGui({"plot", source}), "--output"));
    QCOMPARE(readFile(out), "precious");
}

void PlotTests::windowNeedsADisplay() {
    QVERIFY(refuses(runGui({}), "no display"));
    QVERIFY(refuses(runGui({"gui"}, "xcb"), "the display cannot be used"));
    QVERIFY(refuses(runGui({"gui", scratch("absent.db")}, "offscreen"), "absent.db"));
    QVERIFY(refuses(runGui({"--run", "gemn"}, "offscreen"), "built-ins are"));
}

} // namespace plateau::test
