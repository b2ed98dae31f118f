#include "core/report/document.h"
#include "core/support/files.h"
#include "tests/support/checks.h"

namespace plateau::test {
namespace {

/// The same text in every place that takes one.
doc::Document documentOf(const std::string& text) {
    doc::Document document{.title = text, .subtitle = text};
    document.add(doc::Heading{text}, doc::Paragraph{text, doc::Tone::warning});
    document.add(doc::List{{text}});
    document.add(
        doc::Table{.header = {text}, .alignment = "r", .rows = {{text}}, .marked = {0}, .note = text});
    document.add(doc::FigureSlot{
        .kind = "overview", .description = text, .drawing = "<?xml version=\"1.0\"?>\n<svg></svg>"});
    return document;
}

TEST(Document, NamesStayTextInHtml) {
    doc::Document document = documentOf("<script>\"&\x01\xff");
    document.add(doc::Code{"</pre><script>"});
    EXPECT_THAT(doc::html(document),
                AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<?xml")), HasSubstr("<svg></svg>"),
                      HasSubstr("<h1>&lt;script&gt;&quot;&amp; ÿ</h1>")));
}

TEST(Document, NamesStayTextInMarkdown) {
    const auto pageOf = [](const doc::Document& document) {
        return doc::markdown(document, "a.md").back().bytes;
    };
    EXPECT_THAT(
        pageOf(documentOf("<b>|*x*\n![a](http://b) _c_ d_e")),
        AllOf(Not(HasSubstr("<b>")), HasSubstr(R"(| **&lt;b&gt;\|\*x\* !\[a\](http\://b) \_c\_ d_e** |)")));
    EXPECT_THAT(pageOf(documentOf("1. x")), HasSubstr("- 1\\. x"));
    EXPECT_THAT(pageOf({.blocks = {doc::Code{"a\n```\nb"}}}), HasSubstr("````\na\n```\nb\n````"));
}

TEST(Document, MarkdownsFiguresLieBesideIt) {
    doc::Document document = documentOf("x");
    document.add(document.blocks.back());
    const auto files = doc::markdown(document, "out/my (new) page.md");
    ASSERT_EQ(files.size(), 3U);
    EXPECT_EQ(files[1].path, "out/my (new) page-overview-2.svg");
    EXPECT_THAT(files[2].bytes, HasSubstr("![x](my%20%28new%29%20page-overview-2.svg)"));
}

TEST(Document, AFigureThatCannotBeDrawnBecomesANote) {
    doc::Document document = documentOf("x");
    doc::drawFigures(document,
                     [](const doc::FigureSlot&) -> std::string { throw Error("there is no room"); });
    EXPECT_THAT(doc::html(document),
                AllOf(HasSubstr("figure is left out: there is no room"), Not(HasSubstr("<svg"))));
}

TEST(Document, FilesAreWrittenAllOrNone) {
    const TemporaryFolder folder;
    const auto figure = folder.path() / "a.svg";
    const auto page = folder.path() / "a.md";
    writeFile(figure, "old");
    writeFile(page, "old");
    std::filesystem::create_directory(folder.path() / "b.svg");
    EXPECT_THAT(errorOf([&] {
                    doc::writeFiles({{figure, "new"}, {folder.path() / "b.svg", "new"}, {page, "new"}});
                }),
                HasSubstr("b.svg: it is a folder"));
    EXPECT_EQ(readFile(figure) + readFile(page), "oldold");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 3);
    doc::writeFiles({{figure, "new"}, {page, "new"}});
    EXPECT_EQ(readFile(figure) + readFile(page), "newnew");
}

} // namespace
} // namespace plateau::test
