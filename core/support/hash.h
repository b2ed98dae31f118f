#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace plateau {

std::uint64_t hash64(std::string_view bytes);
/// 32 hexadecimal digits (XXH3, 128 bits). It tells contents apart; it is no defence against forgery.
std::string hashOf(std::string_view bytes);
/// A hash of the parts that also depends on where one ends and the next begins.
std::string hashOfParts(const std::vector<std::string>& parts);
/// That of the file's contents, which are read again only once it has been written. Empty where there is no
/// such file.
std::string hashOfFile(const std::string& path);

} // namespace plateau
