#include "core/report/document.h"

#include "core/formats/input/encoding.h"
#include "core/support/error.h"

#include <algorithm>

namespace plateau::doc {
namespace {

struct IsEmpty {
    bool operator()(const List& list) const { return list.items.empty(); }
    bool operator()(const Table& table) const { return table.rows.empty(); }
    bool operator()(const FigureSlot& figure) const { return figure.kind.empty(); }
    bool operator()(const auto& block) const { return block.text.empty(); }
};

} // namespace

void Document::add(Block block) {
    if (!std::visit(IsEmpty(), block))
        blocks.push_back(std::move(block));
}

void Document::add(const Heading& heading, Block block) {
    if (std::visit(IsEmpty(), block))
        return;
    blocks.emplace_back(heading);
    blocks.push_back(std::move(block));
}

void drawFigure(Block& block, const std::function<std::string(const FigureSlot&)>& draw) {
    auto* figure = std::get_if<FigureSlot>(&block);
    if (figure == nullptr)
        return;
    try {
        figure->drawing = draw(*figure);
    } catch (const Error& problem) {
        block = Paragraph{fmt::format("The {} figure is left out: {}.", figure->kind, problem.what()),
                          Tone::warning};
    }
}

void drawFigures(Document& document, const std::function<std::string(const FigureSlot&)>& draw) {
    for (Block& block : document.blocks)
        drawFigure(block, draw);
}

void dropFigures(Document& document, const std::string& reason) {
    std::erase_if(document.blocks,
                  [](const Block& block) { return std::holds_alternative<FigureSlot>(block); });
    document.blocks.insert(document.blocks.begin(),
                           Paragraph{"This report has no figures: " + reason + ".", Tone::warning});
}

std::string printableText(std::string_view text) {
    std::string result = formats::validUtf8(std::string(text));
    std::ranges::replace_if(
        result, [](unsigned char c) { return (c < 0x20 && c != '\n') || c == 0x7f; }, ' ');
    return result;
}

Table withoutEmptyColumns(Table table) {
    for (auto column = table.alignment.size(); column-- > 0;) {
        if (std::ranges::any_of(table.rows,
                                [&](const auto& row) { return column < row.size() && !row[column].empty(); }))
            continue;
        const auto drop = [&](auto& row) {
            if (column < row.size())
                row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
        };
        drop(table.alignment);
        drop(table.header);
        std::ranges::for_each(table.rows, drop);
    }
    return table;
}

} // namespace plateau::doc
