#include "app/gui/qt_start.h"

#include "app/flags.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "ui/common/application.h"

#include <QApplication>
#include <QFontDatabase>

#include <array>
#include <clocale>
#include <cstdio>

namespace plateau::gui {
namespace {

const char* const withoutDisplay = "`plateau run`, `report` and `plot` work without one";

/// Qt gives the cause as a warning, and then aborts with a page of advice that does not name it.
void onStartMessage(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    static QString cause;
    if (cause.isEmpty() && !message.startsWith("QStandardPaths"))
        cause = message.section('\n', 0, 0);
    if (type != QtFatalMsg)
        return;
    std::fprintf(stderr, "plateau: the display cannot be used (%s); %s\n", qUtf8Printable(cause),
                 withoutDisplay);
    std::_Exit(exitBadInput);
}

std::unique_ptr<QApplication> startQt() {
    // Qt keeps these for good. It gets none of the user's arguments, since it would take some for its own.
    static std::string name = "plateau-gui";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    static int count = 1;
    const QtMessageHandler usual = qInstallMessageHandler(onStartMessage);
    auto application = ui::makeApplication(count, arguments.data());
    qInstallMessageHandler(usual);
    // Qt has just adopted the user's locale, and specs and tables spell numbers with a point.
    std::setlocale(LC_NUMERIC, "C");
    return application;
}

} // namespace

std::unique_ptr<QApplication> startOnScreen() {
    if (environment("DISPLAY").empty() && environment("WAYLAND_DISPLAY").empty() &&
        environment("QT_QPA_PLATFORM").empty())
        throw Error("there is no display, since neither DISPLAY nor WAYLAND_DISPLAY is set; {}",
                    withoutDisplay);
    return startQt();
}

std::unique_ptr<QApplication> startOffscreen() {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* setting :
         {"QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR", "QT_FONT_DPI", "QT_STYLE_OVERRIDE"})
        qunsetenv(setting);
    auto application = startQt();
    if (QFontDatabase::families().isEmpty())
        throw Error("no font is installed, so the figure would have no text; install fonts-dejavu-core");
    QFont font = QApplication::font();
    font.setPixelSize(12);
    // Unhinted letters have the same widths at every magnification, so what fits stays fitting.
    font.setHintingPreference(QFont::PreferNoHinting);
    QApplication::setFont(font);
    return application;
}

} // namespace plateau::gui
