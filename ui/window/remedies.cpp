#include "ui/window/remedies.h"

#include "ui/common/strings.h"

namespace plateau::ui {
namespace {

std::optional<StepKind> remedyFor(const Warning& warning) {
    if (warning.code == "spike")
        return StepKind::spikes;
    if (warning.code == "no_counters")
        return StepKind::profile;
    if (warning.code == "open_edge")
        return StepKind::extend;
    return warning.code == "narrow" ? std::optional(StepKind::refine) : std::nullopt;
}

void offerStep(Notice& notice, Workspace& workspace, const Step& step) {
    notice.remedy = workspace.labelOf(step);
    notice.tip = qs(step.sentence);
    notice.act = [&workspace, kind = step.kind] {
        const auto& steps = workspace.insights().steps();
        if (const auto now = std::ranges::find(steps, kind, &Step::kind); now != steps.end())
            workspace.follow(*now);
    };
}

} // namespace

std::vector<Notice> noticesOf(Workspace& workspace) {
    const bool idle = !workspace.runner().running();
    std::vector<const Step*> steps;
    for (const Step& step : workspace.insights().steps())
        if (idle && !spansGroups(workspace.model().kind()))
            steps.push_back(&step);
    std::vector<Notice> notices;
    if (const Scene* scene = workspace.model().shownScene(); scene != nullptr && !scene->brush().empty())
        notices.push_back({Notice::Level::note, qs("Brushed to " + describeBrush(scene->brush()) + "."),
                           "Clear", [&workspace] { workspace.model().setBrush({}); }});
    for (const Warning& warning : workspace.model().warnings()) {
        // The progress bar says the one, and the status line the other.
        if (warning.code == "running" || warning.code == "assumed")
            continue;
        Notice notice{.text = inWindowWords(qs(warning.message))};
        if (warning.code == "sawtooth" || warning.code == "peak" || warning.code == "luck")
            notice.level = Notice::Level::note;
        const auto step =
            std::ranges::find_if(steps, [&](const Step* one) { return one->kind == remedyFor(warning); });
        if (warning.code == "unfinished" && idle && workspace.canResume()) {
            notice.remedy = "Resume";
            notice.act = [&workspace] { workspace.resume(); };
        } else if (step != steps.end()) {
            offerStep(notice, workspace, **step);
            steps.erase(step);
        }
        notices.push_back(std::move(notice));
    }
    // A step that answers no warning earns a banner only where one click takes it, and it settles a doubt.
    for (const Step* step : steps)
        if (workspace.canResume() && step->kind != StepKind::profile && step->kind != StepKind::energy)
            offerStep(notices.emplace_back(Notice{Notice::Level::note, qs(step->sentence)}), workspace,
                      *step);
    return notices;
}

} // namespace plateau::ui
