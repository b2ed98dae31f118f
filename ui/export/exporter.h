#pragma once

#include "ui/export/export_subject.h"
#include "ui/models/jobs.h"

#include <deque>

namespace plateau::ui {

/// A window's exports. Each call returns at once, and ends in `finished` or `failed` unless the user cancels.
/// Only drawing happens on the GUI thread, one figure at a time; exports run in the order asked for.
class Exporter : public QObject {
    Q_OBJECT

public:
    /// Dialogs open over `window`, which also owns the exporter.
    explicit Exporter(QWidget* window);

    /// For menus.
    void openFigureDialog(const ExportSubject& subject);
    void chooseReport(const ExportSubject& subject, doc::ReportFormat format);
    /// As an image and as SVG.
    void copyFigure(const ExportSubject& subject);
    void copyCommand(const ExportSubject& subject, FigureFormat format = FigureFormat::svg);

    /// The extension decides the figure's format.
    void saveFigure(const ExportSubject& subject, const std::filesystem::path& file);
    void saveReport(const ExportSubject& subject, doc::ReportFormat format,
                    const std::filesystem::path& file);
    bool busy() const { return !waiting_.empty(); }

Q_SIGNALS:
    /// All three are plain text, for a status line or a banner.
    void progressed(const QString& message);
    void finished(const QString& message);
    void failed(const QString& message);

private:
    struct ReportInProgress;

    void enqueue(std::function<void()> task);
    /// Runs `work` in the background and then `next` here. An error in either ends the task.
    void step(std::function<void()> work, std::function<void()> next);
    void endTask(const QString& message, bool succeeded);
    void drawNextFigure(const std::shared_ptr<ReportInProgress>& report);

    QWidget* window_;
    /// The first is under way.
    std::deque<std::function<void()>> waiting_;
    Jobs jobs_;
};

/// Opens a dialog that asks where to save, starting in the folder last used.
void askForFile(QWidget* parent, const QString& title, const std::string& suggestion, const QString& filter,
                const std::function<void(const std::filesystem::path&)>& chosen);

} // namespace plateau::ui
