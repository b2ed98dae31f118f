#include "core/report/document.h"

#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace plateau::doc {
namespace {

constexpr std::string_view styleSheet = R"(
:root { color-scheme: light; }
body { margin: 0; background: #fff; color: #1c2128; font: 15px/1.55 system-ui, "Segoe UI", Roboto, "Noto Sans", sans-serif; }
main { max-width: 1040px; margin: 0 auto; padding: 40px 28px 72px; overflow-wrap: anywhere; }
h1 { font-size: 30px; line-height: 1.2; margin: 0; }
h2 { font-size: 21px; line-height: 1.3; margin: 44px 0 12px; padding-top: 18px; border-top: 1px solid #d5dae1; }
h3 { font-size: 16px; margin: 28px 0 8px; }
p, ul { margin: 8px 0; }
ul { padding-left: 20px; }
li { margin: 4px 0; }
nav ul { columns: 3 260px; list-style: none; padding: 0; font-size: 14px; }
nav li { margin: 0; padding: 2px 0; break-inside: avoid; }
a { color: #1a5fb4; text-decoration: none; }
.subtitle, .aside { color: #57606a; }
.subtitle { margin: 6px 0 22px; }
.aside { font-size: 13px; }
.lead { font-size: 20px; line-height: 1.35; font-weight: 600; }
.warning { padding: 8px 14px; border-left: 4px solid #c98a00; background: #fff7e0; }
.table { overflow-x: auto; margin: 8px 0; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 12px; text-align: left; vertical-align: top; overflow-wrap: break-word; }
thead th { border-bottom: 1.5px solid #57606a; color: #57606a; font-weight: 600; vertical-align: bottom; }
tbody th { padding-left: 0; color: #57606a; font-weight: 400; }
tbody tr { border-bottom: 1px solid #e8ebef; }
.right { text-align: right; }
.short { white-space: nowrap; }
.long { overflow-wrap: anywhere; min-width: 9em; }
.marked { background: #eef5ff; font-weight: 600; }
figure { margin: 20px 0; padding: 4px; border: 1px solid #e1e5ea; border-radius: 6px; }
figure svg { display: block; width: 100%; height: auto; }
pre { margin: 8px 0; padding: 10px 14px; border-radius: 6px; background: #f3f5f7; white-space: pre-wrap;
      font: 13px/1.5 ui-monospace, "DejaVu Sans Mono", monospace; }
@page { margin: 16mm; }
@media print {
  body { font-size: 10pt; print-color-adjust: exact; }
  main { max-width: none; padding: 0; }
  table, pre, .aside { font-size: 8.5pt; }
  th, td { padding: 3px 6px; }
  nav { display: none; }
  .table { overflow: visible; }
  h2, h3 { break-after: avoid; }
  figure, tr, pre, .warning { break-inside: avoid; }
  figure svg { max-height: 230mm; }
}
)";

/// A report with more parts than this gets a list of them.
constexpr std::size_t mostPartsWithoutContents = 4;
/// An entry of up to so many bytes stays on one line.
constexpr std::size_t longestUnbroken = 24;

/// A page stays under 5 MB, so that it can be mailed. Figures give way first.
constexpr std::size_t mostFigureBytes = 3'500'000;
constexpr std::size_t mostBodyBytes = 4'500'000;
constexpr std::size_t smallBlockBytes = 20'000;

std::string htmlText(std::string_view text) {
    std::string result;
    for (const char letter : printableText(text)) {
        switch (letter) {
        case '&': result += "&amp;"; break;
        case '<': result += "&lt;"; break;
        case '>': result += "&gt;"; break;
        case '"': result += "&quot;"; break;
        default: result += letter;
        }
    }
    return result;
}

std::string htmlRow(const Table& table, const std::vector<std::string>& row, bool isHeader) {
    std::string line;
    for (std::size_t column = 0; column < table.alignment.size(); ++column) {
        const std::string entry = column < row.size() ? row[column] : "";
        const bool isLong = entry.size() > longestUnbroken;
        line += fmt::format(R"(<{0} class="{1}{2}">{3}</{0}>)",
                            isHeader || (table.header.empty() && column == 0) ? "th" : "td",
                            isLong ? "long" : "short", table.alignment[column] == 'r' ? " right" : "",
                            isLong ? replaceAll(htmlText(entry), "_", "_<wbr>") : htmlText(entry));
    }
    return line;
}

class HtmlWriter {
public:
    std::string body;
    /// Links to the parts.
    std::vector<std::string> parts;

    std::size_t size() const { return body.size() + partsBytes_; }

    void operator()(const Heading& heading) {
        if (heading.level > 1) {
            body += "<h3>" + htmlText(heading.text) + "</h3>\n";
            return;
        }
        parts.push_back(
            fmt::format(R"(<li><a href="#part-{}">{}</a></li>)", parts.size() + 1, htmlText(heading.text)));
        partsBytes_ += parts.back().size() + 1;
        body += fmt::format("<h2 id=\"part-{}\">{}</h2>\n", parts.size(), htmlText(heading.text));
    }

    void operator()(const Paragraph& paragraph) {
        constexpr std::array classes{"plain", "lead", "aside", "aside", "warning"};
        body += fmt::format("<p class=\"{}\">{}</p>\n", classes.at(static_cast<std::size_t>(paragraph.tone)),
                            htmlText(paragraph.text));
    }

    void operator()(const List& list) {
        body += "<ul>\n";
        for (const std::string& item : list.items)
            body += "<li>" + htmlText(item) + "</li>\n";
        body += "</ul>\n";
    }

    void operator()(const Table& table) {
        body += "<div class=\"table\"><table>\n";
        if (!table.header.empty())
            body += "<thead><tr>" + htmlRow(table, table.header, true) + "</tr></thead>\n";
        body += "<tbody>\n";
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            body += (std::ranges::count(table.marked, row) > 0 ? "<tr class=\"marked\">" : "<tr>") +
                    htmlRow(table, table.rows[row], false) + "</tr>\n";
        body += "</tbody></table></div>\n";
        if (!table.note.empty())
            (*this)(Paragraph{table.note, Tone::aside});
    }

    /// Inline, so that its text can be searched and selected.
    void operator()(const FigureSlot& figure) {
        if (const auto start = figure.drawing.find("<svg"); start != std::string::npos)
            body += fmt::format("<figure aria-label=\"{}\">\n{}</figure>\n", htmlText(figure.description),
                                figure.drawing.substr(start));
    }

    void operator()(const Code& code) { body += "<pre><code>" + htmlText(code.text) + "</code></pre>\n"; }

private:
    std::size_t partsBytes_ = 0;
};

} // namespace

std::string html(const Document& document) {
    HtmlWriter writer;
    const auto& blocks = document.blocks;
    // The last two parts say where the rows came from, and always have room.
    std::size_t closing = blocks.size();
    for (int parts = 0; closing > 0 && parts < 2;)
        if (const auto* heading = std::get_if<Heading>(&blocks[--closing]);
            heading != nullptr && heading->level == 1)
            ++parts;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (i < closing && writer.size() > mostBodyBytes) {
            writer(Paragraph{
                "The rest is left out, to keep this page small. Choose groups with --where, or use --json.",
                Tone::warning});
            i = closing;
        }
        const std::size_t before = writer.body.size();
        std::visit(writer, blocks[i]);
        const bool isFigure = std::holds_alternative<FigureSlot>(blocks[i]);
        if (writer.body.size() - before > smallBlockBytes &&
            writer.size() > (isFigure ? mostFigureBytes : mostBodyBytes)) {
            writer.body.resize(before);
            writer(Paragraph{
                isFigure ? "A figure is left out here, to keep this page small; `plateau plot` draws it."
                         : "A long passage is left out here, to keep this page small.",
                Tone::aside});
        }
    }
    const std::string contents = writer.parts.size() > mostPartsWithoutContents
                                     ? "<nav><ul>\n" + join(writer.parts, "\n") + "\n</ul></nav>\n"
                                     : "";
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Plateau">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<main>
<h1>{0}</h1>
<p class="subtitle">{2}</p>
{3}{4}</main>
</body>
</html>
)",
                       htmlText(document.title), styleSheet, htmlText(document.subtitle), contents,
                       writer.body);
}

} // namespace plateau::doc
