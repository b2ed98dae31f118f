#include "core/run/execute/command_output.h"

#include "core/formats/table/quantity.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <regex>

namespace plateau {
namespace {

std::optional<double> millisecondsPer(std::string_view unit) {
    const auto known = formats::parseUnit(unit);
    return known && known->kind == formats::Unit::Kind::time ? std::optional(known->normalise(1))
                                                             : std::nullopt;
}

struct PrintedNumber {
    double number = 0;
    std::string unit;
};

/// "1.2", "1.2 ms", "850us", "3%".
std::optional<PrintedNumber> splitUnit(std::string_view text) {
    const auto end = text.find_last_of("0123456789.") + 1;
    const auto number = parseNumber(text.substr(0, end));
    const std::string unit(trim(text.substr(end)));
    if (!number || !(unit.empty() || unit == "%" || millisecondsPer(unit)))
        return std::nullopt;
    return PrintedNumber{*number, unit};
}

/// A column's name apart from its unit: "median (ms)" and "median_ms" are both "median" in "ms".
struct Column {
    std::string name;
    std::string unit;
    /// The heading of a median that is a throughput, such as "tflops".
    std::string rate;
};

Column readColumn(const std::string& heading) {
    const std::string lower = toLower(heading);
    for (const std::string_view name : {"median", "spread"}) {
        if (!lower.starts_with(name))
            continue;
        std::string unit = lower.substr(name.size());
        std::erase_if(unit,
                      [](char c) { return std::string_view(" _()[]/").find(c) != std::string_view::npos; });
        if (unit == "pct")
            unit = "%";
        if (unit.empty() || unit == "%" || millisecondsPer(unit))
            return {std::string(name), unit};
    }
    return {lower, ""};
}

/// The columns, if the line is a header.
std::optional<std::vector<Column>> readHeader(const std::vector<std::string>& fields) {
    std::vector<Column> columns;
    std::ranges::transform(fields, std::back_inserter(columns), readColumn);
    const auto has = [&](const char* name) { return std::ranges::count(columns, name, &Column::name) == 1; };
    // Chatter that lacks its newline runs into the first heading.
    if (!has("kernel") && (columns.front().name.ends_with("kernel") || columns.front().name == "name"))
        columns.front().name = "kernel";
    if (!has("median") && columns.size() >= 3 && columns[0].name == "kernel" && columns[1].name == "shape") {
        const std::string heading = columns[2].name;
        const auto says = [&](const char* word) { return heading.find(word) != std::string::npos; };
        if (std::ranges::any_of(std::array{"flop", "b/s", "bps", "bandwidth", "throughput"}, says))
            columns[2] = {.name = "median", .rate = heading};
        else if (const Column time = readColumn(replaceAll(heading, "time", "median")); time.name == "median")
            columns[2] = time;
        else
            return std::vector<Column>{}; // Nothing under it can be trusted to be a time.
    }
    return columns.size() > 1 && has("median") ? std::optional(columns) : std::nullopt;
}

/// The line as a terminal would leave it: without colour codes, and without what a carriage return overwrote.
std::string visibleText(std::string_view line) {
    while (line.ends_with('\r'))
        line.remove_suffix(1);
    std::string text(line.substr(line.rfind('\r') + 1));
    for (auto at = text.find("\033["); at != std::string::npos; at = text.find("\033[", at))
        text.erase(at, std::min(text.find_first_not_of("0123456789;?", at + 2), text.size()) - at + 1);
    return text;
}

PrintedResult readLine(const std::vector<Column>& columns, const std::vector<std::string>& fields,
                       const std::string& defaultUnit) {
    PrintedResult result;
    for (std::size_t i = 0; i < columns.size(); ++i)
        result.others[columns[i].name] = fields[i];
    const auto take = [&](const char* name) {
        auto node = result.others.extract(name);
        return node ? node.mapped() : "";
    };
    const auto unitOf = [&](const char* name, const PrintedNumber& value, const std::string& otherwise) {
        const std::string& heading = std::ranges::find(columns, name, &Column::name)->unit;
        return !value.unit.empty() ? value.unit : !heading.empty() ? heading : otherwise;
    };
    result.kernel = take("kernel");
    result.shape = take("shape");
    const std::string medianText = take("median");
    const auto median = splitUnit(medianText);
    const auto spread = splitUnit(take("spread"));
    const double reps = parseNumber(take("reps")).value_or(0);
    if (!median || median->number <= 0 || median->number >= 1e20 || median->unit == "%") {
        result.problem = fmt::format("it printed '{}' as its median", oneLine(medianText, 80));
        return result;
    }
    const std::string& rate = std::ranges::find(columns, "median", &Column::name)->rate;
    const std::string unit = rate.empty() ? unitOf("median", *median, defaultUnit) : "";
    result.metric = rate.empty() ? Metric{.unit = millisecondsPer(unit) ? "ms" : ""} : Metric{rate, "", true};
    result.summary = {.median = median->number * millisecondsPer(unit).value_or(1),
                      .kind = SpreadKind::asGiven,
                      .reps = static_cast<std::uint32_t>(std::clamp(reps, 0.0, 4e9))};
    if (spread && spread->number >= 0 && reps != 1) {
        const std::string own = unitOf("spread", *spread, unit);
        result.summary->spread =
            spread->number * (own == "%" ? result.summary->median / 100 : millisecondsPer(own).value_or(1));
    }
    return result;
}

} // namespace

OutputReader::OutputReader(const Spec& spec) : spec_(spec) {
    const Located& pattern = spec.command.pattern;
    if (!pattern)
        return;
    std::regex expression;
    try {
        expression.assign(pattern.text);
    } catch (const std::regex_error& problem) {
        throw Error("{}: not a regular expression: {}", pattern.where, problem.what());
    }
    if (expression.mark_count() == 0)
        throw Error("{}: needs a group in parentheses around the time, as in 'took ([0-9.]+) ms'",
                    pattern.where);
    findTimes_ = [expression](const std::string& line) {
        std::vector<std::string> times;
        for (std::sregex_iterator match(line.begin(), line.end(), expression), end; match != end; ++match)
            times.push_back(match->str(1) + match->str(2));
        return times;
    };
}

std::vector<PrintedResult> OutputReader::read(const std::string& output, const std::string& errors) const {
    if (!findTimes_)
        return readTable(output);
    auto results = readMatches(output);
    return results.empty() ? readMatches(errors) : results;
}

std::string OutputReader::expectation() const {
    return findTimes_ ? "nothing that matches the pattern"
                      : "no result; it must print a header, then lines of kernel, shape, median, spread and "
                        "reps with tabs (not spaces) between them";
}

std::vector<PrintedResult> OutputReader::readTable(const std::string& output) const {
    std::vector<Column> columns{{"kernel"}, {"shape"}, {"median"}, {"spread"}, {"reps"}};
    bool afterHeader = false;
    std::vector<PrintedResult> results;
    for (std::size_t start = 0; start < output.size();) {
        // Not trimmed as a whole, since the first or last field may be empty.
        const auto end = std::min(output.find('\n', start), output.size());
        const auto fields = split(visibleText(std::string_view(output).substr(start, end - start)), '\t');
        start = end + 1;
        if (auto header = readHeader(fields)) {
            columns = std::move(*header);
            if (!std::exchange(afterHeader, true))
                results.clear(); // Whatever came before the header only looked like a result.
        } else if (fields.size() == columns.size()) {
            // A line without a time is a failed kernel only if it otherwise looks like a result.
            PrintedResult result = readLine(columns, fields, spec_.command.unit);
            if (result.summary ||
                (afterHeader && (result.shape.find_first_of("0123456789") != std::string::npos ||
                                 parseNumber(fields.back()))))
                results.push_back(std::move(result));
        }
    }
    return results;
}

std::vector<PrintedResult> OutputReader::readMatches(const std::string& output) const {
    constexpr std::size_t longestLine = 2000; // std::regex recurses once for each character.
    PrintedResult result{.kernel = spec_.name};
    for (const auto& line : split(output, '\n')) {
        for (const auto& text : findTimes_(line.substr(0, longestLine))) {
            const auto time = splitUnit(trim(text));
            if (!time || time->number <= 0) {
                result.problem = fmt::format("it printed '{}' as its time", oneLine(text, 80));
                continue;
            }
            const auto scale = millisecondsPer(time->unit.empty() ? spec_.command.unit : time->unit);
            result.metric.unit = scale ? "ms" : "";
            result.samples.push_back(time->number * scale.value_or(1));
        }
    }
    if (result.samples.empty() && result.problem.empty())
        return {};
    return {result};
}

} // namespace plateau
