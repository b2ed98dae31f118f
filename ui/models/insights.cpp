#include "ui/models/insights.h"

namespace plateau::ui {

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
            if (watched) {
                known.findings = groupFindings(scene->analysis(), scene->grid().view().rules);
                // A grid outlives changes of tolerance.
                View view = scene->grid().view();
                view.tolerance = scene->reading().tolerance;
                for (Finding& finding : sweepFindings(scene->grid().sharedDigest(), view))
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
