#pragma once

// What plateau-gui does. Each takes the arguments after its own name, and returns the exit
// status.

#include <string>
#include <vector>

namespace plateau {
struct ReportFlags;
namespace ui {
struct ReportDraft;
}
} // namespace plateau

namespace plateau::gui {

int windowCommand(const std::vector<std::string>& arguments);
int plotCommand(const std::vector<std::string>& arguments);
/// Writes the files of `plateau report`, whose arguments it takes.
int reportCommand(const std::vector<std::string>& arguments);
/// The same for `plateau compare`.
int compareReportCommand(const std::vector<std::string>& arguments);

/// Starts Qt without a display, draws the figures, and writes all the files or none.
void writeReports(const ui::ReportDraft& draft, const ReportFlags& flags);

} // namespace plateau::gui
