#pragma once

#include "core/spec/elements.h"

#include <filesystem>

namespace plateau {

/// Throws unless the file is a C-ordered NumPy array of `count` elements that can become `type`.
void checkNpy(const std::filesystem::path& file, ElementType type, std::uint64_t count);

/// The array's elements as `type`. Floating elements of another width are converted.
std::string readNpy(const std::filesystem::path& file, ElementType type, std::uint64_t count);

} // namespace plateau
