#include "core/report/replay_report.h"

#include "core/model/json.h"
#include "core/report/json_report.h"
#include "core/report/sweep_document.h"
#include "core/support/error.h"
#include "core/support/numbers.h"

#include <algorithm>

namespace plateau {

std::string replayReport(const Analysis& recorded, const ReplayOptions& options, bool json) {
    if (recorded.groups.empty())
        throw Error("there is nothing to search: the source has no rows");
    const GroupAnalysis& group = *std::ranges::max_element(
        recorded.groups, {}, [](const GroupAnalysis& one) { return one.reading.terrain->ranking().size(); });
    const Replay replay(group.reading.terrain);
    const Replay::Outcome outcome = replay.search(options);
    View view = recorded.view;
    view.pins.clear();
    const Analysis analysis = analyse(replay.sweepOf(outcome), view);

    const auto loss = replay.lossOf(outcome.tried);
    const std::size_t found = replay.nearBest(outcome.tried, view.tolerance);
    const std::size_t all = replay.nearBest(replay.recorded().ranking(), view.tolerance);
    if (json) {
        Json report = Json::parse(jsonReport(analysis));
        report["replay"] = {{"loss", loss}, {"near_best", all}, {"near_best_tried", found}};
        return dumpJson(report, 2) + "\n";
    }
    doc::Document document = sweepDocument(analysis);
    std::string text =
        !loss        ? "Nothing that this replay tried had worked."
        : *loss == 0 ? "This replay found the fastest that was recorded."
                     : fmt::format("The fastest of this replay is {} against the fastest that was recorded.",
                                   formatLoss(*loss));
    text += fmt::format(" It tried {} of the {} within {} of that.", formatCount(found), formatCount(all),
                        formatPercent(view.tolerance));
    if (recorded.groups.size() > 1)
        text += fmt::format(" It is of {}; --where chooses another group.",
                            groupTitle(*recorded.table, group.grid->groupIndex()));
    document.blocks.insert(document.blocks.begin(), doc::Paragraph{text});
    return doc::text(document);
}

} // namespace plateau
