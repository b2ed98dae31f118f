#include "ui/plots/figure_export.h"

#include "core/report/wording.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "ui/common/strings.h"

#include <QBuffer>
#include <QImage>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace plateau::ui {
namespace {

FigureText textOf(const Scene& scene) {
    const Grid& grid = scene.grid();
    // The group's title says which of several this is, and the caption may say some of that again.
    const std::string facts = caption(grid);
    std::vector<std::string> pieces;
    for (const QString& part : qs(oneLine(groupTitle(grid.digest(), grid.groupIndex()))).split(" · "))
        if (!qs(facts).split(" · ").contains(part))
            pieces.push_back(part.toStdString());
    pieces.push_back(facts);
    if (const SweepState state = grid.sweep().state;
        state != SweepState::finished && state != SweepState::imported)
        pieces.emplace_back("sweep incomplete");
    if (const auto& sawtooth = scene.reading().sawtooth)
        pieces.push_back(fmt::format("only multiples of {} along {} are read", sawtooth->period,
                                     grid.axes()[sawtooth->axis].name));
    std::erase(pieces, "");
    return {qs(headline(grid, scene.reading())), qs(subline(grid, scene.reading())), qs(join(pieces, " · "))};
}

QSize naturalSize(const Scene& scene, FigureKind kind) {
    if (kind == FigureKind::slices || scene.grid().axes().size() < 2)
        return {1600, 800};
    return {1600, kind == FigureKind::heatmap ? 1000 : 1200};
}

/// Text keeps its share of a large figure, and shrinks in a small one only when the plots would have no room.
double magnification(QSize size) {
    const double across = static_cast<double>(size.width()) / em();
    const double down = static_cast<double>(size.height()) / em();
    return std::max(std::min(across / 100, down / 50), std::min({1.0, across / 64, down / 44}));
}

} // namespace

FigureFormat figureFormatOf(const std::filesystem::path& file) {
    const std::string extension = toLower(file.extension().string());
    if (const auto format = figureFormatName.parse(extension.empty() ? "" : extension.substr(1)))
        return *format;
    throw Error("{}: a figure's name must end in .png, .svg or .pdf", file.string());
}

std::string renderFigure(std::shared_ptr<const Scene> scene, const ExportOptions& options,
                         FigureFormat format) {
    const QSize size = options.size.isEmpty() ? naturalSize(*scene, options.kind) : options.size;
    const double scale = magnification(size);
    FigureContent content{.kind = options.kind,
                          .selected = options.through ? options.through : scene->focus(),
                          .text = textOf(*scene)};
    // The star already marks the pick, and without slices a ring would mean nothing.
    content.ringSelected = options.kind == FigureKind::overview &&
                           content.selected != scene->reading().pick && scene->reading().best;
    content.scene = std::move(scene);
    const QString title = content.text.headline;
    Figure figure;
    figure.show(std::move(content), size / scale);

    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == FigureFormat::png) {
        QImage image(size, QImage::Format_RGB32);
        if (image.isNull())
            throw Error("there is no memory for an image of {}x{}", size.width(), size.height());
        image.fill(Qt::white);
        figure.render(image, scale);
        image.setText("Title", title);
        image.save(&buffer, "PNG");
    } else if (format == FigureFormat::svg) {
        // The title stays fixed: Qt 6.4 writes it unescaped, and the headline can hold users' text.
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setTitle("Plateau");
        svg.setResolution(96);
        svg.setSize(size);
        svg.setViewBox(QRect(QPoint(), size));
        figure.render(svg, scale);
    } else {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(title);
        pdf.setCreator("Plateau");
        pdf.setResolution(96);
        pdf.setPageSize(QPageSize(QSizeF(size) * 0.75, QPageSize::Point, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        figure.render(pdf, scale);
    }
    return buffer.data().toStdString();
}

} // namespace plateau::ui
