#include "app/gui/commands.h"
#include "app/gui/qt_start.h"
#include "app/import_flags.h"
#include "core/spec/load.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "ui/common/appearance.h"
#include "ui/common/desktop_scheme.h"
#include "ui/window/main_window.h"

#include <QApplication>

#include <csignal>

namespace plateau::gui {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// Ctrl-C closes the window as its button does, so that a running sweep is stopped and can be resumed.
void closeOnSignals(QTimer& watch) {
    for (const int number : {SIGINT, SIGTERM})
        std::signal(number, [](int) { interrupted = 1; });
    QObject::connect(&watch, &QTimer::timeout, [] {
        if (interrupted != 0)
            QApplication::exit(exitInterrupted);
    });
    watch.start(200);
}

} // namespace

int windowCommand(const std::vector<std::string>& arguments) {
    Flags flags("plateau gui", "Opens the window.");
    std::vector<std::string> sources;
    std::string database;
    std::string spec;
    bool comparing = false;
    ImportOptions options;
    flags.texts("SOURCE", "", sources, "DATABASE, DATABASE#ID, DATABASE#ID:BUILD, or a file of results");
    flags.text("--db", "FILE", database, "The database to list, and to store new sweeps in");
    flags.text("--run", "SPEC", spec,
               "Start this spec or built-in at once; auto picks the GEMM for this machine");
    flags.toggle("--compare", comparing, "Show the second SOURCE against the first");
    flags.text("--metric", "NAME", options.metric, "The column of a file that holds the measurement");
    addImportFlags(flags, options);
    if (!flags.parse(arguments))
        return exitDone;

    if (sources.empty() && options != ImportOptions())
        throw Error("--metric and the import flags say how to read a SOURCE, and none is given");
    if (comparing && sources.size() != 2)
        throw Error("--compare needs two sources, not {}", sources.size());
    // A slip in what was typed is best told in the terminal where it was typed.
    for (const auto& source : sources)
        if (std::error_code ignored; !std::filesystem::exists(parseSource(source).file, ignored))
            throw Error("{}: there is no such file", source);
    if (!spec.empty() && spec != "auto")
        loadSpec(spec);

    const auto application = startOnScreen();
    ui::dressApplication();
    const ui::DesktopScheme desktop;
    ui::Workspace workspace(database.empty() ? defaultDatabase() : std::filesystem::path(database));
    ui::MainWindow window(workspace);
    window.show();
    if (!sources.empty())
        workspace.open(sources, options,
                       comparing ? ui::Workspace::Opening::compareTwo : ui::Workspace::Opening::showFirst);
    if (!spec.empty())
        workspace.run(spec);
    if (sources.empty() && spec.empty())
        workspace.showNewestWhenEmpty();
    QTimer watch;
    closeOnSignals(watch);
    const int status = QApplication::exec();
    window.close();
    return status;
}

} // namespace plateau::gui
