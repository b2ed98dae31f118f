#pragma once

// A report before it has a format. Every string is plain text, which each writer escapes.

#include "core/support/enum_names.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace plateau::doc {

struct Heading {
    std::string text;
    /// 1 for a part and 2 within it. The title is above both.
    int level = 1;
};

/// `lead` is the one sentence that a reader must not miss; `aside` is small print, and so is a `note`, which
/// says what was assumed.
enum class Tone : std::uint8_t { plain, lead, aside, note, warning };

struct Paragraph {
    std::string text;
    Tone tone = Tone::plain;
};

struct List {
    std::vector<std::string> items;
};

struct Table {
    /// Empty for a table of labels and their values.
    std::vector<std::string> header;
    /// An 'l' or an 'r' for each column.
    std::string alignment;
    /// A row may stop short.
    std::vector<std::vector<std::string>> rows;
    /// Indices of the rows to set in bold.
    std::vector<std::size_t> marked;
    /// Small print below it, such as "and 12 more".
    std::string note;
};

/// A place for a figure, which `drawFigures` fills.
struct FigureSlot {
    /// As `plateau plot --view` takes it.
    std::string kind;
    /// Which of the report's groups or charts it shows.
    std::size_t subject = 0;
    /// For those who cannot see it.
    std::string description;
    /// An SVG; for the PDF writer, what it recorded.
    std::string drawing;
};

struct Code {
    std::string text;
};

using Block = std::variant<Heading, Paragraph, List, Table, FigureSlot, Code>;

struct Document {
    std::string title;
    std::string subtitle;
    std::vector<Block> blocks;

    /// Leaves out a paragraph, list, table or code with nothing in it.
    void add(Block block);
    /// The same under a heading, which is left out with it.
    void add(const Heading& heading, Block block);
};

/// Gives a figure the drawing that `draw` returns; writers skip one that has none. Where `draw` throws Error,
/// the figure becomes a note that says why it is missing. Other blocks stay as they are.
void drawFigure(Block& block, const std::function<std::string(const FigureSlot&)>& draw);
void drawFigures(Document& document, const std::function<std::string(const FigureSlot&)>& draw);
/// Drops every figure, and says why at the top.
void dropFigures(Document& document, const std::string& reason);
/// Without the columns in which every row is empty.
Table withoutEmptyColumns(Table table);

/// Valid UTF-8 with no control characters but line breaks.
std::string printableText(std::string_view text);

enum class ReportFormat : std::uint8_t { html, markdown, pdf };
inline constexpr EnumNames<ReportFormat, 3> formatTitle{{"HTML", "Markdown", "PDF"}};

/// With their dots, the usual one first.
std::vector<std::string> extensionsOf(ReportFormat format);
/// Throws the Error that writing the file would, and writes nothing.
void checkWritable(const std::filesystem::path& file);
/// Throws Error unless the file's name ends as the format's do.
void checkExtension(const std::filesystem::path& file, ReportFormat format);

struct OutputFile {
    std::filesystem::path path;
    std::string bytes;
};

/// For a terminal, without the figures.
std::string text(const Document& document);
/// One page that needs no other file, no script and no network.
std::string html(const Document& document);
/// Each figure as an SVG file named after `page` and beside it, and last the page.
std::vector<OutputFile> markdown(const Document& document, const std::filesystem::path& page);
/// Writes all the files, or throws Error and leaves every existing one as it was.
void writeFiles(const std::vector<OutputFile>& files);

} // namespace plateau::doc
