#include "ui/window/remedies.h"

#include "ui/common/strings.h"

namespace plateau::ui {
namespace {

void offerValues(Notice& notice, const QString& label, Workspace& workspace, std::vector<Axis> more) {
    if (more.empty())
        return;
    notice.remedy = label;
    notice.act = [&workspace, more = std::move(more)] { workspace.draftWith(more); };
}

} // namespace

std::vector<Notice> noticesOf(Workspace& workspace) {
    const Scene* scene = workspace.model().scene().get();
    const bool idle = !workspace.runner().running();
    std::vector<Notice> notices;
    for (const Warning& warning : workspace.model().warnings()) {
        // The progress bar says the one, and the status line the other.
        if (warning.code == "running" || warning.code == "assumed")
            continue;
        Notice notice{.text = qs(warning.message)};
        if (warning.code == "sawtooth" || warning.code == "peak")
            notice.level = Notice::Level::note;
        if (warning.code == "unfinished" && idle && workspace.canResume()) {
            notice.remedy = "Resume";
            notice.act = [&workspace] { workspace.resume(); };
        } else if (warning.code == "open_edge" && idle && scene != nullptr) {
            offerValues(notice, "Extend the grid…", workspace,
                        valuesPastOpenEdges(scene->grid(), scene->reading()));
        } else if (warning.code == "narrow" && idle && scene != nullptr) {
            offerValues(notice, "Refine the grid…", workspace,
                        valuesAroundPlateau(scene->grid(), scene->reading()));
        }
        notices.push_back(std::move(notice));
    }
    return notices;
}

} // namespace plateau::ui
