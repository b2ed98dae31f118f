// What can be asked of the sweep on show. workspace.cpp opens and starts sweeps.

#include "ui/models/workspace.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/cells_to_inspect.h"
#include "core/formats/export.h"
#include "core/model/known_facts.h"
#include "core/report/command_words.h"
#include "core/report/document.h"
#include "core/run/follow_up.h"
#include "core/run/resume.h"
#include "core/spec/load.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"

namespace plateau::ui {

bool Workspace::canResume() const {
    return model_.origin() && model_.origin()->source.isDatabase && model_.table()->sweep().planned;
}

void Workspace::resume() {
    preparing_.start([source = model_.origin()->source] { return resumeOptions(source.file, source.sweep); },
                     [this](RunOptions options) { start(std::move(options)); }, reportFailure());
}

void Workspace::draftMore() {
    preparing_.start(
        [resumable = canResume(), source = model_.origin()->source, grid = model_.scene()->analysis().grid,
         database = database_] {
            Draft draft{.database = database};
            std::vector<Axis> axes;
            if (resumable) {
                const SweepRequest request = resumeOptions(source.file, source.sweep).request;
                Spec spec = specOf(request);
                if (!spec.can().findsKernels)
                    adoptGrid(spec, grid->sweep());
                axes = spec.can().findsKernels ? request.axes : spec.axes;
                draft = {.command = request.spec.empty() ? "" : shellLine(request.command),
                         .kernels = join(request.kernels, ", "),
                         .search = request.search,
                         .place = request.place,
                         .device = request.device.value_or(0),
                         .label = request.label,
                         .database = source.file,
                         .extends = source.sweep};
                draft.adopt(std::move(spec));
                draft.stored = request;
            } else {
                // Another tool measured it, so the user must say which command does.
                for (const GridAxis& axis : grid->axes())
                    axes.push_back({axis.name, axis.values});
            }
            draft.axes = draftAxes(axes);
            return draft;
        },
        [this](const Draft& draft) { Q_EMIT draftReady(draft); }, reportFailure());
}

void Workspace::store() {
    preparing_.start(
        [table = model_.table(), database = database_] {
            return storeSweeps(database, {&table->sweep()}).front();
        },
        [this](const Stored& stored) {
            library_.refresh();
            show(Origin::stored(database_, stored.id));
            Q_EMIT done(QString(stored.added ? "Stored as sweep #%1" : "It was already stored, as sweep #%1")
                            .arg(stored.id));
        },
        reportFailure());
}

QString Workspace::labelOf(const Step& step) const {
    return qs(step.label) + (canResume() ? "" : "…");
}

void Workspace::follow(const Step& step) {
    if (!canResume()) {
        Q_EMIT commandWanted(step);
        return;
    }
    preparing_.start(
        [step, source = model_.origin()->source] { return followUp({step}, source.file, source.sweep); },
        [this](RunOptions options) { start(std::move(options)); }, reportFailure());
}

void Workspace::followByCommand(const Step& step, const std::vector<std::string>& command) {
    preparing_.start(
        [step, command, database = database_] { return followUpByCommand({step}, command, database); },
        [this](RunOptions options) { start(std::move(options)); }, reportFailure());
}

bool Workspace::canProfile() const {
    return model_.scene() && stateOf(model_.selectedRow()) == CellState::measured && canResume() &&
           !runner_.running() && !ranCommand(model_.table()->sweep());
}

void Workspace::profileSelection() {
    const Reading& reading = model_.scene()->reading();
    Configurations cells{model_.selectedRow()};
    if (const Edge* edge = edgeBefore(reading, cells.front()))
        cells.push_back(crossingToProfile(reading, *edge)->inside);
    follow(stepToProfile(model_.scene()->analysis(), cells));
}

QString Workspace::ncuOfSelection() const {
    const Configuration* cell = model_.scene() ? model_.selectedRow() : nullptr;
    return stateOf(cell) == CellState::measured ? qs(ncuCommand(model_.scene()->terrain(), *cell))
                                                : QString();
}

void Workspace::measureAgain(std::vector<std::vector<Pin>> cells) {
    const Grid& grid = model_.scene()->grid();
    if (cells.empty())
        cells.push_back(settingsOf(grid.terrain(), *model_.selectedRow()));
    const std::string what = cells.size() == 1 ? oneLine(formatPins(cells.front()), 300)
                                               : formatCount(cells.size(), "selected row");
    follow({.kind = StepKind::borderline,
            .label = "Measure the selection again",
            .sentence = "Measure " + what + " again.",
            .shape = placeOf(grid),
            .cells = std::move(cells)});
}

std::vector<std::string> Workspace::strongestAxes() const {
    std::vector<std::string> names;
    if (!model_.scene())
        return names;
    const Grid& grid = model_.scene()->grid();
    std::size_t cells = 1;
    bool shown = true;
    for (const AxisEffect& effect : insights_.ranking()) {
        const Axis& axis = grid.sweep().axes.at(effect.axis);
        if (names.size() == maxGridAxes || cells * axis.values.size() > maxGridCells)
            continue;
        cells *= axis.values.size();
        names.push_back(axis.name);
        shown = shown && std::ranges::count(grid.axes(), effect.axis, &GridAxis::source) > 0;
    }
    return shown ? std::vector<std::string>() : names;
}

bool Workspace::isStored() const {
    return model_.origin() && model_.origin()->source.isDatabase;
}

void Workspace::edit(const Origin& origin, const SweepEdit& change) {
    write([source = origin.source, change] { editSweep(source.file, source.sweep, change); },
          [this, origin] {
              library_.refresh();
              // One build of a sweep is not followed live.
              if (!origin.source.build.empty())
                  model_.open(origin);
              model_.poll();
              Q_EMIT done("Saved the name and the note");
          },
          reportFailure());
}

std::optional<Origin> Workspace::listedBeside(const Origin& origin) const {
    const int row = library_.find(origin).row();
    if (row < 0 || library_.rowCount() < 2)
        return std::nullopt;
    return library_.origin(row + 1 < library_.rowCount() ? row + 1 : row - 1);
}

void Workspace::remove(const Origin& which) {
    // It may be the model's own, which closing ends.
    const Origin origin = which; // NOLINT(performance-unnecessary-copy-initialization)
    const auto next = listedBeside(origin);
    const auto showIfEmpty = [this](const std::optional<Origin>& wanted) {
        if (wanted && !model_.origin() && !model_.loading())
            model_.open(*wanted);
    };
    // It would otherwise be polled while it goes.
    model_.close();
    stopComparing();
    if (!origin.source.isDatabase) {
        library_.dropFile(origin);
        showIfEmpty(next);
        return;
    }
    write([source = origin.source] { deleteSweep(source.file, source.sweep); },
          [this, origin, next, showIfEmpty] {
              library_.refresh();
              showIfEmpty(next);
              Q_EMIT done(QString("Deleted sweep #%1").arg(origin.source.sweep));
          },
          [this, origin, showIfEmpty](const QString& message) {
              showIfEmpty(origin);
              Q_EMIT failed(message);
          });
}

void Workspace::exportRows(const std::filesystem::path& file) {
    write(
        [file, table = model_.table(), source = model_.origin()->source.file] {
            checkNotSource(file, {source});
            exportSweep(table->sweep(), file);
        },
        [this, file] { Q_EMIT done("Wrote " + qs(file.string())); }, reportFailure());
}

void Workspace::exportText(const std::filesystem::path& file, const std::string& text) {
    write(
        [file, text, source = model_.origin()->source.file] {
            checkNotSource(file, {source});
            doc::writeFiles({{file, text}});
        },
        [this, file] { Q_EMIT done("Wrote " + qs(file.string())); }, reportFailure());
}

void Workspace::write(const std::function<void()>& work, const std::function<void()>& then,
                      const Jobs::Failed& otherwise) {
    // A later job would supersede this one, and what was asked for must not go unwritten in silence.
    if (writing_.busy()) {
        otherwise("The last change is still being written. Try again in a moment.");
        return;
    }
    writing_.start(
        [work] {
            work();
            return true;
        },
        [then](bool /*written*/) { then(); }, otherwise);
}

} // namespace plateau::ui
