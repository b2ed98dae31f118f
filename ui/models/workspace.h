#pragma once

#include "ui/models/draft.h"
#include "ui/models/library.h"
#include "ui/models/runner.h"
#include "ui/models/sweep_model.h"
#include "ui/plots/figure_export.h"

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
    Runner& runner() { return runner_; }

    /// Lists every SOURCE, and shows the first.
    void open(const std::vector<std::string>& sources, const ImportOptions& options = {});
    /// From now on, an empty window shows the newest sweep as soon as the database has one.
    void showNewestWhenEmpty();

    void start(RunRequest request);
    /// A spec file, a built-in, or "auto" for the built-in GEMM that suits this machine.
    void run(const std::string& spec);

    // The rest concern the sweep on show.

    /// Whether Plateau measured it, and so knows how to measure more of it.
    bool canResume() const;
    void resume();
    /// Prepares the form with these values added to its axes; `draftReady` follows.
    void draftWith(const std::vector<Axis>& more);
    /// Copies an opened file into the database.
    void store();
    void exportFigure(const std::filesystem::path& file, FigureKind kind);
    void exportRows(const std::filesystem::path& file);

Q_SIGNALS:
    void failed(const QString& message);
    /// Something that the user should know about the sweep that is starting.
    void noted(const QString& message);
    /// A passing confirmation.
    void done(const QString& message);
    /// A file is there, but could not be read as it stands.
    void unreadable(const plateau::ui::Origin& origin, const QString& message);
    void draftReady(const plateau::ui::Draft& draft);

private:
    Jobs::Failed reportFailure();
    void listOpenedFile();
    void runExample();
    void write(const std::filesystem::path& file, const std::function<void()>& work);

    std::filesystem::path database_;
    Library library_;
    SweepModel model_;
    Runner runner_;
    bool exampleWanted_ = false;
    bool triedNewest_ = false;
    Jobs finding_;
    Jobs preparing_;
    Jobs writing_;
};

} // namespace plateau::ui
