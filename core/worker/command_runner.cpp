#include "core/worker/command_runner.h"

#include "core/formats/printed/line_buffer.h"
#include "core/formats/printed/table_finder.h"
#include "core/formats/table/quantity.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <regex>

namespace plateau {
namespace {

/// What the pattern captured. Unless that has a unit, a rate's that stands right beside it is added, since
/// the figure would otherwise be taken for a time.
std::string figureOf(std::string_view line, const std::cmatch& match) {
    std::string text = match.str(1) + match.str(2);
    if (!parseNumber(text))
        return text;
    const auto start = static_cast<std::size_t>(match.position(1));
    std::string_view after = trim(line.substr(start + static_cast<std::size_t>(match.length(1))));
    std::string_view before = line.substr(0, start);
    before = before.substr(0, before.find_last_not_of(" \t:=") + 1);
    const auto following = formats::parseUnit(after.substr(0, after.find_first_of(" \t,;")));
    before.remove_prefix(before.find_last_of(" \t,;") + 1);
    // In "900 GFLOPS 1.5" the unit belongs to the figure before.
    const bool labels =
        line.substr(0, start).find_first_of(":=", static_cast<std::size_t>(before.end() - line.begin())) !=
            std::string_view::npos ||
        before.begin() == line.begin();
    const auto unit = following && *following ? following
                      : labels                ? formats::parseUnit(before)
                                              : std::nullopt;
    return unit && unit->kind == formats::Unit::Kind::rate ? text + " " + unit->name : text;
}

/// The figures that a pattern finds in one stream.
class MatchFinder {
public:
    explicit MatchFinder(const std::string& pattern) : expression_(pattern) {}

    void take(std::string_view whole) {
        constexpr std::size_t longestLine = 2000; // std::regex recurses once for each character.
        const std::string_view line = trim(whole).substr(0, longestLine);
        for (std::cregex_iterator match(line.begin(), line.end(), expression_), end; match != end; ++match)
            if (std::string text = figureOf(line, *match);
                (bytes_ += text.size() + 1) <= formats::maxPrintedBytes)
                times_.push_back(std::move(text));
    }

    std::vector<std::string> times() const {
        if (bytes_ > formats::maxPrintedBytes)
            throw Error("the command printed more than {} of times", formatBytes(formats::maxPrintedBytes));
        return times_;
    }

private:
    std::regex expression_;
    std::vector<std::string> times_;
    std::size_t bytes_ = 0;
};

/// Hands what has arrived to `lines`, and keeps its end for the log.
void passOn(std::string& arrived, formats::LineBuffer& lines, std::string& end) {
    constexpr std::size_t keptBytes = 256 << 10;
    lines.add(arrived);
    end += std::exchange(arrived, "");
    if (end.size() > 2 * keptBytes)
        end = std::string(lastBytes(end, keptBytes));
}

} // namespace

protocol::CommandRun runCommand(const protocol::RunCommand& request, const std::function<void()>& meanwhile) {
    const bool matches = !request.pattern.empty();
    formats::TableFinder tables;
    MatchFinder inOutput(request.pattern);
    MatchFinder inErrors(request.pattern);
    formats::LineBuffer output(
        [&](std::string_view line) { matches ? inOutput.take(line) : tables.take(line); });
    formats::LineBuffer errors([&](std::string_view line) {
        if (matches)
            inErrors.take(line);
    });

    protocol::CommandRun run;
    try {
        Process process(request.invocation);
        run.finished.exit = finish(process, [&] {
                                meanwhile();
                                passOn(process.output, output, run.finished.output);
                                passOn(process.errors, errors, run.finished.errors);
                            }).exit;
    } catch (const Error& problem) {
        return {.finished = {.exit = {.status = 127}, .errors = problem.what()}}; // As a shell would have it.
    }
    output.finish();
    errors.finish();
    try {
        run.results = matches ? inOutput.times() : tables.tables();
        if (run.results.empty())
            run.results = inErrors.times();
    } catch (const Error& problem) {
        run.problem = problem.what();
    }
    return run;
}

void checkPattern(const Located& pattern) {
    try {
        if (std::regex(pattern.text).mark_count() == 0)
            throw Error("{}: needs a group in parentheses around the time, as in 'took ([0-9.]+) ms'",
                        pattern.where);
    } catch (const std::regex_error& problem) {
        throw Error("{}: not a regular expression: {}", pattern.where, problem.what());
    }
}

} // namespace plateau
