#include "core/run/execute/command_line.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

/// Whether a program that comes before this word on the command line will hand it to a shell.
bool isReadAsCode(const std::vector<std::string>& words, std::size_t index) {
    const std::string& before = index > 0 ? words[index - 1] : words[index];
    if (index > 0 && before.starts_with('-') && !before.starts_with("--") &&
        (before.find('c') != std::string::npos || before == "-e"))
        return true;
    return std::any_of(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(index),
                       [](const std::string& word) {
                           const auto program = std::filesystem::path(word).filename();
                           return program == "ssh" || program == "make" || program == "su";
                       });
}

std::vector<Value> numbersIn(const std::string& text) {
    std::vector<Value> numbers;
    for (auto start = text.find_first_of("0123456789"); start != std::string::npos;) {
        const auto end = text.find_first_not_of("0123456789.", start);
        numbers.push_back(Value::parse(text.substr(start, end - start)));
        start = text.find_first_of("0123456789", end);
    }
    return numbers;
}

bool echoes(const std::string& said, const std::string& asked) {
    const auto wanted = numbersIn(asked);
    const auto got = numbersIn(said);
    const auto isEchoed = [&](const std::string& value) {
        return Value::parse(value).isNumber() || toLower(said).find(toLower(value)) != std::string::npos;
    };
    return got.size() >= wanted.size() && std::equal(wanted.begin(), wanted.end(), got.begin()) &&
           std::ranges::all_of(split(asked, ','), isEchoed);
}

bool isReserved(const std::string& variable) {
    const std::set<std::string> reserved{
        "PATH", "HOME", "IFS", "ENV", "BASH_ENV", "SHELL", "PS4", "LD_PRELOAD", "LD_LIBRARY_PATH"};
    return reserved.contains(variable);
}

void checkWords(const Spec& spec, const std::vector<std::string>& words) {
    auto axes = spec.axes;
    axes.push_back({"shape", {}});
    std::ranges::transform(spec.command.shapes, std::back_inserter(axes.back().values), Value::word);
    for (const auto& axis : axes) {
        const auto unsafe =
            std::ranges::find_if(axis.values, [](const Value& value) { return !isShellSafe(value.text()); });
        for (std::size_t i = 0; unsafe != axis.values.end() && i < words.size(); ++i)
            if (words[i].find("{" + axis.name + "}") != std::string::npos && isReadAsCode(words, i))
                throw Error("the value '{}' would become code where {{{}}} stands in '{}'; use the variable "
                            "\"${}\" there instead",
                            unsafe->text(), axis.name, oneLine(words[i], 80), toUpper(axis.name));
    }
}

} // namespace

void checkCommand(const Spec& spec, bool here) {
    for (const auto& axis : spec.axes)
        if (const std::string variable = toUpper(axis.name);
            isReserved(variable) || (variable == "TILE" && spec.axes.size() > 1))
            throw Error("the axis {} would replace the variable {}; give it another name", axis.name,
                        variable);
    checkWords(spec, spec.command.build);
    checkWords(spec, spec.command.run);

    const std::string& first = (spec.command.build.empty() ? spec.command.run : spec.command.build).front();
    if (!here || first.find('{') != std::string::npos || findProgram(first, spec.folder))
        return;
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(spec.folder / first, ignored))
        throw Error("cannot run {}: there is no such program{}", first,
                    spec.checkout.empty() ? "" : " in that revision; is it committed?");
    if (first.find('/') == std::string::npos)
        throw Error("cannot run {0}: it is not on PATH; write ./{0} for the file here", first);
    throw Error("cannot run {0}: it is not executable; chmod +x {0}", first);
}

Invocation invocationFor(Plan& plan, const PlannedCell& cell, const std::vector<std::string>& words) {
    const Spec& spec = plan.spec();
    Invocation invocation{.folder = spec.folder, .variables = {{"TILE", tileText(spec, cell)}}};
    for (const auto& word : words)
        invocation.arguments.push_back(plan.fillIn(word, cell));
    for (std::size_t axis = 0; axis < spec.axes.size(); ++axis)
        invocation.variables[toUpper(spec.axes[axis].name)] = spec.axes[axis].values[cell.at[axis]].text();
    for (const auto& [name, text] : plan.shapeValues(cell.shape))
        if (!isReserved(toUpper(name)))
            invocation.variables.try_emplace(toUpper(name), text);
    return invocation;
}

std::string tileText(const Spec& spec, const PlannedCell& cell, bool onlyBuildAxes) {
    const auto& buildAxes = spec.command.buildAxes;
    std::vector<Value> values;
    for (std::size_t axis = 0; axis < spec.axes.size(); ++axis)
        if (!onlyBuildAxes || !buildAxes || std::ranges::count(*buildAxes, spec.axes[axis].name) > 0)
            values.push_back(spec.axes[axis].values[cell.at[axis]]);
    return joinValues(values, ",");
}

std::string contradiction(const Spec& spec, const PlannedCell& cell,
                          const std::map<std::string, std::string>& columns) {
    for (const auto& [column, said] : columns) {
        const auto axis = findAxis(spec.axes, column);
        const std::string asked =
            axis ? spec.axes[*axis].values[cell.at[*axis]].text() : tileText(spec, cell);
        if ((axis || column == "tile") && !echoes(said, asked) &&
            (axis || !echoes(said, tileText(spec, cell, true))))
            return fmt::format("the program says that its {} is {}, but {} was asked for", column,
                               oneLine(said, 80), asked);
    }
    return "";
}

} // namespace plateau
