#include "app/commands/terminal_run.h"

#include "app/commands/compilation_text.h"
#include "app/commands/place_flags.h"
#include "app/commands/progress_line.h"
#include "app/view_flags.h"
#include "core/compare/output.h"
#include "core/report/json_report.h"
#include "core/report/sweep_document.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <csignal>
#include <thread>

namespace plateau::commands {
namespace {

constexpr std::size_t mostGroupsPrinted = 8;

/// Turns the first signal into a request to stop, and lets a second one end the program at once.
class SignalWatch {
public:
    SignalWatch() {
        sigemptyset(&signals_);
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            // nohup ignores SIGHUP on purpose.
            struct sigaction present {};
            sigaction(signal, nullptr, &present);
            if (signal != SIGHUP || present.sa_handler != SIG_IGN)
                sigaddset(&signals_, signal);
        }
        pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
        thread_ = std::jthread([this](const std::stop_token& done) { watch(done); });
    }
    SignalWatch(const SignalWatch&) = delete;
    SignalWatch& operator=(const SignalWatch&) = delete;
    ~SignalWatch() {
        thread_.request_stop();
        thread_.join();
        pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
    }

    std::stop_token token() const { return stop_.get_token(); }

private:
    void watch(const std::stop_token& done) {
        const timespec moment{.tv_nsec = 20'000'000};
        Stopwatch sinceFirst;
        while (!done.stop_requested()) {
            if (sigtimedwait(&signals_, nullptr, &moment) < 0)
                continue;
            if (stop_.request_stop())
                sinceFirst.restart();
            else if (sinceFirst.seconds() > 0.5) // `timeout` and some shells deliver one signal twice.
                _exit(exitInterrupted);
        }
    }

    sigset_t signals_{};
    std::stop_source stop_;
    std::jthread thread_;
};

template <typename Enum, std::size_t Count>
Flags::Handler choiceInto(std::optional<Enum>& target, const EnumNames<Enum, Count>& names) {
    return [&target, names](const std::string& text) {
        target = names.parse(replaceAll(text, "-", " "));
        if (!target)
            throw Error("must be {}, not '{}'", replaceAll(names.choices(), " to ", "-to-"), text);
    };
}

std::string summary(const RunOptions& options, const RunResult& result) {
    std::string text =
        fmt::format("{} in {} s", result.stopped ? "Stopped" : "Done", formatFixed(result.seconds, 1));
    if (result.compiled + result.cached > 0)
        text += fmt::format(": {} compiled, {} from the cache", formatCount(result.compiled),
                            formatCount(result.cached));
    if (options.resume && !result.resumed)
        text += ". There was nothing to resume, so this is a new sweep";
    if (result.sweep != 0)
        text += fmt::format(". Stored as {}#{}", options.database.string(), result.sweep);
    return text + (result.stopped && result.sweep != 0 && options.again.empty() ? "; add --resume to go on.\n"
                                                                                : "\n");
}

} // namespace

void addRequestFlags(Flags& flags, SweepRequest& request) {
    flags.texts(
        "--shape", "SHAPE", request.shapes,
        "4096x4096x4096 or m=4096,k=512, with lists and ranges as in m=1,8,64..512:x2; repeat it for more");
    flags.number(
        "--timeout", "SECONDS", 0.001, 1e6, [&](double seconds) { request.timeout = seconds; },
        "The limit for one launch, or one run of a command");
    flags.count(
        "--device", 0, [&](int index) { request.device = index; },
        "The GPU, as `plateau list --devices` numbers them");
    flags.handle("--cache", "cold|warm", choiceInto(request.cache, cacheModeName),
                 "The cache that each launch finds; cold by default");
    flags.handle("--scope", "kernel|end-to-end", choiceInto(request.scope, timingScopeName),
                 "Whether transfers are timed too");
    flags.text("--binary", "PATH", request.binary, "The file that a command builds, to prove it was rebuilt");
    addHostFlags(flags, request.place);
}

std::vector<Pin> parseCell(const std::string& text) {
    std::vector<Pin> settings;
    std::ranges::transform(split(text, ','), std::back_inserter(settings), parsePin);
    return settings;
}

void pinPaths(SweepRequest& request) {
    if (request.spec.empty())
        request.folder = std::filesystem::current_path();
    else if (!request.binary.empty())
        request.binary = std::filesystem::absolute(request.binary);
}

RunResult runInTerminal(RunOptions options, bool showProgress) {
    const SignalWatch signals;
    ProgressLine line;
    options.onPrinted = [&](std::string_view text) { line.print(text); };
    return runSweep(std::move(options), signals.token(), [&](const Progress& progress) {
        if (showProgress)
            line.show(progress);
    });
}

int runAndPrint(const RunOptions& options, const std::function<std::string(const RunResult&)>& describe) {
    const RunResult result = runInTerminal(options, true);
    std::fputs(summary(options, result).c_str(), stderr); // A closed terminal is no reason to fail now.
    if (result.stopped)
        return exitInterrupted;
    // A reading that has gained nothing would only hide why.
    if (result.problem.empty() || options.againFor == Observable::time)
        printResult(describe(result));
    if (!result.problem.empty())
        throw Error("{}", result.problem);
    return exitDone;
}

int runAndReport(const RunOptions& options, const View& view, bool json) {
    return runAndPrint(options, [&](const RunResult& result) -> std::string {
        if (result.compilation)
            return compilationText(*result.compilation);
        if (result.sweep == 0)
            return "";
        if (result.paired) {
            const auto sweep = std::make_shared<const Sweep>(loadSweep(options.database, result.sweep));
            return (json ? jsonComparison : textComparison)(compareSweeps(sweep, sweep, {.view = view}),
                                                            std::nullopt);
        }
        Analysis analysis = analyse(loadSweep(options.database, result.sweep), view);
        analysis.source = {fmt::format("{}#{}", options.database.string(), result.sweep)};
        return json ? jsonReport(analysis) : doc::text(sweepDocument(analysis, mostGroupsPrinted));
    });
}

} // namespace plateau::commands
