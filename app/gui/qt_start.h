#pragma once

#include <memory>

class QApplication;

namespace plateau::gui {

/// Connects to the user's display. Where there is none, the process ends with a plain error rather than Qt's
/// abort.
std::unique_ptr<QApplication> startOnScreen();
/// Needs no display, and draws the same whatever the desktop's fonts and scaling are set to.
std::unique_ptr<QApplication> startOffscreen();

} // namespace plateau::gui
