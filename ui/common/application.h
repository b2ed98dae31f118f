#pragma once

#include <memory>

class QApplication;

namespace plateau::ui {

/// Starts Qt. A program that was installed with a Qt of its own takes its plugins and fonts from there,
/// whatever PyQt or conda have set up. The arguments must outlive it.
std::unique_ptr<QApplication> makeApplication(int& count, char** arguments);

} // namespace plateau::ui
