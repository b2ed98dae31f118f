#include "core/run/command_output.h"

#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <regex>

namespace plateau {
namespace {

std::optional<double> millisecondsPer(std::string_view unit) {
    static const std::map<std::string_view, double> units{{"s", 1e3},   {"sec", 1e3}, {"ms", 1},
                                                          {"us", 1e-3}, {"µs", 1e-3}, {"ns", 1e-6}};
    const auto found = units.find(toLower(unit));
    return found == units.end() ? std::nullopt : std::optional(found->second);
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
    const std::string unit = unitOf("median", *median, defaultUnit);
    result.inMilliseconds = millisecondsPer(unit).has_value();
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
                      : "no result; it must print a header, then tab-separated lines of kernel, shape, "
                        "median, spread and reps";
}

std::vector<PrintedResult> OutputReader::readTable(const std::string& output) const {
    std::vector<Column> columns{{"kernel"}, {"shape"}, {"median"}, {"spread"}, {"reps"}};
    bool afterHeader = false;
    std::vector<PrintedResult> results;
    for (std::size_t start = 0; start < output.size();) {
        // Not trimmed as a whole, since the first or last field may be empty.
        const auto end = std::min(output.find('\n', start), output.size());
        const auto fields = split(std::string_view(output).substr(start, end - start), '\t');
        start = end + 1;
        std::vector<Column> asHeader;
        std::ranges::transform(fields, std::back_inserter(asHeader), readColumn);
        if (fields.size() > 1 && std::ranges::count(asHeader, "median", &Column::name) == 1) {
            columns = asHeader;
            if (!std::exchange(afterHeader, true))
                results.clear(); // Whatever came before the header only looked like a result.
        } else if (fields.size() == columns.size()) {
            PrintedResult result = readLine(columns, fields, spec_.command.unit);
            const bool anyNumber =
                std::ranges::any_of(fields, [](const auto& field) { return splitUnit(field).has_value(); });
            if (result.summary ||
                (afterHeader && (anyNumber || result.shape.find_first_of("0123456789") != std::string::npos)))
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
            result.inMilliseconds = scale.has_value();
            result.samples.push_back(time->number * scale.value_or(1));
        }
    }
    if (result.samples.empty() && result.problem.empty())
        return {};
    return {result};
}

} // namespace plateau
