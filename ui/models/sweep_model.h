#pragma once

#include "ui/models/choices.h"
#include "ui/models/jobs.h"
#include "ui/models/origin.h"
#include "ui/models/view_target.h"

#include <QTimer>

namespace plateau {
class SweepReader;
}

namespace plateau::ui {

/// The sweep on show: it loads it, follows it while rows arrive, and reads it again whenever a choice
/// changes.
class SweepModel : public QObject, public ViewTarget {
    Q_OBJECT

public:
    explicit SweepModel(QObject* parent = nullptr);
    ~SweepModel() override;

    /// What is on show stays until the new sweep has loaded, and stays for good if that fails.
    /// It opens as it was last looked at.
    void open(const Origin& origin);
    void close();
    /// Looks for new rows now, rather than at the next tick.
    void poll();
    bool loading() const { return opening_; }
    bool busy() const { return opening_ || reading_.busy(); }

    /// These three are empty until a sweep has been opened. A sweep without rows has no scene.
    const std::optional<Origin>& origin() const { return origin_; }
    const std::shared_ptr<const ConfigurationTable>& table() const { return table_; }
    const std::shared_ptr<const Scene>& scene() const { return scene_; }
    /// Those of the sweep, and of the reading where the figure is of one group; the gravest first.
    std::vector<Warning> warnings() const;

    const Choices& choices() const { return choices_; }
    void setTolerance(double tolerance);
    void setColour(const std::string& colour);
    /// The kind that the scene on show was prepared for.
    FigureKind kind() const;
    void setKind(FigureKind kind);
    void setRules(std::vector<Rule> rules);
    void setElements(std::optional<double> elements);
    void setSizeAxis(const std::string& axis);
    /// A selection outside it moves to the fastest configuration inside.
    void setBrush(Brush brush);
    void setGroup(std::size_t group);
    /// Back to what Plateau would choose, in the same group.
    void resetView();
    /// Empty where there is no scene.
    Arrangement arrangement() const;

    const Scene* shownScene() const override { return scene_.get(); }
    const Sweep* wholeSweep() const override { return table_ ? &table_->sweep() : nullptr; }
    const View& view() const override { return choices_.view; }
    void showAxes(std::vector<std::string> names) override;
    void pin(const std::string& axis, const std::optional<Value>& value) override;
    void setCollapse(Collapse collapse) override;
    void setMetric(const std::string& metric) override;

    /// A whole configuration, which the scene's grid passes through. Until the user picks one it follows the
    /// scene's focus. Empty where there is no scene.
    const std::optional<Point>& selection() const { return selection_; }
    /// Its cell.
    std::optional<std::size_t> selected() const {
        return selection_ ? scene_->grid().cellOf(*selection_) : std::nullopt;
    }
    /// Null where it has no row.
    const Configuration* selectedRow() const {
        return selection_ ? scene_->terrain().find(*selection_) : nullptr;
    }
    /// A point of the scene's sweep. One on another plane is selected once that has been made.
    void select(const Point& at);

Q_SIGNALS:
    void opened();
    void loadingChanged();
    void sceneChanged();
    void selectionChanged();
    void openFailed(const plateau::ui::Origin& origin, const QString& message);
    void failed(const QString& message);

private:
    struct Loaded {
        std::shared_ptr<SweepReader> reader;
        /// Null where a poll found nothing new.
        std::shared_ptr<const ConfigurationTable> table;
        std::vector<Warning> warnings;
    };

    static Loaded load(const Origin& origin);
    static Loaded tabulated(std::shared_ptr<SweepReader> reader, std::shared_ptr<const Sweep> sweep);
    void adopt(Origin origin, Loaded loaded);
    void take(Loaded loaded);
    /// After a change to `choices_` or `picked_`. A `gradual` one, such as a drag, lets a reading under way
    /// finish.
    void chosen(bool gradual = false);
    void read();
    /// Goes back to the last choices that could be shown.
    void retreat(const QString& message);
    void show(std::shared_ptr<const Scene> scene, const Choices& choices,
              const std::optional<Point>& selection);
    void remember();

    std::optional<Origin> origin_;
    std::shared_ptr<SweepReader> reader_;
    std::shared_ptr<const ConfigurationTable> table_;
    std::vector<Warning> sweepWarnings_;
    std::shared_ptr<const Scene> scene_;
    Choices choices_;
    /// The choices behind `scene_`, to go back to when new ones cannot be shown.
    Choices shownChoices_;
    /// Whether `choices_` come from an earlier run and have yet to be shown.
    bool recalled_ = false;
    bool unremembered_ = false;
    QTimer rememberSoon_;
    std::optional<Point> selection_;
    /// The user's selection by its values, so that it outlasts a new table.
    std::vector<Pin> picked_;
    /// Whether the brush has changed since then, and so may move it.
    bool brushMoves_ = false;
    bool opening_ = false;
    /// Whether a poll's answer was dropped, so that the reader may be ahead of `table_`.
    bool behind_ = false;
    QTimer tick_;
    Jobs loading_;
    Jobs reading_;
};

} // namespace plateau::ui
