#pragma once

#include "app/flags.h"
#include "core/report/document.h"

namespace plateau {

/// --html, --markdown and --pdf.
struct ReportFlags {
    std::vector<std::pair<doc::ReportFormat, std::filesystem::path>> files;
    /// Set before `addTo` where `--markdown=-` means something to the command; it is then no file.
    bool* markdownToOutput = nullptr;

    void addTo(Flags& flags);
    /// Throws Error where a file would replace one of the SOURCEs.
    void checkSources(const std::vector<std::string>& sources) const;
    bool any() const { return !files.empty(); }

    /// Has `plateau-gui GUICOMMAND ARGUMENTS` write the files. Where that cannot be done, writes `document`
    /// without its figures and says so. Throws Error, and then every existing file is as it was.
    void write(const std::string& guiCommand, const std::vector<std::string>& arguments,
               const std::function<doc::Document()>& document) const;
};

} // namespace plateau
