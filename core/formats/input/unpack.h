#pragma once

#include "core/formats/limits.h"

#include <filesystem>
#include <string>

namespace plateau::formats {

/// The bytes of a file or a pipe. Throws Error past `limit`.
std::string readBytes(const std::filesystem::path& file, std::size_t limit = maxUnpackedBytes);
/// Unpacks gzip, and returns anything else as it is. Throws Error where it is damaged or passes `limit`.
std::string unpack(std::string bytes, std::size_t limit = maxUnpackedBytes);

} // namespace plateau::formats
