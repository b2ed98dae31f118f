#include "tests/ui/driver.h"
#include "tests/ui/ui_tests.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <QSemaphore>

namespace plateau::test {

void UiTests::dropsStaleAnswers() {
    QSemaphore begun;
    QSemaphore allowed;
    ui::Jobs jobs;
    QStringList answers;
    const auto note = [&](const QString& answer) { answers << answer; };
    jobs.start(
        [&] {
            begun.release();
            allowed.acquire();
            return QString("old");
        },
        note, note);
    begun.acquire();
    jobs.start([] { return QString("new"); }, note, note);
    allowed.release();
    QTRY_VERIFY(!jobs.busy());
    jobs.start([]() -> QString { throw Error("why"); }, note, note);
    QTRY_COMPARE(answers, QStringList({"new", "why"}));
}

void UiTests::splitsCommandsAsAShellWould() {
    using Words = std::vector<std::string>;
    QCOMPARE(splitWords(R"(  ./run "a b" 'c "d"' e\ f "" $BM {bn})"),
             (Words{"./run", "a b", "c \"d\"", "e f", "", "$BM", "{bn}"}));
    const Words awkward{"sh", "-c", "make && ./bench > 'out file'", "it's"};
    QCOMPARE(splitWords(shellLine(awkward)), awkward);

    const auto problemOf = [](const std::string& command) {
        return ui::checkDraft({.command = command, .axes = {{"bm", "1, 2"}}}).problem;
    };
    QCOMPARE(problemOf("./bench"), "");
    QVERIFY(problemOf("make && ./bench").find("sh -c") != std::string::npos);
    QVERIFY(problemOf("./bench 'open").find("never closed") != std::string::npos);
}

} // namespace plateau::test
