#include "tests/ui/ui_tests.h"

#include "ui/common/appearance.h"

#include <QApplication>
#include <QSettings>
#include <QTest>

namespace plateau::test {

void UiTests::init() {
    folder_ = std::make_unique<TemporaryFolder>();
    qputenv("XDG_CACHE_HOME", scratch("cache").c_str());
    qputenv("XDG_DATA_HOME", scratch("data").c_str());
    qputenv("PLATEAU_DB", scratch("default.db").c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch("config").c_str());
    ui::setAppearance(ui::Appearance::light);
}

void UiTests::cleanup() {
    folder_.reset();
}

} // namespace plateau::test

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    plateau::ui::dressApplication();
    plateau::test::UiTests tests;
    return QTest::qExec(&tests, argc, argv);
}
