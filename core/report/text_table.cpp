#include "core/report/text_table.h"

#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

std::size_t characters(std::string_view utf8) {
    return static_cast<std::size_t>(
        std::ranges::count_if(utf8, [](unsigned char c) { return (c & 0xc0) != 0x80; }));
}

} // namespace

std::string textTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                      std::string_view indent) {
    constexpr std::size_t longestEntry = 400;
    std::vector<std::size_t> widths(alignment.size());
    for (const auto& row : rows)
        for (std::size_t column = 0; column < row.size(); ++column)
            widths.at(column) = std::max(widths.at(column), characters(oneLine(row[column], longestEntry)));
    std::string table;
    for (const auto& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string entry = oneLine(row[column], longestEntry);
            const std::string padding(widths[column] - characters(entry), ' ');
            line += (alignment[column] == 'r' ? padding + entry : entry + padding) + "  ";
        }
        table += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return table;
}

} // namespace plateau
