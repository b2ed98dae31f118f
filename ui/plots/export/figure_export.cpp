#include "ui/plots/export/figure_export.h"

#include "core/support/error.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/export/plot_flags.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>
#include <QPicture>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace plateau::ui {
namespace {

/// The same whatever the desktop's font is.
QFont exportFont() {
    QFont font("DejaVu Sans");
    font.setStyleHint(QFont::SansSerif);
    font.setPixelSize(exportEm);
    // Unhinted letters have the same widths at every magnification, so what fits stays fitting.
    font.setHintingPreference(QFont::PreferNoHinting);
    // Any stated spacing turns ligatures off, so that a search of the PDF finds "cliff".
    font.setLetterSpacing(QFont::PercentageSpacing, 100);
    return font;
}

FigureText titled(const Chart& chart, const PageOptions& options) {
    FigureText text = chart.text();
    if (!options.title.empty()) {
        text.detail = text.headline + ". " + text.detail;
        text.headline = qs(options.title);
    }
    return text;
}

FigureText printed(const Chart& chart, const PageOptions& options) {
    const FigureText text = titled(chart, options);
    return options.inReport ? FigureText{.caption = text.caption} : text;
}

/// A chart laid out on its page.
class Sheet {
public:
    Sheet(Chart& chart, const PageOptions& options)
        : page_(pageOf(chart, options)), text_(titled(chart, options)) {
        const int margin = page_.margin;
        canvas_.reset(page_.canvas, Theme::light());
        const QRect area =
            addFigureText(&canvas_, QRect(QPoint(), page_.canvas).adjusted(margin, margin, -margin, -margin),
                          printed(chart, options), Theme::light());
        if (area.height() < ems(9))
            throw Error("the title and the caption leave no room for the plots; make the figure taller");
        chart.addTo(canvas_, area, Theme::light());
    }

    const Page& page() const { return page_; }
    const FigureText& text() const { return text_; }
    /// `width` is that of the whole page on the device.
    void render(QPaintDevice& device, double width) { canvas_.render(device, width / page_.canvas.width()); }

private:
    FontScope font_{exportFont(), exportLeastText};
    Page page_;
    FigureText text_;
    Canvas canvas_{nullptr};
};

QByteArray pngOf(Sheet& sheet) {
    const QSize size = sheet.page().pixels;
    if (std::max(size.width(), size.height()) > 2 * mostPixels)
        throw Error("an image of {}x{} pixels is too large; lower the DPI", size.width(), size.height());
    QImage image(size, QImage::Format_RGB32);
    if (image.isNull())
        throw Error("there is no memory for an image of {}x{}", size.width(), size.height());
    image.fill(Qt::white);
    sheet.render(image, size.width());
    const int dotsPerMetre = qRound(size.width() / sheet.page().points.width() * 72 / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    image.setText("Title", sheet.text().headline);
    image.setText("Description", sheet.text().caption);
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

QByteArray svgOf(Sheet& sheet) {
    const Page& page = sheet.page();
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(96);
    generator.setSize(page.canvas);
    sheet.render(generator, page.canvas.width());

    // Qt's own head has no exact size on paper, and does not escape its title.
    QString body = QString::fromUtf8(buffer.data());
    body.remove(0, body.indexOf("</defs>") + qsizetype{7});
    // Qt opens a group for every change of pen or font, and most stay empty.
    static const QRegularExpression emptyGroup(R"(<g [^<>]*>\s*</g>\s*)");
    body.remove(emptyGroup);
    body.replace(R"(font-family="DejaVu Sans")", R"(font-family="DejaVu Sans, Verdana, sans-serif")");
    const double height = page.points.height() * page.canvas.width() / page.points.width();
    QString svg = qs(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" version="1.1" width="{:.6g}pt" height="{:.6g}pt" viewBox="0 0 {} {:.6g}" role="img">
<title>{}</title>
<desc>{}</desc>
<rect width="100%" height="100%" fill="#ffffff"/>)",
                                 page.points.width(), page.points.height(), page.canvas.width(), height,
                                 sheet.text().headline.toHtmlEscaped().toStdString(),
                                 sheet.text().caption.toHtmlEscaped().toStdString())) +
                  body;
    // XML has no way to spell these, and users' names may hold them.
    for (QChar& letter : svg)
        if ((letter.unicode() < 0x20 && letter != '\n') || letter.unicode() >= 0xfffe)
            letter = ' ';
    return svg.toUtf8();
}

QByteArray pdfOf(Sheet& sheet) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(sheet.text().headline);
    pdf.setCreator("Plateau");
    pdf.setResolution(72);
    pdf.setPageSize(QPageSize(sheet.page().points, QPageSize::Point, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    sheet.render(pdf, sheet.page().points.width());
    return buffer.data();
}

} // namespace

FigureFormat figureFormatOf(const std::filesystem::path& file) {
    const std::string extension = toLower(file.extension().string());
    if (const auto format = figureFormatName.parse(extension.empty() ? "" : extension.substr(1)))
        return *format;
    throw Error("{}: a figure's name must end in .png, .svg or .pdf", file.string());
}

Page pageOf(Chart& chart, const PageOptions& options) {
    const FontScope font(exportFont(), exportLeastText);
    return choosePage(options, [&](int width, int tallest) {
        const int words = tallest - addFigureText(nullptr, QRect(0, 0, width, tallest),
                                                  printed(chart, options), Theme::light())
                                        .height();
        return words + std::max(ems(9), chart.heightFor(width, std::max(tallest - words, ems(24))));
    });
}

std::string renderFigure(Chart& chart, const PageOptions& options, FigureFormat format) {
    Sheet sheet(chart, options);
    return (format == FigureFormat::png   ? pngOf(sheet)
            : format == FigureFormat::svg ? svgOf(sheet)
                                          : pdfOf(sheet))
        .toStdString();
}

QSizeF paintFigure(QPainter& painter, const QRectF& target, Chart& chart, const PageOptions& options) {
    Sheet sheet(chart, options);
    const QSizeF canvas = sheet.page().canvas;
    // QCustomPlot paints only through a painter of its own.
    QPicture picture;
    sheet.render(picture, canvas.width());
    const QSizeF size = canvas.scaled(target.size(), Qt::KeepAspectRatio);
    // A picture is replayed at its device's resolution.
    const double scale =
        size.width() / canvas.width() * picture.logicalDpiX() / painter.device()->logicalDpiX();
    painter.save();
    painter.translate(target.topLeft());
    painter.scale(scale, scale);
    painter.drawPicture(0, 0, picture);
    painter.restore();
    return size;
}

std::unique_ptr<Chart> exportChart(const std::shared_ptr<const Scene>& scene, const ExportOptions& options) {
    const Point through = options.through.value_or(scene->focus());
    const bool supported = supports(*scene, options.kind);
    auto chart = makeChart({.scene = sceneThrough(scene, through),
                            .kind = options.kind,
                            .selected = through,
                            .zoom = options.zoom ? std::optional(wholeCells(*options.zoom)) : std::nullopt,
                            .wholeRange = options.wholeRange,
                            .exported = true});
    if (!supported || !chart)
        throw Error("the {} figure needs {}", figureKindName(options.kind), figureKindNeeds(options.kind));
    return chart;
}

std::string renderFigure(const std::shared_ptr<const Scene>& scene, const ExportOptions& options,
                         FigureFormat format) {
    return renderFigure(*exportChart(scene, options), options.page, format);
}

} // namespace plateau::ui
