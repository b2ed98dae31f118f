#pragma once

#include "core/store/edit.h"
#include "ui/models/draft.h"
#include "ui/models/insights.h"
#include "ui/models/library.h"
#include "ui/models/runner.h"
#include "ui/models/sweep_model.h"

namespace plateau::ui {

/// All the state of one window, and what the user can ask of it. It has no widgets, and nothing here blocks.
class Workspace : public QObject {
    Q_OBJECT

public:
    /// New sweeps go to `database`.
    explicit Workspace(const std::filesystem::path& database, QObject* parent = nullptr);

    const std::filesystem::path& database() const { return database_; }
    Library& library() { return library_; }
    SweepModel& model() { return model_; }
    Insights& insights() { return insights_; }
    Runner& runner() { return runner_; }

    /// What to do with the sources once they are listed.
    enum class Opening : std::uint8_t { showFirst, compareTwo, compareWithShown };
    void open(const std::vector<std::string>& sources, const ImportOptions& options = {},
              Opening opening = Opening::showFirst);
    /// Ends any comparison of two sweeps.
    void show(const Origin& origin);

    /// The two that are being compared; the model shows the first. A sweep of two builds is paired with
    /// itself.
    const std::optional<std::array<Origin, 2>>& pair() const { return pair_; }
    void compare(const Origin& first, const Origin& second);
    void stopComparing();
    /// Whether the sweep on show measured two builds together.
    bool hasTwoBuilds() const;
    /// From now on, an empty window shows the newest sweep as soon as the database has one.
    void showNewestWhenEmpty();

    void start(RunOptions options);
    /// A spec file, a built-in, or "auto" for the built-in GEMM that suits this machine.
    void run(const std::string& spec);

    void edit(const Origin& origin, const SweepEdit& change);
    /// Deletes a stored sweep, or takes a file off the list. Its neighbour in the list is shown instead.
    void remove(const Origin& which);

    // The rest concern the sweep on show.

    bool isStored() const;

    /// Whether Plateau measured it, and so knows how to measure more of it.
    bool canResume() const;
    void resume();
    /// Prepares the form to add values to its axes; `draftReady` follows.
    void draftMore();
    /// Appends the step's samples to the sweep. Where Plateau did not measure it, `commandWanted` follows
    /// instead.
    void follow(const Step& step);
    void followByCommand(const Step& step, const std::vector<std::string>& command);
    /// With an ellipsis where taking it asks for a command.
    QString labelOf(const Step& step) const;
    /// Whether the selected cell has its time, and Plateau can launch it now.
    bool canProfile() const;
    /// With the cell that it is held against.
    void profileSelection();
    /// Empty where there is none.
    QString ncuOfSelection() const;
    /// These configurations, or with none the selected row.
    void measureAgain(std::vector<std::vector<Pin>> cells);
    /// The axes with most effect, or none where those are on the map already.
    std::vector<std::string> strongestAxes() const;
    /// Copies an opened file into the database.
    void store();

    void exportRows(const std::filesystem::path& file);
    void exportText(const std::filesystem::path& file, const std::string& text);

Q_SIGNALS:
    void failed(const QString& message);
    /// Something that the user should know about the sweep that is starting.
    void noted(const QString& message);
    /// A passing confirmation.
    void done(const QString& message);
    /// A file is there, but could not be read as it stands.
    void unreadable(const plateau::ui::Origin& origin, const QString& message);
    void draftReady(const plateau::ui::Draft& draft);
    void pairChanged();
    /// Two sources were opened together, and the first is on show.
    void openedTwo(const plateau::ui::Origin& first, const plateau::ui::Origin& second);
    void commandWanted(const plateau::Step& step);

private:
    Jobs::Failed reportFailure();
    void list(const std::vector<Origin>& origins, Opening opening);
    void listOpenedFile();
    void pairTwoBuilds();
    void runExample();
    std::optional<Origin> listedBeside(const Origin& origin) const;
    void write(const std::function<void()>& work, const std::function<void()>& then,
               const Jobs::Failed& otherwise);

    std::filesystem::path database_;
    Library library_;
    SweepModel model_;
    Insights insights_{model_};
    Runner runner_;
    std::optional<std::array<Origin, 2>> pair_;
    /// Whether the sweep on show has yet to be opened as a comparison, should it turn out to have two builds.
    bool mayPair_ = false;
    bool exampleWanted_ = false;
    bool triedNewest_ = false;
    Jobs finding_;
    Jobs preparing_;
    Jobs writing_;
};

} // namespace plateau::ui
