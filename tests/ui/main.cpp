#include "tests/ui/fixture.h"

#include "ui/common/appearance.h"
#include "ui/common/application.h"

#include <QApplication>
#include <QSettings>
#include <QTest>

namespace plateau::test {

void Fixture::init() {
    folder_ = std::make_unique<TemporaryFolder>();
    qputenv("XDG_CACHE_HOME", scratch("cache").c_str());
    qputenv("XDG_DATA_HOME", scratch("data").c_str());
    qputenv("PLATEAU_DB", scratch("default.db").c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch("config").c_str());
    ui::setAppearance(ui::Appearance::light);
}

void Fixture::cleanup() {
    folder_.reset();
}

std::vector<std::function<std::unique_ptr<Fixture>()>>& testClasses() {
    static std::vector<std::function<std::unique_ptr<Fixture>()>> classes;
    return classes;
}

} // namespace plateau::test

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const auto application = plateau::ui::makeApplication(argc, argv);
    plateau::ui::dressApplication();
    // The first argument, if any, names one test.
    const QByteArray wanted = argc > 1 ? QByteArray(argv[1]).split(':').front() + "()" : QByteArray();
    int failures = 0;
    bool found = false;
    for (const auto& make : plateau::test::testClasses()) {
        const auto tests = make();
        if (wanted.isEmpty() || tests->metaObject()->indexOfSlot(wanted) >= 0) {
            found = true;
            failures += QTest::qExec(tests.get(), argc, argv);
        }
    }
    if (!found)
        qWarning("There is no test %s", wanted.constData());
    return found && failures == 0 ? 0 : 1;
}
