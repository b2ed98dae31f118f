#pragma once

#include "ui/models/choices.h"
#include "ui/models/jobs.h"
#include "ui/models/origin.h"

#include <QTimer>

namespace plateau {
class SweepReader;
}

namespace plateau::ui {

enum class AxisPlace : std::uint8_t { x, y, panels };

/// The sweep on show: it loads it, follows it while rows arrive, and reads it again whenever a choice
/// changes.
class SweepModel : public QObject {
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
    /// Those of the sweep, then those of the reading where the figure is of one group.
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
    void setCollapse(Collapse collapse);
    void setMetric(const std::string& metric);
    void setGroup(std::size_t group);
    /// Back to what Plateau would choose, in the same group.
    void resetView();
    /// Empty where there is no scene.
    Arrangement arrangement() const;
    /// Across, up and from panel to panel.
    void showAxes(std::vector<std::string> names);
    /// Swaps with the axis that is there if `axis` is already shown. An empty name leaves the place unused.
    void placeAxis(AxisPlace place, const std::string& axis);
    /// Holds a hidden axis at one value, or with none collapses it again.
    void pin(const std::string& axis, const std::optional<Value>& value);

    /// Until the user picks a cell, the selection follows the scene's focus.
    std::optional<std::size_t> selected() const { return selected_; }
    /// The row that stands for the selected cell, or the one behind it that the user chose. Null on an
    /// untried cell.
    const Configuration* selectedRow() const;
    /// `row` is one of the scene's configurations in that cell.
    void select(std::size_t cell, const Configuration* row = nullptr);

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
    /// After a change to `choices_`.
    void chosen(bool regrid);
    /// Without `regrid`, the present grid is read again rather than made again.
    void read(bool regrid);
    /// Goes back to the last choices that could be shown.
    void retreat(const QString& message);
    void show(std::shared_ptr<const Scene> scene, const Choices& choices);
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
    std::optional<std::size_t> selected_;
    const Configuration* row_ = nullptr;
    std::vector<Pin> picked_;
    bool opening_ = false;
    /// Whether a poll's answer was dropped, so that the reader may be ahead of `table_`.
    bool behind_ = false;
    QTimer tick_;
    Jobs loading_;
    Jobs reading_;
};

} // namespace plateau::ui
