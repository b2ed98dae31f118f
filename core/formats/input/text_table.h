#pragma once

#include "core/formats/table/table.h"

namespace plateau::formats {

/// The rows of a CSV, TSV, Markdown or aligned table. Other lines among them are skipped, with a warning.
/// Throws Error where the text holds no table, or ends in the middle of a row.
Table readTextTable(std::string_view text, const ImportOptions& options);

} // namespace plateau::formats
