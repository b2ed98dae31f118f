#pragma once

// The words with which people and tools say how a measurement went.

#include "core/model/row.h"

namespace plateau::formats {

/// Empty, "-", "n/a", "NaN" and their like.
bool isMissing(std::string_view cell);
/// "ok", "passed", "Success" and their like.
bool isSuccess(std::string_view cell);
/// For "yes", "true" and "1", and their opposites.
std::optional<bool> truthOf(std::string_view cell);
/// The kind of failure that the words tell of, if they tell of one.
std::optional<Status> failureIn(std::string_view cell);

} // namespace plateau::formats
