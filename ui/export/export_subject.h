#pragma once

#include "ui/export/report_draft.h"
#include "ui/models/origin.h"

namespace plateau::ui {

/// What is on show, be it a sweep or a comparison. Its functions own all that they use.
struct ExportSubject {
    /// Suggests a file's name.
    std::string name;
    /// The kinds that it can be drawn as.
    std::vector<FigureKind> kinds;
    /// As on screen.
    ExportOptions options;
    /// Optional. Works out what a kind draws, off the GUI thread.
    std::function<void(FigureKind)> prepare;
    /// On the GUI thread.
    std::function<std::unique_ptr<Chart>(const ExportOptions&)> chart;
    /// The words after `plateau plot` that draw the same, but for `-o FILE`.
    std::function<std::vector<std::string>(const ExportOptions&)> plotWords;
    /// Off the GUI thread.
    std::function<ReportDraft()> report;
    /// The files that it was read from, which no export may replace.
    std::vector<std::filesystem::path> sources;
};

ExportSubject sweepSubject(const std::shared_ptr<const Scene>& scene, const ExportOptions& options,
                           const Origin& origin);

/// SOURCE, with its full path, and the import flags that read it the same way.
std::vector<std::string> originWords(const Origin& origin);
/// A name for a file of the subject, which is never that of the file it was read from.
std::string suggestedFileName(const ExportSubject& subject, std::string_view part,
                              std::string_view extension);
/// The whole `plateau plot` line, quoted for a shell.
std::string plotCommandLine(const ExportSubject& subject, const ExportOptions& options, FigureFormat format);

} // namespace plateau::ui
