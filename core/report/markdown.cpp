#include "core/report/document.h"

#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

namespace plateau::doc {
namespace {

bool isWordLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

/// Whether the character could begin markup, a link or a mention in CommonMark or on GitHub.
bool isMarkup(std::string_view text, std::size_t at) {
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + 1);
    const bool afterNumber = !before.empty() &&
                             before.find_first_not_of("0123456789") == std::string_view::npos &&
                             (after.empty() || after.front() == ' ');
    switch (text[at]) {
    case '_':
        return before.empty() || after.empty() || !isWordLetter(before.back()) ||
               !isWordLetter(after.front());
    case ':': return after.starts_with("//");
    case '.': return afterNumber || before.ends_with("www");
    case ')': return afterNumber;
    case '+':
    case '-':
    case '=': return before.empty() && (after.empty() || !isWordLetter(after.front()));
    default: return std::string_view("\\`*[]|#~$@").find(text[at]) != std::string_view::npos;
    }
}

std::string markdownText(std::string_view given) {
    const std::string text = oneLine(printableText(given), std::string::npos);
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        switch (text[at]) {
        case '&': result += "&amp;"; break;
        case '<': result += "&lt;"; break;
        case '>': result += "&gt;"; break;
        default: result.append(isMarkup(text, at) ? "\\" : "").push_back(text[at]);
        }
    }
    return result;
}

std::string markdownRow(const std::vector<std::string>& row, std::size_t columns, bool bold) {
    std::string line = "|";
    for (std::size_t column = 0; column < columns; ++column) {
        const std::string entry = column < row.size() ? markdownText(row[column]) : "";
        line += bold && !entry.empty() ? " **" + entry + "** |" : " " + entry + " |";
    }
    return line + "\n";
}

std::string linkTo(const std::string& name) {
    std::string link;
    for (const char letter : name)
        link += isWordLetter(letter) || letter == '-' || letter == '_' || letter == '.'
                    ? std::string(1, letter)
                    : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    return link;
}

class MarkdownWriter {
public:
    explicit MarkdownWriter(const std::filesystem::path& page) : page_(page) {}

    std::vector<OutputFile> figures;

    std::string operator()(const Heading& heading) const {
        return (heading.level > 1 ? "### " : "## ") + markdownText(heading.text) + "\n";
    }

    std::string operator()(const Paragraph& paragraph) const {
        constexpr std::array before{"", "**", "*", "*", "> "};
        constexpr std::array after{"", "**", "*", "*", ""};
        const auto tone = static_cast<std::size_t>(paragraph.tone);
        return before.at(tone) + markdownText(paragraph.text) + after.at(tone) + "\n";
    }

    std::string operator()(const List& list) const {
        std::string text;
        for (const std::string& item : list.items)
            text += "- " + markdownText(item) + "\n";
        return text;
    }

    std::string operator()(const Table& table) const {
        std::string text = markdownRow(table.header, table.alignment.size(), false) + "|";
        for (const char alignment : table.alignment)
            text += alignment == 'r' ? "--:|" : "---|";
        text += "\n";
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            text += markdownRow(table.rows[row], table.alignment.size(),
                                std::ranges::count(table.marked, row) > 0);
        return table.note.empty() ? text : text + "\n" + (*this)(Paragraph{table.note, Tone::aside});
    }

    std::string operator()(const FigureSlot& figure) {
        if (figure.drawing.empty())
            return "";
        const int nth = ++drawn_[figure.kind];
        const std::string name = fmt::format("{}-{}{}.svg", page_.stem().string(), figure.kind,
                                             nth > 1 ? fmt::format("-{}", nth) : "");
        figures.push_back({page_.parent_path() / name, figure.drawing});
        return fmt::format("![{}]({})\n", markdownText(figure.description), linkTo(name));
    }

    std::string operator()(const Code& code) const {
        std::string fence = "```";
        while (code.text.find(fence) != std::string::npos)
            fence += '`';
        return fence + "\n" + printableText(code.text) + "\n" + fence + "\n";
    }

private:
    const std::filesystem::path& page_;
    std::map<std::string, int> drawn_;
};

} // namespace

std::vector<OutputFile> markdown(const Document& document, const std::filesystem::path& page) {
    MarkdownWriter writer(page);
    std::string text = "# " + markdownText(document.title) + "\n";
    if (!document.subtitle.empty())
        text += "\n" + markdownText(document.subtitle) + "\n";
    for (const Block& block : document.blocks)
        text += "\n" + std::visit(writer, block);
    writer.figures.push_back({page, text});
    return writer.figures;
}

} // namespace plateau::doc
