#include "ui/models/insights.h"

#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"

namespace plateau::ui {
namespace {

/// A compiler's message without the file and line in front.
std::string withoutPlace(const std::string& message) {
    const std::string mark = "error: ";
    const auto found = message.find(mark);
    return found == std::string::npos ? message : message.substr(found + mark.size());
}

QString shortCauses(const Grid& grid, const Edge& edge) {
    if (edge.kind == EdgeKind::open)
        return {};
    std::vector<std::string> labels;
    const auto causes = edgeCauses(grid, edge);
    for (const Cause& cause : causes) {
        // A wall's line already says how its cells failed.
        if (cause.kind != CauseKind::failure)
            labels.push_back(causeLabel(cause));
        else if (const Configuration* failed = grid[cause.outside].configuration)
            labels.push_back(withoutPlace(oneLine(grid.table().reason(*failed))));
    }
    std::erase(labels, "");
    return causes.empty() ? "cause unknown" : qs(join(labels, ", "));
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

Insights::EdgeNote Insights::noteOn(const Grid& grid, const Edge& edge) const {
    const auto found = known_.edges.find({edgeName(grid, edge), edge.kind});
    return found == known_.edges.end() ? EdgeNote() : found->second;
}

void Insights::forget() {
    jobs_.cancel();
    soon_.stop();
    known_ = {};
    Q_EMIT changed();
}

void Insights::follow() {
    const Scene* scene = model_.scene().get();
    if (scene == nullptr || (known_.scene && known_.scene->grid().groupIndex() != scene->grid().groupIndex()))
        forget();
    if (scene == nullptr || jobs_.busy())
        return;
    const bool sameGrid = known_.scene && &known_.scene->grid() == &scene->grid();
    soon_.start(sameGrid ? 120 : 0);
}

void Insights::work() {
    soon_.stop();
    if (!model_.scene())
        return;
    const bool sameGrid = known_.scene && &known_.scene->grid() == &model_.scene()->grid();
    jobs_.start(
        [scene = model_.scene(), watched = watched_,
         ranking = sameGrid ? known_.ranking : std::vector<AxisEffect>()] {
            Known known{.scene = scene, .ranking = ranking.empty() ? rankAxes(scene->grid()) : ranking};
            if (scene->grid().sweep().state != SweepState::running)
                known.steps = nextSteps(scene->analysis());
            for (const Edge& edge : scene->reading().edges)
                known.edges[{edgeName(scene->grid(), edge), edge.kind}] = {
                    shortCauses(scene->grid(), edge), qs(edgeSentence(scene->grid(), edge))};
            if (watched) {
                known.findings = groupFindings(scene->analysis(), scene->grid().view().rules);
                // A grid outlives changes of tolerance.
                View view = scene->grid().view();
                view.tolerance = scene->reading().tolerance;
                for (Finding& finding : sweepFindings(scene->grid().sharedTable(), view))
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
