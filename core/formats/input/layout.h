#pragma once

#include "core/formats/import.h"

namespace plateau::formats {

/// How a table is laid out in its text, as far as a sample of its lines shows.
struct Layout {
    char separator = ',';
    /// One for each column; a name may be empty.
    std::vector<std::string> names;
    /// The number of the header's line, or zero where the names do not come from one.
    std::size_t headerLine = 0;
    /// Whether the names are only "column1", "column2" and so on.
    bool nameless = false;
    /// For each column, whether most of its cells are numbers.
    std::vector<bool> numeric;
    /// Where each name starts and ends in the header's line, if the columns are aligned under them.
    std::vector<std::pair<std::size_t, std::size_t>> spans;
    /// What had to be assumed, or "".
    std::string assumption;
};

/// Throws Error where the text holds no table.
Layout findLayout(std::string_view text, const ImportOptions& options);

/// Where "kernel shape median spread reps" starts among the names, if it does.
std::optional<std::size_t> findSweepColumns(const std::vector<std::string>& names);

} // namespace plateau::formats
