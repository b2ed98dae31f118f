// The real plateau-gui, on a machine with no display.

#include "tests/ui/driver.h"
#include "tests/ui/figure_checks.h"
#include "tests/ui/plot_tests.h"

#include "core/formats/export.h"
#include "core/formats/import.h"
#include "core/model/known_facts.h"
#include "ui/common/appearance.h"
#include "ui/common/strings.h"
#include "ui/plots/export/plot_flags.h"

#include <QProcess>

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
    const QColor fastest = scene->look(*scene->cellFor(scene->reading().best)).colour;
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
    writeFile(scratch("odd.csv"), "</title>\x01,time_ms\n<b>&,1\n<image/>,2\n]]>,3\n");
    for (const std::string& source : {h100File("padded-run2.csv"), scratch("odd.csv").string()}) {
        for (const char* name : {"a.svg", "b.svg", "a.pdf"})
            QCOMPARE(runGui({"plot", source, "-o", scratch(name)}).status, 0);
        const std::string svg = readFile(scratch("a.svg"));
        QVERIFY(svg == readFile(scratch("b.svg")));
        QVERIFY(SvgFigure(svg).words.contains(source.ends_with("odd.csv") ? "<b>&" : "bk = 32"));
        const std::string pdf = readFile(scratch("a.pdf"));
        QVERIFY(pdf.starts_with("%PDF") && pdf.find("/Subtype /Image") == std::string::npos);
    }
}

void PlotTests::plotFlagsDrawTheSameFigure() {
    // The desktop's palette must not reach an export.
    ui::setAppearance(ui::Appearance::dark);
    const auto same = [&](const std::string& source, const std::shared_ptr<const ui::Scene>& scene,
                          const ui::ExportOptions& options) {
        auto words = ui::plotFlags(*scene, scene->focus(), options);
        words.insert(words.begin(), {"plot", source, "-o", scratch("again.svg")});
        return runGui(words).status == 0 &&
               readFile(scratch("again.svg")) == ui::renderFigure(scene, options, ui::FigureFormat::svg);
    };
    const std::string tiles = h100File("padded-run2.csv");
    QVERIFY(ui::plotFlags(*sceneOf(tiles), sceneOf(tiles)->focus(), {}).empty());
    QVERIFY(
        same(tiles,
             sceneOf(importFile(tiles), {.tolerance = 0.07, .rules = {parseRule("square: bm=128, bn=128")}},
                     {{"bk", "bn", "bm"}, "blocks-per-sm"}),
             {.through = Point{1, 7, 2},
              .zoom = {{{0.2, 3.1}, {1.7, 7.5}}},
              .wholeRange = true,
              .page = {.preset = ui::Preset::page, .title = "-x"}}));
    QVERIFY(same(tiles,
                 sceneOf(importFile(tiles),
                         {.axes = {"bn"}, .pins = {{"bk", Value(16)}}, .collapse = Collapse::median}),
                 {.kind = ui::FigureKind::slices, .page = {.millimetres = {90, 70}}}));

    const std::string shapes = scratch("shapes.json");
    exportSweep(madeUpShapes(":1=2"), shapes);
    const auto later = std::make_shared<const ui::Scene>(
        analyse(importFile(shapes), {.metric = "tflops"}).groups.at(2), ui::SceneOptions{});
    for (const auto kind :
         {ui::FigureKind::overview, ui::FigureKind::shapes, ui::FigureKind::sizes, ui::FigureKind::breakdown})
        QVERIFY2(same(shapes, later, {.kind = kind, .through = later->grid().pointAt(5)}),
                 ui::figureKindName(kind).data());
}

void PlotTests::plotDrawsAComparison() {
    const std::string out = scratch("pair.svg");
    const auto words = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"plot", "-o", out});
        return runGui(arguments).status == 0 ? SvgFigure(readFile(out)).words : "it failed";
    };
    const QString pair =
        words({h100File("padded-run1.csv"), h100File("unpadded.csv"), "--at", "bm=96,bn=96,bk=16"});
    QVERIFY2(pair.contains("padded-run1") && pair.contains("unpadded") && pair.contains("96×96×16"),
             qUtf8Printable(pair));

    Sweep both = importFile(h100File("padded-run1.csv"));
    const Group twin = both.groups.front();
    both.groups.push_back(twin);
    both.groups[0].other[side::key] = side::first;
    both.groups[1].other[side::key] = side::second;
    for (Row row : importFile(h100File("padded-run2.csv")).rows) {
        row.group = 1;
        both.rows.push_back(row);
    }
    const std::string together = scratch("together.json");
    exportSweep(both, together);
    const QString compared = words({together});
    QCOMPARE(compared, words({together, together}));
    QVERIFY(!compared.startsWith("it failed") && compared != words({together, "--group", "1"}));
}

void PlotTests::plotRefusesBadInput() {
    const std::string source = h100File("padded-run2.csv");
    const std::string out = scratch("out.png");
    writeFile(out, "precious");
    QVERIFY(refuses(runGui({"plot", source, "-o", scratch("out.gif")}), ".png, .svg or .pdf"));
    QVERIFY(refuses(runGui({"plot", source, "-o", scratch("out.png/below.png")}), "below.png"));
    QVERIFY(refuses(runGui({"plot", source, source, source, "-o", out}), "was not expected"));
    QVERIFY(refuses(runGui({"plot", source, source, "--colour", "spread", "-o", out}), "neither --colour"));
    QVERIFY(refuses(runGui({"plot", scratch("absent.csv"), "-o", out}), "absent.csv"));
    QVERIFY(refuses(runGui({"plot", source, "--view", "pie", "-o", out}), "overview, heatmap, slices"));
    QVERIFY(refuses(runGui({"plot", source, "--size", "9x9", "-o", out}), "--size"));
    QVERIFY(refuses(runGui({"plot", source, "--axes", "bq", "-o", out}), "no axis 'bq'"));
    QVERIFY(refuses(runGui({"plot", source}), "--output"));
    for (const auto& [flag, value, cause] : std::vector<std::array<const char*, 3>>{
             {"--view", "sizes", "two or more problem sizes"},
             {"--colour", "mood", "can be coloured by slowdown, spread, bands, registers"},
             {"--at", "bm=65", "--at: bm has no value '65'"},
             {"--zoom", "bk=4:8", "from panel to panel"},
             {"--across", "bq", "--across: the figure has no axis 'bq'"},
             {"--group", "2", "no group 2"},
             {"--size", "30mm", "no room for legible text"},
             {"--size", "85x20mm", "make the figure taller"}})
        QVERIFY(refuses(runGui({"plot", source, flag, value, "-o", out}), cause));
    QCOMPARE(readFile(out), "precious");
}

void PlotTests::windowNeedsADisplay() {
    QVERIFY(refuses(runGui({}), "no display"));
    QVERIFY(refuses(runGui({"gui"}, "xcb"), "the display cannot be used"));
    QVERIFY(refuses(runGui({"gui", scratch("absent.db")}, "offscreen"), "absent.db"));
    QVERIFY(refuses(runGui({"--run", "gemn"}, "offscreen"), "built-ins are"));
}

} // namespace plateau::test
