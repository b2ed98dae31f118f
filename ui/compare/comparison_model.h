#pragma once

#include "core/compare/disassembly.h"
#include "ui/compare/comparison_scene.h"
#include "ui/models/jobs.h"
#include "ui/models/origin.h"

#include <QTimer>

namespace plateau {
class SweepReader;
}

namespace plateau::ui {

/// The two sweeps on show: it loads them, follows them while rows arrive, and compares them again whenever a
/// choice changes. Nothing slow happens on the GUI thread.
class ComparisonModel : public QObject {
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
    /// Across, up and from panel to panel.
    void showAxes(const std::vector<std::string>& names);
    /// Whether the two can trade places, which the sides of one source cannot.
    bool canSwap() const;
    void swap();

    /// A cell of the scene's grids. Until the user picks one, it follows the scene's focus.
    std::size_t selected() const { return place_; }
    /// The configuration that stands for it, or the one behind it that was stepped to. Null where none was
    /// tried.
    const ComparedCell* selectedCell() const { return cell_; }
    void select(std::size_t place);
    /// The group's cells that changed: new failures, then losses, then gains, the largest first.
    const std::vector<const ComparedCell*>& changes() const { return changes_; }
    /// Selects the next of those, or with −1 the one before.
    void stepThroughChanges(int direction);

    /// Disassembles the selected cell. Only the latest request is answered.
    void diffCode(const std::function<void(const CodeDiff&)>& done);

Q_SIGNALS:
    void changed();
    void selectionChanged();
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
    };

    static Loaded load(const Both<Origin>& origins, Loaded before);
    void take(Loaded loaded);
    void poll();
    /// `kept` is a comparison that still holds, or null.
    void compare(std::shared_ptr<const Comparison> kept);
    void show(Compared compared);
    void choose(std::size_t place, const ComparedCell* cell);

    std::optional<Both<Origin>> origins_;
    Loaded loaded_;
    CompareOptions options_;
    Arrangement arrangement_;
    /// That of the group which the user chose.
    std::optional<std::string> groupTitle_;
    std::shared_ptr<const ComparisonScene> scene_;
    std::optional<Obstacle> obstacle_;
    std::vector<const ComparedCell*> changes_;
    std::size_t place_ = 0;
    const ComparedCell* cell_ = nullptr;
    /// The user's pick by its values, so that it outlasts a new comparison.
    std::vector<Pin> picked_;
    bool opening_ = false;
    QTimer tick_;
    Jobs loading_;
    Jobs comparing_;
    Jobs disassembling_;
};

} // namespace plateau::ui
