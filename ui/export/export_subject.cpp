#include "ui/export/export_subject.h"

#include "core/report/command_words.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/export/plot_flags.h"

#include <QRegularExpression>

namespace plateau::ui {
namespace {

/// Every group, unless the view suits only the one on show.
Analysis analyseAround(const Scene& scene, const View& view) {
    const Grid& grid = scene.grid();
    try {
        if (!isControl(grid.group()))
            return analyse(grid.terrain().sharedTable(), view);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the narrower view follows.
    }
    return analyse(grid.terrain().sharedTable(), narrowedTo(grid.table(), grid.groupIndex(), view));
}

} // namespace

std::vector<std::string> originWords(const Origin& origin) {
    const Source& source = origin.source;
    std::string text = fullPath(source.file).string();
    if (source.isDatabase && source.sweep > 0)
        text += fmt::format("#{}{}{}", source.sweep, source.build.empty() ? "" : ":", source.build);
    return sourceWords(text, origin.options);
}

ExportSubject sweepSubject(const std::shared_ptr<const Scene>& scene, const ExportOptions& options,
                           const Origin& origin) {
    auto source = originWords(origin);
    // One flag names both a file's column and the metric derived from it.
    const std::string& column = origin.options.metric;
    if (const View view = scene->view(); !column.empty() && view.metric.empty())
        source.push_back("--metric=" + column);
    else if (!column.empty() && view.metric != column &&
             std::ranges::count(metricNames(scene->grid()), column) == 0)
        source.push_back("--column=" + column + "=metric");

    return {.name = scene->grid().sweep().name,
            .kinds = supportedKinds(*scene),
            .options = options,
            .prepare = [scene](FigureKind kind) { prepareFigure(*scene, kind); },
            .chart = [scene](const ExportOptions& wanted) { return exportChart(scene, wanted); },
            .plotWords =
                [scene, source](const ExportOptions& wanted) {
                    auto words = source;
                    std::ranges::move(plotFlags(*scene, scene->focus(), wanted), std::back_inserter(words));
                    return words;
                },
            .report =
                [scene, source] {
                    Analysis analysis = analyseAround(*scene, scene->view());
                    analysis.source = source;
                    return draftReport(analysis, scene);
                },
            .sources = {origin.source.file}};
}

std::string suggestedFileName(const ExportSubject& subject, std::string_view part,
                              std::string_view extension) {
    static const QRegularExpression awkward(R"([^\w]+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString stem = qs(subject.name).left(60).replace(awkward, " ").trimmed().replace(' ', '-');
    return fmt::format("{}-{}.{}", stem.isEmpty() ? "plateau" : stem.toStdString(), part, extension);
}

std::string plotCommandLine(const ExportSubject& subject, const ExportOptions& options, FigureFormat format) {
    std::vector<std::string> words{"plateau", "plot"};
    std::ranges::move(subject.plotWords(options), std::back_inserter(words));
    words.insert(words.end(),
                 {"-o", suggestedFileName(subject, figureKindName(options.kind), figureFormatName(format))});
    return shellLine(words);
}

} // namespace plateau::ui
