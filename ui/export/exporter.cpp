#include "ui/export/exporter.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "ui/common/strings.h"
#include "ui/export/export_dialog.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMimeData>
#include <QSettings>

namespace plateau::ui {
namespace {

std::function<void()> preparing(const ExportSubject& subject) {
    return [subject] {
        if (subject.prepare)
            subject.prepare(subject.options.kind);
    };
}

std::string renderSubject(const ExportSubject& subject, FigureFormat format) {
    return renderFigure(*subject.chart(subject.options), subject.options.page, format);
}

} // namespace

struct Exporter::ReportInProgress {
    doc::ReportFormat format = doc::ReportFormat::html;
    std::filesystem::path file;
    ReportDraft draft;
    /// The block from which on figures are still to be drawn.
    std::size_t next = 0;
    int drawn = 0;
};

void askForFile(QWidget* parent, const QString& title, const std::string& suggestion, const QString& filter,
                const std::function<void(const std::filesystem::path&)>& chosen) {
    auto* dialog = new QFileDialog(parent, title, QSettings().value("export/folder").toString(), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(qs(suggestion).section('.', -1));
    dialog->selectFile(qs(suggestion));
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [chosen](const QString& file) {
        QSettings().setValue("export/folder", qs(toPath(file).parent_path().string()));
        chosen(toPath(file));
    });
    dialog->open();
}

Exporter::Exporter(QWidget* window) : QObject(window), window_(window) {}

void Exporter::enqueue(std::function<void()> task) {
    waiting_.push_back(std::move(task));
    if (waiting_.size() == 1)
        waiting_.front()();
}

void Exporter::step(std::function<void()> work, std::function<void()> next) {
    jobs_.start(
        [work = std::move(work)] {
            work();
            return true;
        },
        [this, next = std::move(next)](bool) {
            try {
                next();
            } catch (const std::exception& problem) {
                endTask(qs(problem.what()), false);
            }
        },
        [this](const QString& message) { endTask(message, false); });
}

void Exporter::endTask(const QString& message, bool succeeded) {
    waiting_.pop_front();
    if (!waiting_.empty())
        waiting_.front()();
    if (succeeded)
        Q_EMIT finished(message);
    else
        Q_EMIT failed(message);
}

void Exporter::openFigureDialog(const ExportSubject& subject) {
    auto* dialog = new ExportDialog(subject, *this, window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void Exporter::chooseReport(const ExportSubject& subject, doc::ReportFormat format) {
    const std::string extension = doc::extensionsOf(format).front().substr(1);
    askForFile(window_, "Save the report", suggestedFileName(subject, "report", extension),
               qs(fmt::format("{} (*.{})", doc::formatTitle(format), extension)),
               [this, subject, format](const auto& file) { saveReport(subject, format, file); });
}

void Exporter::copyFigure(const ExportSubject& subject) {
    enqueue([this, subject] {
        step(preparing(subject), [this, subject] {
            const QByteArray png = QByteArray::fromStdString(renderSubject(subject, FigureFormat::png));
            auto contents = std::make_unique<QMimeData>();
            contents->setData("image/png", png);
            contents->setImageData(QImage::fromData(png));
            contents->setData("image/svg+xml",
                              QByteArray::fromStdString(renderSubject(subject, FigureFormat::svg)));
            QGuiApplication::clipboard()->setMimeData(contents.release());
            endTask("Copied the figure", true);
        });
    });
}

void Exporter::copyCommand(const ExportSubject& subject, FigureFormat format) {
    QGuiApplication::clipboard()->setText(qs(plotCommandLine(subject, subject.options, format)));
    Q_EMIT finished("Copied the command that draws this figure");
}

void Exporter::saveFigure(const ExportSubject& subject, const std::filesystem::path& file) {
    enqueue([this, subject, file] {
        step(preparing(subject), [this, subject, file] {
            checkNotSource(file, subject.sources);
            const doc::OutputFile output{file, renderSubject(subject, figureFormatOf(file))};
            step([output] { doc::writeFiles({output}); },
                 [this, file] { endTask(qs("Wrote " + file.string()), true); });
        });
    });
}

void Exporter::saveReport(const ExportSubject& subject, doc::ReportFormat format,
                          const std::filesystem::path& file) {
    enqueue([this, subject, report = std::make_shared<ReportInProgress>(ReportInProgress{format, file})] {
        Q_EMIT progressed("Writing the report…");
        const auto draft = [subject, report] {
            doc::checkExtension(report->file, report->format);
            checkNotSource(report->file, subject.sources);
            doc::checkWritable(report->file);
            report->draft = subject.report();
        };
        step(draft, [this, report] { drawNextFigure(report); });
    });
}

void Exporter::drawNextFigure(const std::shared_ptr<ReportInProgress>& report) {
    auto& blocks = report->draft.document.blocks;
    while (report->next < blocks.size() && !std::holds_alternative<doc::FigureSlot>(blocks[report->next]))
        ++report->next;
    if (report->next == blocks.size()) {
        step([report] { doc::writeFiles(reportFiles(report->draft.document, report->format, report->file)); },
             [this, report] { endTask(qs("Wrote " + report->file.string()), true); });
        return;
    }
    Q_EMIT progressed(qs(fmt::format("Writing the report: figure {}…", ++report->drawn)));
    doc::drawFigure(blocks[report->next++], [&](const doc::FigureSlot& figure) {
        return report->draft.draw(figure, report->format);
    });
    // The empty step lets input through between figures.
    step([] {}, [this, report] { drawNextFigure(report); });
}

} // namespace plateau::ui
