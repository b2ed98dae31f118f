#pragma once

#include "core/compare/disassembly.h"
#include "core/compare/source_diff.h"
#include "ui/compare/comparison_scene.h"
#include "ui/models/jobs.h"
#include "ui/models/origin.h"
#include "ui/models/view_target.h"

#include <QTimer>

namespace plateau {
class SweepReader;
}

namespace plateau::ui {

/// The two sweeps on show: it loads them, follows them while rows arrive, and compares them again whenever a
/// choice changes. Nothing slow happens on the GUI thread.
class ComparisonModel : public QObject, public ViewTarget {
    Q_OBJECT

public:
    /// Why there is no scene.
    struct Obstacle {
        QString reason;
        Refusal::Remedies remedies;
        /// Whether rows that are yet to come may settle it.
        bool waiting = false;
    };

    explicit ComparisonModel(QObject* parent = nullptr);
    ~ComparisonModel() override;

    /// The same origin twice is one sweep that measured two builds together.
    void open(const Both<Origin>& origins);
    void close();
    bool busy() const { return opening_ || comparing_.busy(); }

    const std::optional<Both<Origin>>& origins() const { return origins_; }
    /// At most one of these two is set.
    const std::shared_ptr<const ComparisonScene>& scene() const { return scene_; }
    const std::optional<Obstacle>& obstacle() const { return obstacle_; }

    const CompareOptions& options() const { return options_; }
    void setOptions(CompareOptions options);
    void setGroup(std::size_t group);

    const Scene* shownScene() const override { return scene_ ? &scene_->geometry() : nullptr; }
    const Sweep* wholeSweep() const override { return loaded_.sweeps[0].get(); }
    const View& view() const override { return options_.view; }
    void showAxes(std::vector<std::string> names) override;
    void pin(const std::string& axis, const std::optional<Value>& value) override;
    void setCollapse(Collapse collapse) override;
    void setMetric(const std::string& metric) override;

    /// Whether the two can trade places, which the sides of one source cannot.
    bool canSwap() const;
    void swap();

    /// A whole configuration, which the scene passes through. Until the user picks one it follows the group's
    /// focus. These four need a scene.
    const Point& selection() const { return selection_; }
    /// Its cell of the scene's grids.
    std::size_t selected() const { return scene_->grid(0).cellOf(selection_).value_or(0); }
    /// Null where neither build has a row.
    const ComparedCell* selectedCell() const { return scene_->group().find(selection_); }
    /// One on another plane is selected once that has been made.
    void select(const Point& at);
    /// The group's cells that changed: new failures, then losses, then gains, the largest first.
    const std::vector<const ComparedCell*>& changes() const { return changes_; }
    /// Selects the next of those, or with −1 the one before.
    void stepThroughChanges(int direction);

    /// Those whose sources are at hand. They come in after the scene, with `sourcesFound`.
    const std::vector<SourceDiff>& sourceDiffs() const { return sourceDiffs_; }
    /// Disassembles the selected cell. Only the latest request is answered.
    void diffCode(const std::function<void(const CodeDiff&)>& done);

Q_SIGNALS:
    void changed();
    void selectionChanged();
    void sourcesFound();
    /// A sweep could not be read.
    void failed(const QString& message);

private:
    struct Loaded {
        Both<std::shared_ptr<SweepReader>> readers;
        Both<std::shared_ptr<const Sweep>> sweeps;
    };
    struct Compared {
        std::shared_ptr<const ComparisonScene> scene;
        std::optional<Obstacle> obstacle;
        Point selection;
        std::vector<const ComparedCell*> changes;
    };

    static Loaded load(const Both<Origin>& origins, Loaded before);
    void take(Loaded loaded);
    void poll();
    /// `kept` is a comparison that still holds, or null.
    void compare(std::shared_ptr<const Comparison> kept);
    void show(Compared compared);
    void findSources();

    std::optional<Both<Origin>> origins_;
    Loaded loaded_;
    CompareOptions options_;
    Arrangement arrangement_;
    /// That of the group which the user chose.
    std::optional<std::string> groupTitle_;
    std::shared_ptr<const ComparisonScene> scene_;
    std::optional<Obstacle> obstacle_;
    std::vector<const ComparedCell*> changes_;
    Point selection_;
    std::vector<SourceDiff> sourceDiffs_;
    /// The builds that those are of.
    Both<std::string> diffedBuilds_;
    /// The user's pick by its values, so that it outlasts a new comparison.
    std::vector<Pin> picked_;
    bool opening_ = false;
    QTimer tick_;
    Jobs loading_;
    Jobs comparing_;
    Jobs disassembling_;
    Jobs diffing_;
};

} // namespace plateau::ui
