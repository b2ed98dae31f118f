#pragma once

#include "core/formats/input/json.h"
#include "core/formats/table/table.h"

namespace plateau::formats {

/// A file on its way in.
struct Import {
    std::filesystem::path file;
    ImportOptions options;
    /// Absent where the file is a table of text.
    Json json;
    /// Whether the JSON ended early, and only holds what was complete.
    bool cutOff = false;
    /// For a table of text, its cells. For JSON, empty until a reader fills it.
    Table table;
};

/// One format. Errors leave out the file's name, which the caller adds.
struct Reader {
    ImportFormat format;
    /// Looks at the content only.
    bool (*recognises)(const Import&);
    /// Leaves every row in the table and gives the columns their roles. The user's corrections come after.
    void (*read)(Import&);
};

extern const Reader clblastReader;
extern const Reader cutlassReader;
extern const Reader googleBenchmarkReader;
extern const Reader hyperfineCsvReader;
extern const Reader hyperfineJsonReader;
extern const Reader kernelTunerReader;
extern const Reader kttReader;
extern const Reader nvbenchCsvReader;
extern const Reader nvbenchJsonReader;
extern const Reader nvprofReader;
extern const Reader sweepTsvReader;
extern const Reader t4Reader;
extern const Reader tableReader;

} // namespace plateau::formats
