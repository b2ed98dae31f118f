// What goes into a figure, and where.

#include "tests/ui/plot_tests.h"
#include "tests/ui/driver.h"

#include "core/analysis/data/cell_names.h"
#include "ui/plots/canvas/index_ticks.h"

#include <fmt/core.h>

namespace plateau::test {
namespace {

QStringList legendOf(const ui::Scene& scene) {
    QStringList labels;
    const ui::Legend legend(scene);
    for (const auto& entry : legend.entries())
        labels << entry.label;
    return labels;
}

/// A table of made-up times over a grid of these lengths.
std::string madeUp(int bms, int bns, int bks) {
    std::string text = "bm,bn,bk,run1_ms,run2_ms\n";
    for (int cell = 0; cell < bms * bns * bks; ++cell) {
        const double time = 1 + 0.01 * (cell % 17);
        text += fmt::format("{},{},{},{},{}\n", 1 + cell / bks / bns, 1 + cell / bks % bns, 1 + cell % bks,
                            time, time * 1.01);
    }
    return text;
}

} // namespace

void PlotTests::marksEachStepOffThePlateau() {
    const auto scene = sceneOf(h100File("padded-run2.csv"));
    std::map<std::string, EdgeKind> steps;
    for (const ui::EdgeMark& mark : scene->edgeMarks())
        steps[cellName(scene->grid(), mark.cell) + " to " + cellName(scene->grid(), mark.beyond.value())] =
            mark.kind;
    QCOMPARE(steps.at("64×128×32 to 64×192×32"), EdgeKind::slope);
    QCOMPARE(steps.at("128×96×32 to 192×96×32"), EdgeKind::cliff);
    QCOMPARE(steps.at("64×128×32 to 64×128×64"), EdgeKind::wall);
    QVERIFY(!steps.contains("64×128×32 to 96×128×32"));

    writeFile(scratch("falling.csv"), "bm,time_ms\n1,8\n2,4\n3,2\n4,1\n");
    const auto falling = sceneOf(scratch("falling.csv"));
    QCOMPARE(falling->edgeMarks().back().kind, EdgeKind::open);
}

void PlotTests::legendListsOnlyWhatIsPresent() {
    const QStringList full = legendOf(*sceneOf(h100File("padded-run2.csv")));
    for (const char* present :
         {"plateau", "borderline", "steadiest pick", "did not compile", "wall, next fails"})
        QVERIFY2(full.contains(present), present);
    for (const char* absent : {"spike", "pruned", "not tried", "open, untested"})
        QVERIFY2(!full.contains(absent), absent);

    writeFile(scratch("spikes.csv"), "bm,time_ms\n1,3\n2,2\n3,2\n4,2\n5,2\n6,3\n7,1\n8,3\n9,1.02\n10,3\n");
    const QStringList spiky = legendOf(*sceneOf(scratch("spikes.csv"), ui::Colouring::spread));
    QVERIFY(spiky.contains("spike") && spiky.contains("spread unknown"));
    QVERIFY2(!spiky.contains("fastest or tied"), "without a spread nothing can tie");
}

void PlotTests::slicesKeepSpreadsReadable() {
    const auto scene = sceneOf(h100File("padded-run2.csv"));
    const ui::Slices slices = ui::slicesThrough(*scene, scene->focus());
    const ui::Bands pick = slices.slices[2].points[3].bands.value();
    QCOMPARE(pick.inner->size(), scene->grid().summary(*scene->pickCell()).spread.value());
    QVERIFY(pick.outer->low <= pick.inner->low && pick.inner->high <= pick.outer->high);
    QVERIFY2(100 * pick.inner->size() / pick.median > slices.magnified / 5,
             "the quartiles must fill a good part of the strip");

    QVERIFY(slices.zoomed.contains(slices.level.low) && slices.zoomed.contains(slices.level.high));
    const double slowest = slices.slices[1].points[0].bands->median;
    QVERIFY(!slices.zoomed.contains(slowest) && slices.whole.contains(slowest));
    QVERIFY(ui::slicesThrough(*scene, slices.pointAt(scene->terrain(), slices.slices[1], 0))
                .zoomed.contains(slowest));
}

void PlotTests::ticksThinOutToRoundValues() {
    const auto scene = sceneOf(h100File("block-sizes.csv"));
    const GridAxis& threads = scene->grid().axes()[*scene->xAxis()];
    const auto ticks = ui::indexTicks(threads, ui::Span::ofIndices(297), 500, Qt::Horizontal);
    QVERIFY(ticks.size() >= 5 && ticks.size() <= 16);
    for (const QString& label : ticks)
        QCOMPARE(label.toInt() % 32, 0);
    QCOMPARE(ui::indexTicks(threads, {9.5, 19.5}, 500, Qt::Horizontal).size(), 10);
}

void PlotTests::thinCellsStayVisible() {
    for (const int fast : {2001, 2002, 2003, 2004, 2005}) {
        std::string table = "threads,time_ms\n";
        for (int threads = 1; threads <= 5000; ++threads)
            table += fmt::format("{},{}\n", threads, threads == fast ? 1.0 : 1.2);
        writeFile(scratch("thin.csv"), table);
        const auto scene = sceneOf(scratch("thin.csv"));
        ui::Figure figure;
        figure.show({.scene = scene, .kind = ui::FigureKind::heatmap}, {800, 300});
        QImage image(800, 300, QImage::Format_RGB32);
        figure.render(image, 1);
        const QImage map = image.copy(figure.layout().panels.at(0).plot);
        QVERIFY(pixelsOf(map, scene->look(99).colour) > map.width() * map.height() / 2);
        QVERIFY2(pixelsOf(map, scene->look(fast - 1).colour) > 0, "one fast cell in six must win its pixel");
    }
}

void PlotTests::layoutsNeverOverlap() {
    const std::string longName(90, 'w');
    const std::vector<std::string> tables{
        madeUp(1, 1, 1),
        madeUp(9, 1, 1),
        madeUp(3, 3, 3),
        madeUp(8, 8, 5),
        madeUp(300, 4, 1),
        madeUp(32, 32, 8),
        madeUp(4, 4, 150),
        madeUp(30, 30, 30),
        "bm,bn,status,time_ms\n1,1,crashed,\n1,2,crashed,\n2,1,compile failed,\n2,2,pruned,\n",
        fmt::format("{0},mode,time_ms\n{0}a,{0}x,1\n{0}b,{0}x,2\n{0}a,{0}y,3\n{0}b,{0}y,4\n", longName)};
    for (const auto& table : tables) {
        writeFile(scratch("table.csv"), table);
        const auto scene = sceneOf(scratch("table.csv"));
        for (const QSize size : {QSize(1130, 740), QSize(810, 520)}) {
            ui::Figure figure;
            figure.show({.scene = scene, .selected = scene->focus()}, size);
            std::vector<QRect> parts{figure.layout().legend};
            for (const auto& box : figure.layout().panels)
                parts.insert(parts.end(), {box.plot, box.title});
            for (const auto& box : figure.layout().slices)
                parts.insert(parts.end(), {box.plot, box.strip});
            std::erase_if(parts, [](const QRect& part) { return part.isEmpty(); });
            const std::string where = fmt::format("{} cells in {} px", scene->grid().size(), size.width());
            for (std::size_t i = 0; i < parts.size(); ++i) {
                QVERIFY2(QRect(QPoint(), size).contains(parts[i]), where.c_str());
                for (std::size_t other = 0; other < i; ++other)
                    QVERIFY2(!parts[i].intersects(parts[other]), where.c_str());
            }
            QCOMPARE(figure.layout().note.isEmpty(), figure.layout().panels.size() == scene->panels());
            const std::size_t focus = scene->grid().cellOf(scene->focus()).value();
            QCOMPARE(figure.hit(figure.rectOf(focus).center().toPoint()).value().cell, focus);
        }
    }
}

} // namespace plateau::test
