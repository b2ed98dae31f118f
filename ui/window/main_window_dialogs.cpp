// The dialogs that the window opens. None runs an event loop of its own, so a live sweep draws on behind
// them.

#include "ui/window/main_window.h"

#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/dialogs/new_sweep_dialog.h"
#include "ui/dialogs/small_dialogs.h"
#include "ui/panels/banners.h"
#include "ui/window/stage.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace plateau::ui {
namespace {

template <typename Dialog, typename... Arguments>
Dialog* transient(Arguments&&... arguments) {
    auto* dialog = new Dialog(std::forward<Arguments>(arguments)...);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

} // namespace

void MainWindow::newSweep(Draft draft) {
    if (draft.database.empty())
        draft.database = workspace_.database();
    auto* dialog = transient<NewSweepDialog>(workspace_.runner(), std::move(draft), this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        stage_->banners().clearReport();
        workspace_.start(dialog->request());
    });
    dialog->open();
}

void MainWindow::chooseFiles() {
    auto* dialog = transient<QFileDialog>(this, "Open a database or results");
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& chosen) {
        std::vector<std::string> files;
        for (const QString& file : chosen)
            files.push_back(file.toStdString());
        workspace_.open(files);
    });
    dialog->open();
}

void MainWindow::previewImport(const Origin& origin) {
    auto* dialog = transient<ImportDialog>(origin, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { model_.open(dialog->origin()); });
    dialog->open();
}

void MainWindow::chooseExport(const QStringList& filters,
                              const std::function<void(const std::filesystem::path&)>& write) {
    auto* dialog = transient<QFileDialog>(this, "Export");
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const auto useSuffixOf = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    useSuffixOf(filters.front());
    connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
    // The ending keeps the suggestion from being the very file that the sweep was read from.
    dialog->selectFile(qs(model_.digest()->sweep().name).replace(QRegularExpression("[^\\w-]+"), "-") +
                       "-plateau");
    connect(dialog, &QFileDialog::fileSelected, this, [this, write](const QString& file) {
        if (model_.scene())
            write(toPath(file));
    });
    dialog->open();
}

void MainWindow::editNameAndNote(bool noting) {
    const Sweep& sweep = model_.digest()->sweep();
    askNameAndNote(
        this, {sweep.name, sweep.aboutText(noteKey)}, noting,
        [this, origin = *model_.origin()](const SweepEdit& change) { workspace_.edit(origin, change); });
}

void MainWindow::deleteShown() {
    const Origin origin = *model_.origin();
    const Digest& digest = *model_.digest();
    const std::string rows = origin.source.build.empty()
                                 ? "Its " + formatCount(digest.sweep().rows.size(), "row")
                                 : "The rows of all its builds";
    confirmDeletion(this,
                    qs(fmt::format("sweep #{}, {}", origin.source.sweep, oneLine(digest.sweep().name, 80))),
                    qs(fmt::format("{} and their samples will be removed from {}. This cannot be undone.",
                                   rows, origin.source.file.string())),
                    [this, origin] { workspace_.remove(origin); });
}

void MainWindow::askCommandFor(const Step& step) {
    askCommand(this, qs(step.sentence), axisNames(model_.digest()->sweep().axes),
               [this, step](const auto& command) { workspace_.followByCommand(step, command); });
}

} // namespace plateau::ui
