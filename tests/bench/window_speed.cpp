// How quickly the real window answers with a million made-up rows loaded. docs/benchmarks.md has the method.

#include "core/store/writer.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/numbers.h"
#include "tests/bench/made_up_space.h"
#include "ui/common/appearance.h"
#include "ui/panels/row_table.h"
#include "ui/plots/figure_view.h"
#include "ui/window/main_window.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QSettings>
#include <QSlider>
#include <QThread>

#include <cmath>
#include <random>

namespace plateau::bench {
namespace {

constexpr double frameMs = 1000.0 / 60;

double nowMs(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

/// Processor time leaves out what other programs take of a busy machine.
struct Spent {
    double wall = nowMs(CLOCK_MONOTONIC);
    double guiThread = nowMs(CLOCK_THREAD_CPUTIME_ID);
    double allThreads = nowMs(CLOCK_PROCESS_CPUTIME_ID);

    Spent since() const {
        const Spent now;
        return {now.wall - wall, now.guiThread - guiThread, now.allThreads - allThreads};
    }
};

/// Times each event of the GUI thread, since input waits for as long as one lasts.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        if (QThread::currentThread() != thread())
            return QApplication::notify(receiver, event);
        paints += event->type() == QEvent::Paint ? 1 : 0;
        if (inside_)
            return QApplication::notify(receiver, event);
        const Spent start;
        inside_ = true;
        const bool handled = QApplication::notify(receiver, event);
        inside_ = false;
        const Spent spent = start.since();
        longest = {std::max(longest.wall, spent.wall), std::max(longest.guiThread, spent.guiThread), 0};
        return handled;
    }

    Spent longest{0, 0, 0};
    std::size_t paints = 0;

private:
    bool inside_ = false;
};

/// 32 × 32 × 8 tiles over two further axes, in a shuffled order, around one broad optimum.
std::string madeUpTable(int splits) {
    std::mt19937 random(1);
    std::normal_distribution noise(1.0, 0.004);
    const auto off = [](double value, double best) { return std::pow(std::log2(value / best), 2); };
    std::vector<std::string> lines;
    for (int n = 0; n < 32 * 32 * 8 * 8 * splits; ++n) {
        const int bm = 8 + 8 * (n % 32);
        const int bn = 8 + 8 * (n / 32 % 32);
        const int bk = 8 + 8 * (n / 1024 % 8);
        const int stages = 1 + n / 8192 % 8;
        const int split = 1 + n / 65536;
        const double time =
            1 + 0.2 * (off(bm, 128) + off(bn, 128) + off(bk, 32)) + 0.05 * (off(stages, 3) + off(split, 2));
        lines.push_back(fmt::format("{},{},{},{},{},{:.5f},{:.5f},{:.5f}\n", bm, bn, bk, stages, split,
                                    time * noise(random), time * noise(random), time * noise(random)));
    }
    std::shuffle(lines.begin(), lines.end(), random);
    std::string text = "bm,bn,bk,stages,split,run1_ms,run2_ms,run3_ms\n";
    for (const auto& line : lines)
        text += line;
    return text;
}

class Session {
public:
    Session(TimedApplication& application, const std::filesystem::path& database)
        : application_(application), workspace_(database), window_(workspace_) {
        QObject::connect(&workspace_, &ui::Workspace::failed,
                         [this](const QString& text) { problem_ = text; });
        window_.resize(1600, 900);
        window_.show();
        wake_.start(20);
    }

    /// Returns the time until the map is on screen.
    double load(const char* name, const std::filesystem::path& source) {
        return time(name, 1, [&](int) {
            const auto before = model().scene();
            workspace_.open({source});
            waitFor([&] { return model().scene() != before; });
        });
    }

    void interact() {
        auto& figure = *window_.findChild<ui::FigureView*>("figure");
        fmt::print("  {} rows on {} × {} × {} cells\n", formatCount(model().table()->sweep().rows.size()),
                   model().scene()->columns(), model().scene()->rows(), model().scene()->panels());
        judge("a frame", frameMs, time("hover", 100, [&](int i) {
                  const QPointF at =
                      figure.figure()
                          .rectOf(model().scene()->cellAt({3, static_cast<std::size_t>(i % 32), 9}))
                          .center();
                  QMouseEvent event(QEvent::MouseMove, at, figure.mapToGlobal(at), {}, {}, {});
                  QApplication::sendEvent(&figure, &event);
              }));
        judge("a frame", frameMs, time("selection", 100, [&](int i) {
                  QKeyEvent event(QEvent::KeyPress, i / 8 % 2 == 0 ? Qt::Key_Right : Qt::Key_Left, {});
                  QApplication::sendEvent(&figure, &event);
              }));
        auto& slider = *window_.findChild<QSlider*>("tolerance");
        judge("a frame", frameMs, time("tolerance", 100, [&](int i) { slider.setValue(4 + (i + 7) % 25); }));
    }

    /// Each view of many axes: drawn afresh, and after a step along a hidden axis.
    void useViews() {
        auto& figure = *window_.findChild<ui::FigureView*>("figure");
        fmt::print("  {} configurations of {} axes\n", formatCount(model().table()->configurations()),
                   model().table()->sweep().axes.size());
        for (const auto kind : {ui::FigureKind::overview, ui::FigureKind::slices, ui::FigureKind::parallel,
                                ui::FigureKind::importance}) {
            model().setKind(kind);
            waitFor([&] { return !model().busy(); });
            const std::string name(ui::figureKindName(kind));
            judge("50 ms", 50, time((name + ", redraw").c_str(), 30, [&](int i) {
                      figure.resize(figure.width() + (i % 2 == 0 ? -1 : 1), figure.height());
                  }));
            judge("50 ms", 50, time((name + ", step").c_str(), 30, [&](int i) {
                      model().select(model().scene()->terrain().pointOf(
                          *model().scene()->terrain().ranking().at(static_cast<std::size_t>(i) * 7 + 1)));
                  }));
        }
        model().setKind(ui::FigureKind::parallel);
        time("brush", 20, [&](int i) { model().setBrush({{"", Value(0), Value(10 + i)}}); });
    }

    void changeAxes(double loadMs) {
        judge("a tenth of the load", loadMs / 10, time("other axes", 12, [&](int i) {
                  model().placeAxis(ui::AxisPlace::panels, std::array{"stages", "split", "bk"}.at(i % 3));
              }));
    }

    void useTable() {
        auto* table = window_.findChild<ui::RowTable*>();
        const auto listing = [&](const char* name, const std::function<void()>& act) {
            time(name, 1, [&](int) {
                act();
                waitFor([&] { return !table->rows().busy(); });
            });
        };
        listing("open the table", [&] { window_.findChild<QAction*>("showRows")->trigger(); });
        listing("sort by median", [&] { table->findChild<QAbstractItemView*>("rows")->model()->sort(4); });
        listing("filter", [&] { table->findChild<QLineEdit*>()->setText("loss<50 stages=3"); });
        listing("clear the filter", [&] { table->findChild<QLineEdit*>()->clear(); });
    }

    /// Another connection appends 200 rows a second, as a running sweep does.
    void followLive() {
        const auto configurationTable = model().table();
        const Sweep& sweep = configurationTable->sweep();
        SweepWriter writer(model().origin()->source.file,
                           {.id = sweep.id, .axes = sweep.axes, .about = sweep.about});
        std::size_t written = 0;
        QTimer feed;
        QObject::connect(&feed, &QTimer::timeout, [&] {
            writer.addRows({{sweep.groups.front(), sweep.rows.at(written++ % sweep.rows.size())}});
        });
        int scenes = 0;
        QObject::connect(&model(), &ui::SweepModel::sceneChanged, &feed, [&] { ++scenes; });
        feed.start(5);
        time("live, 10 updates", 1, [&](int) {
            waitFor([&] { return scenes >= 10; });
            feed.stop();
        });
    }

private:
    ui::SweepModel& model() { return workspace_.model(); }

    void waitFor(const std::function<bool()>& condition) {
        while (problem_.isEmpty() && !condition())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        if (!problem_.isEmpty())
            throw Error("{}", problem_.toStdString());
    }

    /// From the input until the window has been painted. Returns the median.
    double time(const char* name, int count, const std::function<void(int)>& act) {
        waitFor([&] { return !workspace_.insights().busy(); });
        application_.longest = {0, 0, 0};
        std::array<std::vector<double>, 3> times;
        for (int i = 0; i < count; ++i) {
            const std::size_t painted = application_.paints;
            const Spent start;
            act(i);
            waitFor([&] { return !model().busy(); });
            // One turn redraws the figure, and the next paints it.
            QApplication::processEvents();
            QApplication::processEvents();
            const Spent spent = start.since();
            if (application_.paints == painted)
                throw Error("{} painted nothing", name);
            times[0].push_back(spent.wall);
            times[1].push_back(spent.guiThread);
            times[2].push_back(spent.allThreads);
        }
        std::ranges::sort(times[0]);
        fmt::print("{:<18} {:9.1f} {:9.1f} {:9.1f} {:9.1f} {:9.1f} {:9.1f}\n", name, median(times[0]),
                   quantile(times[0], 0.95), median(times[1]), median(times[2]), application_.longest.wall,
                   application_.longest.guiThread);
        std::fflush(stdout);
        return median(times[0]);
    }

    static void judge(const char* target, double limit, double measured) {
        fmt::print("  {:.2f} of {}\n", measured / limit, target);
    }

    TimedApplication& application_;
    ui::Workspace workspace_;
    ui::MainWindow window_;
    QString problem_;
    /// Ends a wait whose condition came true without an event.
    QTimer wake_;
};

void measureWindow(TimedApplication& application, int splits) {
    const TemporaryFolder folder;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path().c_str());
    ui::dressApplication();
    const auto file = folder.path() / "rows.csv";
    const auto database = folder.path() / "rows.db";
    writeFile(file, madeUpTable(splits));
    {
        const Sweep sweep = importFile(file);
        storeSweeps(database, {&sweep});
    }
    fmt::print("{:<18} {:>19} {:>19} {:>19}\n", "ms", "until painted", "processor, median", "longest event");
    fmt::print("{:<18} {:>9} {:>9} {:>9} {:>9} {:>9} {:>9}\n", "", "median", "95 %", "GUI", "all", "wall",
               "processor");
    Session session(application, folder.path() / "empty.db");
    const double fromFile = session.load("load the CSV", file);
    session.interact();
    session.changeAxes(fromFile);
    session.changeAxes(session.load("load the database", database));
    session.useTable();
    session.interact();
    session.followLive();

    const Sweep space = madeUpSpace(250'000, MadeUpForm::constrained, false);
    storeSweeps(folder.path() / "space.db", {&space});
    session.load("load 14 axes", folder.path() / "space.db");
    session.useViews();
}

} // namespace
} // namespace plateau::bench

/// An argument below 16 makes that many sixteenths of the rows.
int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // The offscreen platform warns of each size hint that it cannot pass on.
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    plateau::bench::TimedApplication application(argc, argv);
    try {
        plateau::bench::measureWindow(application, argc > 1 ? std::max(2, QByteArray(argv[1]).toInt()) : 16);
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
    return 0;
}
