#include "core/run/program/program_executor.h"

#include "core/run/program/tuning.h"
#include "core/support/lists.h"
#include "core/support/text.h"

#include <unistd.h>

#include <algorithm>

namespace plateau {
namespace {

/// No cell is to blame for it.
struct ProgramEnded : Error {
    ProgramEnded(const std::string& target, std::string how)
        : Error("the program was started again after a cell had crashed or hung, but {} before it came back "
                "to {}. "
                "The rows so far are safe, and --resume goes on from them",
                how.empty() ? "ended" : how, target),
          failure(std::move(how)) {}

    /// Empty where it ended well.
    std::string failure;
};

std::string failureOf(const WorkerLost& lost) {
    if (lost.exit.value_or(Exit()).succeeded())
        return "";
    const std::string lastLine = oneLine(lost.log.substr(lost.log.rfind('\n') + 1), 300);
    return lost.exit.value_or(Exit()).describe() + (lastLine.empty() ? "" : " (" + lastLine + ")");
}

} // namespace

ProgramExecutor::ProgramExecutor(const ExecutorContext& context)
    : ScriptExecutor(
          context, [this](std::size_t build, WorkerClient& interpreter, const protocol::RunScript& request) {
              courses_.at(build).passed = 0;
              seek(build, interpreter, request);
          }) {}

std::vector<protocol::Reached> ProgramExecutor::reachNext() {
    leaveShape();
    const bool paired = context_.builds.count() > 1;
    const Course& second = courses_[1];
    if (!runTo(0, "")) {
        if (paired && workerOf(1).number() != 0)
            runTo(1, "\n");
        return {};
    }
    // The second may have passed it on the way to another.
    const std::string& target = courses_[0].target;
    if (paired && second.seen.contains(target))
        workerOf(1).drop();
    if (paired && (!second.hasEnded || second.seen.contains(target)) && runTo(1, target))
        return {courses_[0].at, second.at};
    return {courses_[0].at};
}

bool ProgramExecutor::runTo(std::size_t build, const std::string& target) {
    Course& course = courses_.at(build);
    MeasuringWorker& worker = workerOf(build);
    const std::string before = std::exchange(course.target, target);
    const protocol::GoOn choice = before.empty() ? protocol::GoOn() : course.choices[before];
    rehearsalsOf(build).clear();
    try {
        if (worker.number() != 0)
            seek(build, worker.worker(), choice);
        worker.open();
        return true;
    } catch (const ProgramEnded& ended) {
        worker.drop();
        course.hasEnded = true;
        course.target.clear();
        if (failure_.empty() && !ended.failure.empty())
            failure_ = fmt::format("{} {}", build == 0 ? "the program" : "its second build", ended.failure);
        return false;
    }
}

void ProgramExecutor::seek(std::size_t build, WorkerClient& interpreter, protocol::Message request) {
    Course& course = courses_.at(build);
    const RunOptions& options = context_.options;
    const auto print = [&](std::string_view text) {
        if (course.passed < course.furthest)
            return; // It has printed that before.
        if (options.onPrinted)
            options.onPrinted(text);
        else
            writeAll(STDERR_FILENO, text);
    };
    while (true) {
        try {
            course.at = interpreter.follow<protocol::Reached>(request, print);
        } catch (const WorkerLost& lost) {
            throw ProgramEnded(course.target, failureOf(lost));
        }
        course.furthest = std::max(course.furthest, ++course.passed);
        const std::string tuning = *course.seen.insert(tuningOf(groupAt(course.at))).first;
        if (build == 0)
            addMissing(kernels_, {course.at.kernel});
        const auto& chosen = options.request.kernels;
        const auto choice = course.choices.find(tuning);
        const bool isNext = choice == course.choices.end() &&
                            (chosen.empty() || std::ranges::count(chosen, course.at.kernel) > 0);
        if (course.target.empty() ? isNext : tuning == course.target) {
            course.target = tuning;
            return;
        }
        request = choice == course.choices.end() ? protocol::GoOn() : choice->second;
    }
}

void ProgramExecutor::choose(std::size_t build, protocol::GoOn choice) {
    Course& course = courses_.at(build);
    course.choices[course.target] = std::move(choice);
}

std::vector<bool> ProgramExecutor::allows(std::size_t build, const protocol::Prune& cells) {
    return workerOf(build).worker().call<protocol::Pruned>(cells).allowed;
}

TrialResult ProgramExecutor::check(Trial& trial) {
    const auto& tuning = context_.plan(trial.variant).spec().tuning;
    trial.facts.notes.emplace_back(
        listedNote, tuning && std::ranges::binary_search(tuning->own, trial.at) ? "yes" : "no");
    return ScriptExecutor::check(trial);
}

} // namespace plateau
