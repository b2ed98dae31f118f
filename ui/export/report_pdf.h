#pragma once

#include "core/report/document.h"

namespace plateau::ui {

/// The document on A4 pages, as text and vectors only. Any thread may call it.
std::string reportPdf(const doc::Document& document);

} // namespace plateau::ui
