#include "ui/export/report_pdf.h"

#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/export/figure_export.h"

#include <QBuffer>
#include <QDataStream>
#include <QPainter>
#include <QPdfWriter>
#include <QPicture>
#include <QTextLayout>

#include <algorithm>
#include <numeric>

namespace plateau::ui {
namespace {

/// Lengths are in tenths of a point, since a font's size must be a whole number.
constexpr int unitsPerInch = 720;
constexpr double pdfMargin = 16 / 25.4 * unitsPerInch;
constexpr double pdfGap = 50;
constexpr double pdfPadding = 45;
/// A heading keeps at least this much of what follows on its page.
constexpr double keptWithHeading = 520;

constexpr QRgb pdfInk = 0x1c2128;
constexpr QRgb pdfFaintInk = 0x57606a;
constexpr QRgb pdfLine = 0xd5dae1;

struct PdfStyle {
    int size = 90;
    bool bold = false;
    QRgb colour = pdfInk;
    const char* family = "DejaVu Sans";
};

/// Text that is wrapped to a width, and never taken for markup.
class WrappedText {
public:
    WrappedText(const std::string& text, const PdfStyle& style, double width, bool right = false)
        : layout_(std::make_shared<QTextLayout>(
              qs(doc::printableText(text)).replace('\n', QChar::LineSeparator))),
          colour_(style.colour) {
        QFont font(style.family);
        font.setPixelSize(style.size);
        font.setBold(style.bold);
        font.setHintingPreference(QFont::PreferNoHinting);
        QTextOption option(right ? Qt::AlignRight : Qt::AlignLeft);
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        layout_->setFont(font);
        layout_->setTextOption(option);
        layout_->beginLayout();
        for (QTextLine line = layout_->createLine(); line.isValid(); line = layout_->createLine()) {
            line.setLineWidth(width);
            line.setPosition({0, size_.height()});
            size_ = {std::max(size_.width(), line.naturalTextWidth()), size_.height() + 1.4 * style.size};
        }
        layout_->endLayout();
    }

    QSizeF size() const { return size_; }
    void draw(QPainter& painter, QPointF corner) const {
        painter.setPen(QColor(colour_));
        layout_->draw(&painter, corner);
    }

private:
    std::shared_ptr<QTextLayout> layout_;
    QRgb colour_;
    QSizeF size_{0, 0};
};

/// Lays blocks down the pages.
class PdfPages {
public:
    PdfPages(QPdfWriter& pdf, const doc::Document& document)
        : pdf_(pdf), painter_(&pdf), title_(document.title), width_(pdf.width() - 2 * pdfMargin),
          bottom_(pdf.height() - pdfMargin) {
        addFooter();
        addText(document.title, {.size = 190, .bold = true});
        addText(document.subtitle, {.colour = pdfFaintInk});
        y_ += pdfGap;
        for (const doc::Block& block : document.blocks)
            std::visit(*this, block);
    }

    void operator()(const doc::Heading& heading) {
        const bool isPart = heading.level == 1;
        y_ += isPart ? 3 * pdfGap : 1.5 * pdfGap;
        makeRoom(isPart ? 2 * keptWithHeading : keptWithHeading);
        if (isPart && y_ > pdfMargin) {
            addLine(width_, pdfLine);
            y_ += 1.5 * pdfGap;
        }
        addText(heading.text, {.size = isPart ? 135 : 105, .bold = true});
    }

    void operator()(const doc::Paragraph& paragraph) {
        switch (paragraph.tone) {
        case doc::Tone::plain: addText(paragraph.text, {}); break;
        case doc::Tone::lead: addText(paragraph.text, {.size = 115, .bold = true}); break;
        case doc::Tone::aside:
        case doc::Tone::note: addText(paragraph.text, {.size = 75, .colour = pdfFaintInk}); break;
        case doc::Tone::warning: addBox(paragraph.text, {}, 0xfff7e0); break;
        }
    }

    void operator()(const doc::List& list) {
        for (const std::string& item : list.items) {
            const WrappedText text(item, {}, width_ - 2 * pdfGap);
            makeRoom(text.size().height());
            WrappedText("•", {}, width_).draw(painter_, {pdfMargin, y_});
            text.draw(painter_, {pdfMargin + 2 * pdfGap, y_});
            y_ += text.size().height() + pdfGap / 2;
        }
        y_ += pdfGap / 2;
    }

    void operator()(const doc::Table& table) {
        const auto widths = columnWidths(table);
        const PdfStyle headerStyle{.size = 75, .bold = true, .colour = pdfFaintInk};
        const auto header = layOutRow(table, table.header, widths, headerStyle);
        for (std::size_t index = 0; index < table.rows.size(); ++index) {
            const bool marked = std::ranges::count(table.marked, index) > 0;
            const auto row = layOutRow(table, table.rows[index], widths, {.size = 75, .bold = marked});
            const bool turned = makeRoom(heightOf(row) + (index == 0 ? heightOf(header) : 0));
            if (!header.empty() && (index == 0 || turned))
                addRow(header, widths, pdfFaintInk, false);
            addRow(row, widths, pdfLine, marked);
        }
        y_ += pdfGap;
        if (!table.note.empty())
            (*this)(doc::Paragraph{table.note, doc::Tone::aside});
    }

    void operator()(const doc::FigureSlot& figure) {
        if (figure.drawing.empty())
            return;
        QSizeF canvas;
        QByteArray recording;
        QDataStream stream(QByteArray::fromStdString(figure.drawing));
        stream >> canvas >> recording;
        QPicture picture;
        picture.setData(recording.constData(), static_cast<uint>(recording.size()));
        const QSizeF size = canvas.scaled(width_, bottom_ - pdfMargin, Qt::KeepAspectRatio);
        y_ += pdfGap;
        makeRoom(size.height());
        // A picture is replayed at its device's resolution.
        const double scale = size.width() / canvas.width() * picture.logicalDpiX() / unitsPerInch;
        painter_.save();
        painter_.translate(pdfMargin, y_);
        painter_.scale(scale, scale);
        painter_.drawPicture(0, 0, picture);
        painter_.restore();
        y_ += size.height() + pdfGap;
    }

    void operator()(const doc::Code& code) {
        addBox(code.text, {.size = 75, .family = "DejaVu Sans Mono"}, 0xf3f5f7);
    }

private:
    using TextRow = std::vector<WrappedText>;

    /// Turns the page unless `height` fits, and says whether it did.
    bool makeRoom(double height) {
        if (y_ + height <= bottom_ || y_ <= pdfMargin)
            return false;
        pdf_.newPage();
        ++page_;
        y_ = pdfMargin;
        addFooter();
        return true;
    }

    void addFooter() {
        WrappedText(oneLine(title_, 90) + " · " + std::to_string(page_), {.size = 70, .colour = pdfFaintInk},
                    width_, true)
            .draw(painter_, {pdfMargin, bottom_ + 2 * pdfGap});
    }

    void addLine(double width, QRgb colour) {
        painter_.fillRect(QRectF(pdfMargin, y_, width, 5), QColor(colour));
    }

    void addText(const std::string& text, const PdfStyle& style) {
        const WrappedText wrapped(text, style, width_);
        makeRoom(wrapped.size().height());
        wrapped.draw(painter_, {pdfMargin, y_});
        y_ += wrapped.size().height() + pdfGap;
    }

    void addBox(const std::string& text, const PdfStyle& style, QRgb fill) {
        const WrappedText wrapped(text, style, width_ - 4 * pdfPadding);
        const double height = wrapped.size().height() + 2 * pdfPadding;
        makeRoom(height);
        painter_.fillRect(QRectF(pdfMargin, y_, width_, height), QColor(fill));
        wrapped.draw(painter_, {pdfMargin + 2 * pdfPadding, y_ + 1.2 * pdfPadding});
        y_ += height + pdfGap;
    }

    /// Narrow columns get all that they need, and the wide ones share the rest.
    std::vector<double> columnWidths(const doc::Table& table) const {
        std::vector<double> widths(table.alignment.size());
        const auto widen = [&](const std::vector<std::string>& row, bool bold) {
            for (std::size_t column = 0; column < row.size(); ++column)
                widths.at(column) =
                    std::max(widths.at(column),
                             WrappedText(row[column], {.size = 75, .bold = bold}, width_).size().width() +
                                 2 * pdfPadding + 2);
        };
        widen(table.header, true);
        for (std::size_t index = 0; index < table.rows.size(); ++index)
            widen(table.rows[index], std::ranges::count(table.marked, index) > 0);
        std::vector<std::size_t> order(widths.size());
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::stable_sort(order, {}, [&](auto column) { return widths[column]; });
        double left = width_;
        for (std::size_t i = 0; i < order.size(); ++i) {
            widths[order[i]] = std::min(widths[order[i]], left / static_cast<double>(order.size() - i));
            left -= widths[order[i]];
        }
        return widths;
    }

    static TextRow layOutRow(const doc::Table& table, const std::vector<std::string>& entries,
                             const std::vector<double>& widths, const PdfStyle& style) {
        TextRow row;
        for (std::size_t column = 0; column < entries.size(); ++column)
            row.emplace_back(entries[column], style, widths[column] - 2 * pdfPadding,
                             table.alignment[column] == 'r');
        return row;
    }

    static double heightOf(const TextRow& row) {
        double height = 0;
        for (const WrappedText& entry : row)
            height = std::max(height, entry.size().height() + pdfPadding);
        return height;
    }

    void addRow(const TextRow& row, const std::vector<double>& widths, QRgb line, bool marked) {
        const double width = std::accumulate(widths.begin(), widths.end(), 0.0);
        if (marked)
            painter_.fillRect(QRectF(pdfMargin, y_, width, heightOf(row)), QColor(0xeef5ff));
        double x = pdfMargin;
        for (std::size_t column = 0; column < row.size(); x += widths[column++])
            row[column].draw(painter_, {x + pdfPadding, y_ + 0.7 * pdfPadding});
        y_ += heightOf(row);
        addLine(width, line);
        y_ += 5;
    }

    QPdfWriter& pdf_;
    QPainter painter_;
    std::string title_;
    double width_;
    double bottom_;
    double y_ = pdfMargin;
    int page_ = 1;
};

} // namespace

std::string recordForPdf(Chart& chart) {
    const PageOptions page{.preset = Preset::page, .inReport = true};
    const QSizeF canvas = pageOf(chart, page).canvas;
    QPicture picture;
    QPainter painter(&picture);
    paintFigure(painter, QRectF({}, canvas), chart, page);
    painter.end();
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream << canvas << QByteArray(picture.data(), picture.size());
    return bytes.toStdString();
}

std::string reportPdf(const doc::Document& document) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(qs(document.title));
    pdf.setCreator("Plateau");
    pdf.setResolution(unitsPerInch);
    pdf.setPageSize(QPageSize(QPageSize::A4));
    pdf.setPageMargins({});
    // The file is complete once the painter is gone.
    { const PdfPages pages(pdf, document); }
    return buffer.data().toStdString();
}

} // namespace plateau::ui
