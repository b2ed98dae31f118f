#pragma once

// Bytes made fit for a JSON string, or small for a database.

#include <string>
#include <string_view>

namespace plateau {

std::string toHex(std::string_view bytes);
std::string fromHex(std::string_view digits);

/// A zlib stream.
std::string compressBytes(std::string_view bytes);
/// Throws Error where the stream is damaged.
std::string expandBytes(std::string_view stream);

} // namespace plateau
