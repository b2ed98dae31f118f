#pragma once

#include "core/store/sqlite.h"

namespace plateau {

/// Opens a Plateau database. A file of another program or of a newer Plateau is refused and left untouched.
///
/// For writing, a missing or empty file is made into one, with its folders, and one of an earlier format is
/// migrated. Reading changes no file, so it migrates a temporary copy.
sql::Connection openDatabase(const std::filesystem::path& file, sql::Access access);

/// Whether the file has tables. One that a sweep was killed while making has none, and no sweeps.
bool hasSchema(sql::Connection& connection);

} // namespace plateau
