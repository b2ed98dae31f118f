#pragma once

#include "core/store/sqlite.h"

namespace plateau {

/// The format that this release writes. docs/reference.md describes it.
inline constexpr int schemaVersion = 3;

/// Takes the tables from an earlier format, or from none at 0, through each one since. The caller holds the
/// transaction.
void migrate(sql::Connection& db, int from);

} // namespace plateau
