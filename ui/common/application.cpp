#include "ui/common/application.h"

#include "core/support/files.h"

#include <QApplication>
#include <QFontDatabase>
#include <QScopeGuard>

namespace plateau::ui {
namespace {

/// Only for a while, since the user's scripts inherit the environment and may draw with another Qt.
auto setVariable(const char* name, const std::filesystem::path& value) {
    const QByteArray before = qgetenv(name);
    qputenv(name, value.c_str());
    return qScopeGuard([name, before] { before.isNull() ? qunsetenv(name) : qputenv(name, before); });
}

} // namespace

std::unique_ptr<QApplication> makeApplication(int& count, char** arguments) {
    const auto own = programFolder().parent_path() / "lib/plateau-gui";
    if (std::error_code ignored; !exists(own, ignored))
        return std::make_unique<QApplication>(count, arguments);

    const auto plugins = setVariable("QT_PLUGIN_PATH", own / "plugins");
    const auto platforms = setVariable("QT_QPA_PLATFORM_PLUGIN_PATH", own / "plugins/platforms");
    const auto theme = setVariable("QT_QPA_PLATFORMTHEME", "");
    const auto fonts = setVariable("FONTCONFIG_FILE", own / "fonts/fonts.conf");
    auto application = std::make_unique<QApplication>(count, arguments);
    QApplication::setLibraryPaths({QString::fromStdString(own / "plugins")});
    QFontDatabase::families(); // Makes fontconfig read its file now.
    return application;
}

} // namespace plateau::ui
