#pragma once

#include <string>
#include <string_view>

namespace plateau::formats {

/// Valid UTF-8 with \n line ends and no terminal colours, from UTF-8, UTF-16 or Windows-1252.
/// Throws Error where the bytes are empty or no text.
std::string decodeText(std::string bytes);

/// `text`, with each byte that is no part of a UTF-8 character read as Windows-1252.
std::string validUtf8(std::string text);

/// `text` with full-width letters, unusual spaces and the minus sign as their ASCII twins, and µ as u.
std::string foldToAscii(std::string_view text);

} // namespace plateau::formats
