#include "ui/models/insights.h"

#include "core/analysis/plateau/edges.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/scene_findings.h"

namespace plateau::ui {
namespace {

/// A compiler's message without the file and line in front.
std::string withoutPlace(const std::string& message) {
    const std::string mark = "error: ";
    const auto found = message.find(mark);
    return found == std::string::npos ? message : message.substr(found + mark.size());
}

QString shortCauses(const Reading& reading, const Edge& edge) {
    const Terrain& terrain = *reading.terrain;
    if (edge.kind == EdgeKind::open)
        return {};
    std::vector<std::string> labels;
    const auto causes = edgeCauses(reading, edge);
    for (const Cause& cause : causes) {
        // A wall's line already says how its cells failed.
        if (cause.kind() != CauseKind::failure)
            labels.push_back(causeLabel(cause));
        else
            labels.push_back(withoutPlace(oneLine(terrain.table().reason(*cause.outside))));
    }
    std::erase(labels, "");
    return qs(causes.empty() ? noCauseText(reading, edge) : join(labels, ", "));
}

} // namespace

Insights::Insights(SweepModel& model, QObject* parent) : QObject(parent), model_(model) {
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &Insights::work);
    connect(&model, &SweepModel::sceneChanged, this, &Insights::follow);
    connect(&model, &SweepModel::opened, this, &Insights::forget);
}

void Insights::setWatched(bool watched) {
    if (std::exchange(watched_, watched) != watched && watched)
        work();
}

Insights::EdgeNote Insights::noteOn(const Terrain& terrain, const Edge& edge) const {
    const auto found = known_.edges.find({edgeName(terrain, edge), edge.kind});
    return found == known_.edges.end() ? EdgeNote() : found->second;
}

void Insights::forget() {
    jobs_.cancel();
    soon_.stop();
    known_ = {};
    Q_EMIT changed();
}

const Step* Insights::stepOf(StepKind kind) const {
    const auto found = std::ranges::find(known_.steps, kind, &Step::kind);
    return found == known_.steps.end() ? nullptr : &*found;
}

void Insights::follow() {
    const Scene* scene = model_.scene().get();
    if (scene == nullptr || (known_.scene && known_.scene->grid().groupIndex() != scene->grid().groupIndex()))
        forget();
    const bool sameTerrain =
        scene != nullptr && known_.scene && &known_.scene->terrain() == &scene->terrain();
    // A walk to another plane changes none of it, but for what a search has left untried there.
    if (scene == nullptr || jobs_.busy() ||
        (sameTerrain && known_.scene->view() == scene->view() &&
         (!scene->grid().sweep().isSearched() || known_.scene.get() == scene)))
        return;
    soon_.start(sameTerrain ? 120 : 0);
}

void Insights::work() {
    soon_.stop();
    if (!model_.scene())
        return;
    jobs_.start(
        [scene = model_.scene(), watched = watched_] {
            Known known{.scene = scene, .ranking = *scene->findings().effects(*scene)};
            if (scene->grid().sweep().state != SweepState::running)
                known.steps = nextSteps(scene->analysis());
            for (const Edge* edge : tellingEdges(scene->reading()))
                known.edges[{edgeName(scene->terrain(), *edge), edge->kind}] = {
                    shortCauses(scene->reading(), *edge), qs(edgeSentence(scene->reading(), *edge))};
            if (watched) {
                known.findings = groupFindings(scene->analysis(), scene->grid().view().rules);
                for (Finding& finding : sweepFindings(scene->terrain().sharedTable(), scene->view()))
                    known.findings.push_back(std::move(finding));
            }
            return known;
        },
        [this](Known known) {
            known_ = std::move(known);
            Q_EMIT changed();
            if (known_.scene != model_.scene())
                follow();
        },
        [this](const QString& message) {
            forget();
            Q_EMIT failed(message);
        });
}

} // namespace plateau::ui
