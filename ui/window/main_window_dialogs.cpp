// The dialogs that the window opens. None runs an event loop of its own, so a live sweep draws on behind
// them.

#include "ui/window/main_window.h"

#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/dialogs/new_sweep_dialog.h"
#include "ui/panels/banners.h"

#include <QFileDialog>
#include <QFormLayout>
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
        banners_->clearReport();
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

void MainWindow::showKeys() {
    auto* dialog = transient<QDialog>(this);
    dialog->setWindowTitle("Mouse and keys");
    auto* form = new QFormLayout(dialog);
    form->setContentsMargins(2 * em(), 2 * em(), 2 * em(), 2 * em());
    form->setHorizontalSpacing(2 * em());
    const std::initializer_list<std::pair<const char*, const char*>> lines{
        {"Click, or arrow keys", "Select a cell; the slices and the details follow"},
        {"Shift and arrow keys", "Move eight cells at a time"},
        {"Page Up, Page Down", "The same cell in the panel before or after"},
        {"Home", "Back to the steadiest pick"},
        {"Wheel over a heatmap", "Zoom; then drag to pan, and double-click for the whole grid"},
        {"Double-click a slice", "Switch between the plateau and the whole range"},
        {"Alt and X, Y, P, O, C, M, T", "Go to that chooser, or to the tolerance"},
        {"Ctrl+C", "Copy the selected cell as -D flags"}};
    for (const auto& [keys, meaning] : lines)
        form->addRow(plainLabel(keys, QPalette::PlaceholderText), plainLabel(meaning));
    dialog->show();
}

} // namespace plateau::ui
