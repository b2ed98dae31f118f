#pragma once

#include "core/report/document.h"

namespace plateau::ui {

class Chart;

/// A figure's drawing for `reportPdf`. Call it on the GUI thread.
std::string recordForPdf(Chart& chart);
/// The document on A4 pages, as text and vectors only. Any thread may call it.
std::string reportPdf(const doc::Document& document);

} // namespace plateau::ui
