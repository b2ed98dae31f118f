// How the form is laid out. new_sweep_dialog.cpp has what it does.

#include "ui/dialogs/new_sweep_dialog.h"

#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/dialogs/axis_editor.h"
#include "ui/dialogs/draft_editor.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace plateau::ui {
namespace {

QLineEdit* textField(const char* name, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    return field;
}

QLabel* finePrint(const QString& text = {}) {
    QLabel* label = paragraph(text, QPalette::PlaceholderText);
    label->setFont(scaledFont(0.92));
    return label;
}

/// A choice, and the field that some of its entries need.
QWidget* choiceRow(QComboBox* choice, QLineEdit* field) {
    auto* row = new QWidget;
    row->setFocusProxy(choice);
    auto* line = new QHBoxLayout(row);
    line->setContentsMargins(0, 0, 0, 0);
    line->addWidget(choice, 0, Qt::AlignLeft);
    line->addWidget(field, 1);
    return row;
}

} // namespace

void NewSweepDialog::buildForm() {
    source_ = comboBox("source", 24);
    description_ = finePrint();
    file_ = textField("specFile", "kernel.cu, kernel.py or kernel.toml");
    QPushButton* browser = pushButton("Browse…", "browse");
    connect(browser, &QPushButton::clicked, this, &NewSweepDialog::browse);
    fileRow_ = new QWidget;
    fileRow_->setFocusProxy(file_);
    auto* fileLine = new QHBoxLayout(fileRow_);
    fileLine->setContentsMargins(0, 0, 0, 0);
    fileLine->addWidget(file_, 1);
    fileLine->addWidget(browser);

    editor_ = new DraftEditor;
    command_ = textField("command", "./scripts/run_bench.sh --tile {bm}");
    std::error_code ignored;
    command_->setToolTip(plainTip("It runs in " + qs(std::filesystem::current_path(ignored).string())));
    arguments_ = textField("arguments", "optional: its own, as after `python kernel.py`");
    kernels_ = textField("kernels", "every autotuned kernel; or the names of some");
    binary_ = textField("binary", "optional: the built file, hashed to prove that each tile reached it");
    axes_ = new AxisEditor(binary_);
    axesRow_ = new QWidget;
    auto* axesColumn = new QVBoxLayout(axesRow_);
    axesColumn->setContentsMargins(0, 0, 0, em() / 3);
    axesColumn->setSpacing(em() / 3);
    axesColumn->addWidget(axes_);
    axesColumn->addWidget(finePrint("Lists and ranges:  32, 64, 96    16..128:16    4..64:x2"));

    shapes_ = textField("shape", "");
    shapeNote_ = finePrint();
    shapeNote_->setObjectName("shapeNote");
    extent_ = comboBox("extent", 14);
    extent_->addItems({"Everything", "Search"});
    extent_->setEnabled(draft_.extends == 0 || !draft_.search);
    budget_ = textField("budget", "until it is settled; or a budget: 200, 30s, 5m");
    extentRow_ = choiceRow(extent_, budget_);
    host_ = textField("host", "this machine; or another, as ssh knows it");
    device_ = comboBox("device", 24);
    deviceNote_ = finePrint();
    deviceNote_->setObjectName("deviceNote");
    cache_ = comboBox("cache", 24);
    cache_->addItems({"Cold: flushed before each sample", "Warm: as the last launch left it"});
    label_ = textField("label", "optional: a name for this build");

    against_ = comboBox("against", 14);
    against_->setToolTip("Measures a second build in the same sweep, with the samples of both interleaved");
    rival_ = textField("rival", "");
    againstRow_ = choiceRow(against_, rival_);

    // In Qt 6.4, a row that a QFormLayout hides can take away the height of another.
    form_ = new QVBoxLayout;
    form_->setSpacing(em() * 2 / 3);
    const std::initializer_list<std::pair<const char*, QWidget*>> rows{
        {"&Kernel", source_},       {"", description_},  {"&File", fileRow_},  {"&Command", command_},
        {"A&rguments", arguments_}, {"O&nly", kernels_}, {"&Binary", binary_}, {"Axes", axesRow_},
        {"S&hape", shapes_},        {"", shapeNote_},    {"&Try", extentRow_}, {"H&ost", host_},
        {"&Device", device_},       {"", deviceNote_},   {"Cach&e", cache_},   {"&Label", label_},
        {"Com&pare", againstRow_}};
    for (const auto& [text, field] : rows) {
        QLabel* name = plainLabel(text);
        name->setBuddy(field->focusProxy() != nullptr ? field->focusProxy() : field);
        name->setFixedSize(fontMetrics().horizontalAdvance("Arguments") + em() / 2,
                           *text == 0 ? 1 : em() * 9 / 4);
        auto* row = new QWidget;
        auto* line = new QHBoxLayout(row);
        line->setContentsMargins(0, 0, 0, 0);
        line->setSpacing(em() * 3 / 2);
        line->addWidget(name, 0, Qt::AlignTop);
        line->addWidget(field, 1);
        form_->addWidget(row);
    }
    // These identify the stored sweep, so a run that adds to it cannot change them.
    for (QWidget* field : std::initializer_list<QWidget*>{source_, shapes_, cache_})
        field->setEnabled(draft_.extends == 0);
}

void NewSweepDialog::offerRivals() {
    const bool kernel = draft_.spec && draft_.spec->can().timesLaunches;
    against_->clear();
    const auto offer = [this](const char* text, Against against, bool possible) {
        if (possible)
            against_->addItem(text, static_cast<int>(against));
    };
    offer(draft_.spec && draft_.spec->against.any() ? "as the spec says" : "against nothing",
          Against::nothing, true);
    offer("against other flags", Against::flags, kernel && draft_.spec->can().compiles);
    offer("against another source", Against::source, kernel);
    offer("against another spec", Against::spec, draft_.spec.has_value());
    offer("git revisions", Against::revisions, !draft_.spec || !draft_.spec->builtin);
    against_->setCurrentIndex(std::max(0, against_->findData(static_cast<int>(draft_.against))));
    showRow(againstRow_, loaded_ && draft_.extends == 0);
}

void NewSweepDialog::showRival() {
    constexpr std::array examples{"", "-DVEC=0 --use_fast_math", "kernel-new.cu", "other.toml", "main HEAD"};
    rival_->setPlaceholderText(examples.at(static_cast<std::size_t>(draft_.against)));
    rival_->setVisible(draft_.against != Against::nothing);
}

void NewSweepDialog::buildFrame() {
    const bool extending = draft_.extends != 0;
    setWindowTitle(extending ? QString("Add to sweep #%1").arg(draft_.extends) : "New sweep");
    QLabel* title = plainLabel(windowTitle());
    title->setFont(scaledFont(1.35, true));
    auto* destination = new ElidedLabel(QPalette::PlaceholderText);
    destination->setText(extending
                             ? "Only configurations that it does not have yet are measured."
                             : "Rows are stored as they are measured, in " + qs(draft_.database.string()));
    auto* header = new QVBoxLayout;
    header->setContentsMargins(2 * em(), em() * 3 / 2, 2 * em(), em() / 2);
    header->setSpacing(em() / 3);
    header->addWidget(title);
    header->addWidget(destination);

    auto* page = new QWidget;
    auto* parts = new QVBoxLayout(page);
    parts->setContentsMargins(em() * 2, em() / 2, em() * 2, em() / 2);
    parts->addLayout(form_);
    parts->addWidget(editor_, 1);
    parts->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setWidget(page);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);

    problem_ = new ElidedLabel(QPalette::BrightText, 5);
    problem_->setObjectName("problem");
    count_ = new ElidedLabel;
    count_->setObjectName("count");
    count_->setFont(scaledFont(1, true));
    QPushButton* cancel = pushButton("Cancel", "cancel");
    start_ = pushButton("&Start", "start", true);
    start_->setDefault(true);
    start_->setMinimumWidth(7 * em());
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(start_, &QPushButton::clicked, this, &QDialog::accept);
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(2 * em(), em() / 2, 2 * em(), em());
    footer->addWidget(count_, 1);
    footer->addWidget(cancel);
    footer->addWidget(start_);
    auto* problemLine = new QHBoxLayout;
    problemLine->setContentsMargins(2 * em(), 0, 2 * em(), em() / 4);
    problemLine->addWidget(problem_, 1);
    copy_ = pushButton("Cop&y Plateau there", "copyProgram");
    problemLine->addWidget(copy_);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(em() / 2);
    column->addLayout(header);
    column->addWidget(scroll, 1);
    column->addLayout(problemLine);
    column->addWidget(rule(Qt::Horizontal));
    column->addLayout(footer);
    resize(56 * em(), 48 * em());
}

} // namespace plateau::ui
