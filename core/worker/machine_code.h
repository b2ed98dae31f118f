#pragma once

#include <string>
#include <string_view>

namespace plateau {

/// A hash of an ELF file's instructions and constants, without its symbols, notes and debug information, so
/// that the same code built twice hashes the same. Any other file is hashed whole.
std::string machineCodeHash(std::string_view file);

} // namespace plateau
