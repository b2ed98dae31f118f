#pragma once

#include "core/store/sqlite.h"

namespace plateau {

inline constexpr int schemaVersion = 1;

/// Opens a Plateau database. For writing, a missing or empty file is made into one, with its folders.
/// A file of another program or of a newer Plateau is refused and left untouched.
sql::Connection openDatabase(const std::filesystem::path& file, sql::Access access);

/// Whether the file has tables. One that a sweep was killed while making has none, and no sweeps.
bool hasSchema(sql::Connection& connection);

/// Adds the table of machine code, where the file lacks it.
void addCodeTable(sql::Connection& connection);
bool hasCodeTable(sql::Connection& connection);

} // namespace plateau
