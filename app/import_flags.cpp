#include "app/import_flags.h"

#include "core/support/error.h"
#include "core/support/text.h"

namespace plateau {
namespace {

/// The value that goes with one of a flag's words.
template <typename T>
T chooseByWord(const std::string& text, const std::vector<std::pair<std::string, T>>& choices) {
    std::vector<std::string> words;
    for (const auto& [word, value] : choices) {
        if (equalsIgnoringCase(word, text))
            return value;
        words.push_back(word);
    }
    throw Error("must be one of {}, not '{}'", join(words, ", "), oneLine(text));
}

template <typename Enum, std::size_t Count>
Enum chooseByName(const std::string& text, const EnumNames<Enum, Count>& names) {
    const auto value = names.parse(toLower(text));
    if (!value)
        throw Error("must be {}, not '{}'", names.choices(), oneLine(text));
    return *value;
}

void addColumnRole(ImportOptions& options, const std::string& text) {
    const auto equals = text.rfind('=');
    if (equals == std::string::npos)
        throw Error("'{}' is not NAME=ROLE, as in threads=axis", oneLine(text));
    options.roles[std::string(trim(text.substr(0, equals)))] =
        chooseByName(text.substr(equals + 1), columnRoleName);
}

} // namespace

void addImportFlags(Flags& flags, ImportOptions& options) {
    using Text = const std::string&;
    flags.text("--shape", "SHAPE", options.shape, "The shape that every row of a file should have");
    flags.handle(
        "--column", "NAME=ROLE", [&](Text text) { addColumnRole(options, text); },
        "What a file's column is: " + columnRoleName.choices(), true);
    flags.text("--unit", "UNIT", options.unit, "The unit of a file's figures, such as us or GFLOP/s");
    flags.handle(
        "--better", "lower|higher",
        [&](Text text) {
            options.higherIsBetter = chooseByWord<bool>(text, {{"lower", false}, {"higher", true}});
        },
        "Which way a file's metric improves");
    flags.handle(
        "--spread", "iqr|range|stdev",
        [&](Text text) {
            options.spreadKind = chooseByWord<SpreadKind>(text, {{"iqr", SpreadKind::iqr},
                                                                 {"range", SpreadKind::range},
                                                                 {"stdev", SpreadKind::standardDeviation}});
        },
        "What a file's spread column holds");
    flags.handle(
        "--header", "A,B,C", [&](Text text) { options.columnNames = split(text, ','); },
        "Names for all of a table's columns");
    flags.handle(
        "--separator", "NAME",
        [&](Text text) {
            options.separator =
                text.size() == 1 && text != "\""
                    ? text.front()
                    : chooseByWord<char>(text,
                                         {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}});
        },
        "What lies between cells: comma, semicolon, tab, space or any one character");
    flags.handle(
        "--decimal", "point|comma",
        [&](Text text) {
            options.decimalMark = chooseByWord<char>(text, {{"point", '.'}, {"comma", ','}});
        },
        "A table's decimal mark");
    flags.handle(
        "--format", "NAME", [&](Text text) { options.format = chooseByName(text, formatName); },
        "Read a file as " + formatName.choices());
}

} // namespace plateau
