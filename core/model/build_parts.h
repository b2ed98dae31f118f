#pragma once

#include "core/model/sweep.h"

namespace plateau {

/// A build's parts that name files begin with one of these, and hold the hash of the contents.
namespace part {

/// Known before the first row, and in the build's hash.
inline constexpr std::string_view file = "file ";
/// First seen while the sweep ran. Another run of the same build may not come across it.
inline constexpr std::string_view read = "read ";
/// A .npy file of one of the sweep's shapes.
inline constexpr std::string_view data = "data ";
/// One hash for all the headers, libraries and packages of the system that it read.
inline constexpr std::string_view installed = "installed files";

/// The file that a part names; empty for other parts.
inline std::string fileOf(const std::string& name) {
    return name.starts_with(file) || name.starts_with(read) || name.starts_with(data)
               ? name.substr(file.size())
               : "";
}

/// Whether two builds can be the same though only one of them has this part.
inline bool isOptional(const std::string& name) {
    return name.starts_with(read) || name.starts_with(data) || name == installed;
}

} // namespace part

/// In `about`, where a sweep's builds record all that they were seen to read. Those of format 1 do not.
inline constexpr const char* observedKey = "inputs";

} // namespace plateau
