#include "core/support/text.h"
#include "core/report/document.h"
#include "core/report/text_table.h"

namespace plateau::doc {
namespace {

std::string printableLine(std::string_view words) {
    return oneLine(words, 4000) + "\n";
}

class TextWriter {
public:
    std::string text;

    void operator()(const Heading& heading) {
        begin(Kind::heading, true);
        text += (heading.level == 1 ? "== " : "") + printableLine(heading.text);
        inSection_ = heading.level > 1;
    }

    void operator()(const Paragraph& paragraph) {
        const bool remark = paragraph.tone == Tone::warning || paragraph.tone == Tone::note;
        begin(remark ? Kind::remark : Kind::prose);
        if (remark)
            text += paragraph.tone == Tone::warning ? "Warning: " : "Note: ";
        else if (inSection_)
            text += "  ";
        text += printableLine(paragraph.text);
    }

    void operator()(const List& list) {
        begin(Kind::prose);
        for (const std::string& item : list.items)
            text += "  " + printableLine(item);
    }

    void operator()(Table table) {
        begin(Kind::table, last_ == Kind::table);
        if (!table.header.empty())
            table.rows.insert(table.rows.begin(), table.header);
        text += textTable(table.rows, table.alignment) +
                (table.note.empty() ? "" : "  " + printableLine(table.note));
    }

    void operator()(const Code& code) {
        begin(Kind::prose);
        // A command that is cut short would do something else.
        text += "    " + replaceAll(printableText(code.text), "\n", "\n    ") + "\n";
    }

    void operator()(const FigureSlot& /*figure*/) {}

private:
    enum class Kind : std::uint8_t { title, heading, prose, remark, table };

    /// Blocks of one kind stand together, and under their heading.
    void begin(Kind kind, bool apart = false) {
        if (!text.empty() && (apart || (kind != last_ && last_ != Kind::heading)))
            text += "\n";
        last_ = kind;
    }

    Kind last_ = Kind::title;
    bool inSection_ = false;
};

} // namespace

std::string text(const Document& document) {
    TextWriter writer;
    if (!document.title.empty())
        writer.text =
            printableLine(document.title + (document.subtitle.empty() ? "" : ": " + document.subtitle));
    for (const Block& block : document.blocks)
        std::visit(writer, block);
    return writer.text;
}

} // namespace plateau::doc
