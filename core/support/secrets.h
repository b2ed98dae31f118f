#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plateau {

inline constexpr std::string_view maskedSecret = "[masked]";

/// The text with `maskedSecret` for each token, password and key. They are known by the name that they are
/// given, by their place in a URL or a header, by their issuer's prefix, or by being one in this process's
/// environment or in a command line that was masked before. Masking twice changes nothing more.
std::string maskSecrets(std::string_view text);
/// The same for a command line, which this process then remembers.
std::vector<std::string> maskSecrets(const std::vector<std::string>& words);
/// The command line as it was remembered, or with each NAME=[masked] taken from the environment. What is not
/// known stays masked.
std::vector<std::string> unmaskSecrets(std::vector<std::string> words);

} // namespace plateau
