#include "ui/compare/comparison_export.h"

#include "core/compare/output.h"
#include "core/support/text.h"
#include "ui/plots/export/plot_flags.h"

namespace plateau::ui {
namespace {

/// The words after `plateau compare` or `plateau plot`.
std::vector<std::string> wordsOfPair(const Both<Origin>& origins, CompareOptions options) {
    // The command line reads both files with one set of flags.
    const ImportOptions& importOptions = origins.at(origins[0].options == ImportOptions() ? 1 : 0).options;
    if (options.view.metric.empty())
        options.view.metric = importOptions.metric;
    return compareCommandWords({originWords(origins[0]).front(), originWords(origins[1]).front()},
                               importOptions, options);
}

} // namespace

ReportDraft draftComparisonReport(const std::shared_ptr<const Comparison>& comparison, doc::Document document,
                                  const std::shared_ptr<const ComparisonScene>& shown) {
    return {std::move(document),
            [comparison, shown](const doc::FigureSlot& figure) -> std::unique_ptr<Chart> {
                if (shown && shown->groupIndex() == figure.subject)
                    return std::make_unique<ComparisonChart>(shown, ComparisonLook());
                return comparisonChart(comparison, figure.subject);
            }};
}

ExportSubject comparisonSubject(const std::shared_ptr<const ComparisonScene>& scene,
                                const ComparisonLook& look, const Both<Origin>& origins) {
    const auto& comparison = scene->sharedComparison();
    const auto pair = wordsOfPair(origins, comparison->options);
    ExportSubject subject{
        .name = comparison->names[1] + " against " + comparison->names[0],
        .kinds = {FigureKind::overview, FigureKind::heatmap},
        .options = {.kind = look.kind, .through = look.through, .wholeRange = look.wholeRange},
        .sources = {origins[0].source.file, origins[1].source.file}};
    if (ComparisonSlices::possible(*scene))
        subject.kinds.push_back(FigureKind::slices);
    subject.chart = [scene](const ExportOptions& wanted) {
        return std::make_unique<ComparisonChart>(
            scene, ComparisonLook{wanted.kind, wanted.through, wanted.wholeRange});
    };
    // The figure's own flags hold all of the view but its pins.
    CompareOptions pinned = comparison->options;
    pinned.view = {.pins = pinned.view.pins};
    subject.plotWords = [scene, start = wordsOfPair(origins, pinned)](const ExportOptions& wanted) {
        auto words = start;
        if (scene->comparison().groups.size() > 1)
            words.insert(words.end(), {"--group", std::to_string(scene->groupIndex() + 1)});
        std::ranges::move(plotFlags(scene->geometry(), scene->group().focus().point, wanted),
                          std::back_inserter(words));
        return words;
    };
    subject.report = [scene, comparison, pair] {
        return draftComparisonReport(
            comparison, comparisonReport(*comparison, std::nullopt, "plateau compare " + shellLine(pair)),
            scene);
    };
    return subject;
}

} // namespace plateau::ui
