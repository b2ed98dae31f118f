#include "ui/export/export_dialog.h"

#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/export/figure_preview.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace plateau::ui {
namespace {

constexpr int previewDelayMs = 80;
constexpr EnumNames<FigureFormat, 3> figureFormatTitle{{"PNG image", "SVG, vector", "PDF, vector"}};

QLineEdit* exportField(const char* name, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    return field;
}

/// With the entry that was last saved with.
QComboBox* rememberedChoice(const char* name, std::span<const std::string_view> titles) {
    QComboBox* box = comboBox(name, 22);
    for (const std::string_view title : titles)
        box->addItem(qs(title));
    box->setCurrentIndex(
        std::clamp(QSettings().value(QString("export/") + name).toInt(), 0, box->count() - 1));
    return box;
}

QString pageText(const Page& page, FigureFormat format) {
    const QSizeF millimetres = page.points * 25.4 / 72;
    const std::string paper = fmt::format("{:.0f} × {:.0f} mm", millimetres.width(), millimetres.height());
    return qs(format == FigureFormat::png
                  ? fmt::format("{} × {} pixels: {} at {:.0f} DPI", page.pixels.width(), page.pixels.height(),
                                paper, page.pixels.width() / page.points.width() * 72)
                  : paper + ", with selectable text");
}

} // namespace

ExportDialog::ExportDialog(ExportSubject subject, Exporter& exporter, QWidget* parent)
    : QDialog(parent), subject_(std::move(subject)), exporter_(exporter), kind_(comboBox("exportKind", 22)),
      preset_(rememberedChoice("exportPreset", presetTitle.names)),
      size_(exportField("exportSize", "1600x900, 85x60mm or 7in")),
      dpi_(exportField("exportDpi", "As the preset")),
      format_(rememberedChoice("exportFormat", figureFormatTitle.names)),
      title_(exportField("exportTitle", "The reading's headline")),
      outcome_(paragraph({}, QPalette::PlaceholderText)), problem_(paragraph({}, QPalette::BrightText)),
      preview_(new FigurePreview) {
    setWindowTitle("Export a figure");
    resize(82 * em(), 48 * em());
    outcome_->setObjectName("exportOutcome");
    problem_->setObjectName("exportProblem");
    for (const FigureKind kind : subject_.kinds) {
        kind_->addItem(qs(figureKindTitle(kind)));
        if (kind == subject_.options.kind)
            kind_->setCurrentIndex(kind_->count() - 1);
    }
    kind_->setEnabled(kind_->count() > 1);
    preview_->setMinimumSize(24 * em(), 20 * em());

    auto* choices = new QWidget;
    choices->setLayout(makeForm());
    choices->setFixedWidth(20 * em());
    auto* columns = new QHBoxLayout;
    columns->addWidget(choices);
    columns->addWidget(preview_, 1);
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins(em(), em(), em(), em());
    whole->setSpacing(em());
    whole->addLayout(columns, 1);
    whole->addLayout(makeButtons());

    soon_.setSingleShot(true);
    soon_.setInterval(previewDelayMs);
    connect(&soon_, &QTimer::timeout, this, &ExportDialog::refresh);
    for (QComboBox* box : {kind_, preset_, format_})
        connect(box, &QComboBox::currentIndexChanged, this, [this] { soon_.start(); });
    for (QLineEdit* field : {size_, dpi_, title_})
        connect(field, &QLineEdit::textChanged, this, [this] { soon_.start(); });
    connect(&exporter_, &Exporter::finished, this, [this](const QString& message) {
        outcome_->setText(message);
        if (saving_ && !exporter_.busy())
            accept();
    });
    connect(&exporter_, &Exporter::failed, this, [this](const QString& message) {
        saving_ = false;
        problem_->setText(message);
    });
    soon_.start();
}

QLayout* ExportDialog::makeForm() {
    auto* form = new QVBoxLayout;
    form->setContentsMargins({});
    form->setSpacing(em() / 4);
    const std::initializer_list<std::pair<const char*, QWidget*>> fields{
        {"&View", kind_},     {"&Preset", preset_}, {"Si&ze, in place of the preset's", size_},
        {"&Format", format_}, {"&DPI", dpi_},       {"&Title", title_}};
    for (const auto& [text, field] : fields) {
        QLabel* label = plainLabel(text, QPalette::PlaceholderText);
        label->setBuddy(field);
        form->addWidget(label);
        form->addWidget(field);
        form->addSpacing(em() / 2);
    }
    form->addWidget(outcome_);
    form->addWidget(problem_);
    form->addStretch();
    return form;
}

QLayout* ExportDialog::makeButtons() {
    auto* row = new QHBoxLayout;
    row->setSpacing(em() / 2);
    const auto add = [&](QPushButton* button, const std::function<void()>& act) {
        connect(button, &QPushButton::clicked, this, [this, act] {
            if (readFields())
                act();
        });
        row->addWidget(actions_.emplace_back(button));
    };
    add(pushButton("&Copy the figure", "copyFigure"), [this] { exporter_.copyFigure(subject_); });
    add(pushButton("Copy the co&mmand", "copyCommand"),
        [this] { exporter_.copyCommand(subject_, format()); });
    row->addStretch();
    QPushButton* close = pushButton("Close", "closeExport");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    row->addWidget(close);
    add(pushButton("&Save…", "saveFigure", true), [this] { save(); });
    actions_.back()->setDefault(true);
    return row;
}

const QImage& ExportDialog::preview() const {
    return preview_->image();
}

FigureFormat ExportDialog::format() const {
    return static_cast<FigureFormat>(format_->currentIndex());
}

void ExportDialog::resizeEvent(QResizeEvent* event) {
    QDialog::resizeEvent(event);
    soon_.start();
}

bool ExportDialog::readFields() {
    PageOptions page{.preset = static_cast<Preset>(preset_->currentIndex()),
                     .title = title_->text().trimmed().toStdString()};
    dpi_->setEnabled(format() == FigureFormat::png);
    const std::string dpiText = dpi_->isEnabled() ? dpi_->text().trimmed().toStdString() : "";
    const double dpi = parseNumber(dpiText).value_or(0);
    const bool badDpi = !dpiText.empty() && (dpi < leastDpi || dpi > mostDpi);
    std::string problem = badDpi ? fmt::format("The DPI must be from {} to {}.", leastDpi, mostDpi) : "";
    markInvalid(*dpi_, badDpi);
    markInvalid(*size_, false);
    try {
        if (const QString size = size_->text().remove(' ').replace("×", "x"); !size.isEmpty())
            parsePageSize(size.toStdString(), page);
    } catch (const Error& error) {
        markInvalid(*size_, true);
        problem = fmt::format("The size {}.", error.what());
    }
    if (!problem.empty()) {
        showProblem(qs(problem));
        return false;
    }
    page.dpi = qRound(dpi);
    subject_.options.page = page;
    if (kind_->currentIndex() >= 0)
        subject_.options.kind = subject_.kinds.at(static_cast<std::size_t>(kind_->currentIndex()));
    return true;
}

void ExportDialog::refresh() {
    jobs_.cancel();
    if (!readFields())
        return;
    jobs_.start(
        [prepare = subject_.prepare, kind = subject_.options.kind] {
            if (prepare)
                prepare(kind);
            return true;
        },
        [this](bool) { drawPreview(); }, [this](const QString& message) { showProblem(message); });
}

void ExportDialog::drawPreview() {
    try {
        const auto chart = subject_.chart(subject_.options);
        preview_->present(*chart, subject_.options.page);
        showProblem({});
        outcome_->setText(pageText(pageOf(*chart, subject_.options.page), format()));
    } catch (const Error& error) {
        const QString message = qs(error.what());
        showProblem(message.left(1).toUpper() + message.mid(1) + ".");
    }
}

void ExportDialog::showProblem(const QString& message) {
    problem_->setText(message);
    for (QPushButton* button : actions_)
        button->setEnabled(message.isEmpty());
    if (!message.isEmpty()) {
        outcome_->clear();
        preview_->clear();
    }
}

void ExportDialog::save() {
    const std::string_view extension = figureFormatName(format());
    askForFile(this, "Save the figure",
               suggestedFileName(subject_, figureKindName(subject_.options.kind), extension),
               qs(fmt::format("{} (*.{})", toUpper(extension), extension)), [this](const auto& file) {
                   for (const QComboBox* box : {preset_, format_})
                       QSettings().setValue("export/" + box->objectName(), box->currentIndex());
                   saving_ = true;
                   exporter_.saveFigure(subject_, file);
               });
}

} // namespace plateau::ui
