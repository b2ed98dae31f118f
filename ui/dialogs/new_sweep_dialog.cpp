// What the form does. new_sweep_form.cpp lays it out.

#include "ui/dialogs/new_sweep_dialog.h"

#include "core/report/search_summary.h"
#include "core/run/remote/program_copy.h"
#include "core/spec/load.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/dialogs/axis_editor.h"
#include "ui/dialogs/draft_editor.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <fmt/core.h>

namespace plateau::ui {
namespace {

// The two entries of the source chooser that are no built-in's name.
const char* const fromFile = ":file";
const char* const fromCommand = ":command";

} // namespace

NewSweepDialog::NewSweepDialog(Runner& runner, Draft draft, QWidget* parent)
    : QDialog(parent), runner_(runner), draft_(std::move(draft)), touched_(!draft_.isBlank()),
      loaded_(touched_) {
    buildForm();
    buildFrame();
    connect(source_, &QComboBox::activated, this, [this] {
        touched_ = true;
        chooseSource();
    });
    connect(file_, &QLineEdit::textEdited, this, &NewSweepDialog::chooseSource);
    connect(editor_, &DraftEditor::changed, this, &NewSweepDialog::showVerdict);
    connect(editor_, &DraftEditor::saved, this, &NewSweepDialog::chooseFile);
    const auto edited = [this] {
        touched_ = true;
        check();
    };
    for (QLineEdit* field : {command_, arguments_, kernels_, binary_, shapes_, budget_, label_, rival_})
        connect(field, &QLineEdit::textEdited, this, edited);
    for (QComboBox* box : {extent_, device_, cache_, against_})
        connect(box, &QComboBox::activated, this, edited);
    // Not at each key, which would try to log in to every beginning of the name.
    connect(host_, &QLineEdit::editingFinished, this, &NewSweepDialog::chooseHost);
    connect(host_, &QLineEdit::textEdited, this, &NewSweepDialog::showVerdict);
    connect(copy_, &QPushButton::clicked, this, &NewSweepDialog::copyProgram);
    connect(axes_, &AxisEditor::edited, this, edited);
    connect(&runner, &Runner::changed, this, &NewSweepDialog::showVerdict);
    connect(&runner, &Runner::devicesFound, this, [this] {
        showDevices();
        chooseDefault();
        showVerdict();
    });

    (draft_.spec ? arguments_ : command_)->setText(qs(draft_.command));
    kernels_->setText(qs(draft_.kernels));
    binary_->setText(qs(draft_.binary));
    rival_->setText(qs(draft_.rival));
    extent_->setCurrentIndex(draft_.search ? 1 : 0);
    budget_->setText(qs(draft_.budget));
    label_->setText(qs(draft_.label));
    host_->setText(qs(draft_.place.host));
    runner.findDevices(draft_.place);
    showDraft();
    if (draft_.extends != 0)
        source_->addItem(qs(draft_.spec->name));
    else
        listing_.start([] { return builtinSpecs(); },
                       [this](const std::vector<Spec>& specs) { listSources(specs); },
                       [this](const QString& /*message*/) { listSources({}); });
}

NewSweepDialog::~NewSweepDialog() {
    // The field loses its focus as the base class is destroyed, when the members are already gone.
    host_->disconnect(this);
}

void NewSweepDialog::listSources(const std::vector<Spec>& builtins) {
    for (const Spec& spec : builtins)
        source_->addItem(qs(spec.name) + "  (built-in)", qs(spec.name));
    source_->insertSeparator(source_->count());
    source_->addItem("A file: a CUDA kernel, a Triton program, a script or a spec", fromFile);
    source_->addItem("A command", fromCommand);
    const auto& spec = draft_.spec;
    source_->setCurrentIndex(source_->findData(!spec           ? fromCommand
                                               : spec->builtin ? qs(spec->name)
                                                               : fromFile));
    // The file may have changed since the draft was made.
    if (spec && !spec->builtin) {
        file_->setText(qs(spec->origin));
        chooseSource();
    }
    chooseDefault();
}

void NewSweepDialog::chooseDefault() {
    const auto& devices = runner_.devices();
    const int index = source_->findData(devices && !devices->gpus.empty() ? "gemm" : "gemm-cpu");
    if (touched_ || index < 0 || index == source_->currentIndex())
        return;
    source_->setCurrentIndex(index);
    chooseSource();
}

void NewSweepDialog::chooseSource() {
    const QString source = source_->currentData().toString();
    const QString file = file_->text().trimmed();
    jobs_.cancel();
    checked_ = {};
    loaded_ = source == fromCommand;
    if (loaded_) {
        draft_ = {.place = draft_.place, .database = draft_.database};
        showDraft();
        command_->setFocus();
    } else if (source != fromFile) {
        load(source.toStdString());
    } else if (file.isEmpty()) {
        checked_.problem = "choose a CUDA kernel, a Python script or a spec file";
        showDraft();
    } else if (isDrafting()) {
        editor_->open(fullPath(toPath(file)));
        showDraft();
    } else {
        load(fullPath(toPath(file)));
    }
    showVerdict();
}

void NewSweepDialog::browse() {
    auto* dialog = new QFileDialog(this, "Choose a kernel, a script or a spec", file_->text(),
                                   "Kernels, scripts and specs (*.cu *.cuh *.toml *.py);;All files (*)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &NewSweepDialog::chooseFile);
    dialog->open();
}

void NewSweepDialog::chooseFile(const QString& file) {
    file_->setText(file);
    chooseSource();
}

bool NewSweepDialog::isDrafting() const {
    return source_->currentData() == fromFile && isCudaSource(toPath(file_->text().trimmed()));
}

void NewSweepDialog::load(const std::string& spec) {
    jobs_.start([spec] { return loadSpec(spec); },
                [this](Spec loaded) {
                    draft_.adopt(std::move(loaded));
                    loaded_ = true;
                    showDraft();
                },
                [this](const QString& message) {
                    checked_.problem = message.toStdString();
                    showDraft();
                });
}

void NewSweepDialog::showDraft() {
    const bool bare = loaded_ && !draft_.spec;
    const bool kernel = loaded_ && draft_.spec && draft_.spec->can().timesLaunches;
    const bool shaped = loaded_ && (!kernel || !draft_.spec->dimensions.empty());
    showRow(fileRow_, source_->currentData() == fromFile);
    editor_->setVisible(isDrafting());
    showRow(command_, bare);
    showRow(arguments_, loaded_ && draft_.isScript());
    showRow(kernels_, loaded_ && draft_.isProgram());
    showRow(binary_, bare);
    showRow(axesRow_, loaded_);
    showRow(shapes_, shaped);
    showRow(extentRow_, loaded_);
    showRow(host_, loaded_);
    showRow(device_, kernel);
    showRow(cache_, kernel);
    showRow(label_, loaded_ && draft_.extends == 0);
    description_->setText(
        bare ? "It runs once for each configuration, with each axis as an upper-case environment "
               "variable and as {name} in its arguments. It prints a header, then a tab-separated "
               "line for each kernel: kernel, shape, median, spread, reps."
        : loaded_ && draft_.isProgram()
            ? "It runs once, in its own folder, and each @triton.autotune kernel that it reaches is swept on "
              "its own configurations. Axes add values to those, and every combination is then tried."
        : loaded_ ? qs(draft_.spec->description)
                  : "");
    showRow(description_, !description_->text().isEmpty());

    axes_->setAxes(draft_.axes, bare || draft_.isProgram());
    shapes_->setText(qs(draft_.shapes));
    const std::string dimensions = draft_.spec ? join(draft_.spec->dimensions, " × ") : "";
    shapes_->setPlaceholderText(dimensions.empty() ? "optional: the shape that every row must report"
                                                   : qs(dimensions));
    shapeNote_->setText(qs(dimensions) + ". Semicolons separate several shapes.");
    showRow(shapeNote_, shaped && !dimensions.empty());
    cache_->setCurrentIndex(static_cast<int>(draft_.cache));
    showDevices();
    offerRivals();
    check();
}

void NewSweepDialog::chooseHost() {
    const std::string host = host_->text().trimmed().toStdString();
    // The same name again is another try, if the last one failed.
    if (host == draft_.place.host &&
        (!runner_.devices() || !runner_.devices()->cpu.empty() || copying_.busy()))
        return;
    draft_.place = {.host = host};
    copying_.cancel();
    copyProblem_.clear();
    runner_.findDevices(draft_.place);
    showDevices();
    check();
}

void NewSweepDialog::copyProgram() {
    copyProblem_.clear();
    copying_.start(
        [place = draft_.place] {
            copyProgramTo(place.host);
            return place;
        },
        [this](const Placement& place) {
            runner_.findDevices(place);
            showDevices();
            showVerdict();
        },
        [this](const QString& message) {
            copyProblem_ = message;
            showVerdict();
        });
    showVerdict();
}

void NewSweepDialog::showDevices() {
    const auto& devices = runner_.devices();
    const bool cuda = (draft_.spec && draft_.spec->can().needsGpu) ||
                      (draft_.isScript() && devices && !devices->gpus.empty());
    device_->clear();
    if (!devices)
        device_->addItem("Looking for devices…");
    else if (!cuda)
        device_->addItem(devices->cpu.empty() ? "None" : qs(devices->cpu));
    else if (devices->gpus.empty())
        device_->addItem("No usable GPU");
    for (std::size_t i = 0; devices && cuda && i < devices->gpus.size(); ++i)
        device_->addItem(QString("GPU %1: ").arg(i) + qs(devices->gpus[i]));
    device_->setCurrentIndex(std::min(draft_.device, device_->count() - 1));
    device_->setEnabled(devices && (!cuda || !devices->gpus.empty()));

    // On a CUDA spec the same reason is what stands in the way, and is shown as such.
    const bool explain = devices && devices->gpus.empty() && !devices->cpu.empty() && loaded_ &&
                         draft_.spec && !cuda && draft_.spec->builtin;
    deviceNote_->setText(explain ? "No GPU is usable: " + qs(devices->gpuProblem) : "");
    showRow(deviceNote_, explain);
}

void NewSweepDialog::check() {
    if (loaded_) {
        draft_.command = (draft_.spec ? arguments_ : command_)->text().toStdString();
        draft_.kernels = kernels_->text().toStdString();
        draft_.binary = binary_->text().toStdString();
        draft_.axes = axes_->axes();
        draft_.shapes = shapes_->text().toStdString();
        draft_.search = extent_->currentIndex() == 1;
        draft_.budget = budget_->text().toStdString();
        budget_->setVisible(draft_.search);
        draft_.cache = static_cast<CacheMode>(cache_->currentIndex());
        draft_.label = label_->text().toStdString();
        draft_.against = static_cast<Against>(against_->currentData().toInt());
        draft_.rival = rival_->text().toStdString();
        showRival();
        if (runner_.devices())
            draft_.device = device_->currentIndex();
        const auto show = [this](CheckedDraft checked) {
            checked_ = std::move(checked);
            showVerdict();
        };
        jobs_.start([draft = draft_] { return checkDraft(draft); }, show,
                    [show](const QString& message) { show({.problem = message.toStdString()}); });
    }
    showVerdict();
}

QString NewSweepDialog::obstacle() const {
    const auto& devices = runner_.devices();
    if (host_->text().trimmed() != qs(draft_.place.host))
        return "Press Enter or Tab to connect to this host.";
    if (copying_.busy())
        return qs(fmt::format("Copying Plateau to {}…", draft_.place.host));
    if (!copyProblem_.isEmpty())
        return copyProblem_;
    if (devices && devices->needsCopy)
        return qs(
            fmt::format("{}. This one can be copied to ~/{} there.", devices->gpuProblem, copyFolder()));
    if (devices && devices->cpu.empty())
        return qs(devices->gpuProblem);
    if (loaded_ && draft_.spec && draft_.spec->can().needsGpu && !draft_.place.slurm && devices &&
        devices->gpus.empty())
        return "This kernel needs a GPU, and none is usable: " + qs(devices->gpuProblem);
    return runner_.running() ? "A sweep is already running in this window. Stop it, or wait until it ends."
                             : "";
}

void NewSweepDialog::showVerdict() {
    QString problem = isDrafting()               ? editor_->problem()
                      : checked_.problem.empty() ? obstacle()
                                                 : qs(checked_.problem);
    // A form that is merely not filled in yet gets a hint, not an alarm.
    const bool blank = loaded_ ? !draft_.spec && command_->text().isEmpty() : file_->text().isEmpty();
    problem_->setForegroundRole(blank || (isDrafting() && editor_->isUnfinished()) ? QPalette::PlaceholderText
                                                                                   : QPalette::BrightText);
    if (blank && !problem.isEmpty())
        problem = problem.front().toUpper() + problem.mid(1) + ".";
    problem_->setText(problem);
    copy_->setVisible(runner_.devices() && runner_.devices()->needsCopy && problem == obstacle() &&
                      host_->text().trimmed() == qs(draft_.place.host));
    copy_->setEnabled(!copying_.busy());
    markInvalid(*command_, !blank && checked_.field == CheckedDraft::Field::command);
    markInvalid(*shapes_, checked_.field == CheckedDraft::Field::shapes);
    markInvalid(*budget_, checked_.field == CheckedDraft::Field::budget);
    markInvalid(*rival_, checked_.field == CheckedDraft::Field::rival && !rival_->text().isEmpty());
    axes_->showCheck(checked_);

    const std::size_t skipped = checked_.configurations - checked_.runnable;
    count_->setText(
        !checked_.run        ? ""
        : draft_.isProgram() ? "Its configurations show as it runs"
        : checked_.searched
            ? qs(fmt::format("{} {} configurations",
                             draft_.search ? "Searches" : "Too many to try all, so it searches",
                             spaceText({static_cast<double>(checked_.configurations), checked_.estimated})))
            : qs(formatCount(checked_.configurations, "configuration") +
                 (checked_.run->request.against.any() ? " of each build" : "") +
                 (skipped > 0 ? ", of which the spec rules out " + formatCount(skipped) : "")));
    const bool waiting =
        !runner_.devices() && (!draft_.place.host.empty() || (draft_.spec && draft_.spec->can().needsGpu));
    start_->setEnabled(checked_.run && !jobs_.busy() && !waiting && problem.isEmpty());
}

} // namespace plateau::ui
