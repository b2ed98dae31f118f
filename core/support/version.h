#pragma once

#include <string_view>

namespace plateau {

/// Such as "0.1.0".
std::string_view releaseVersion();

} // namespace plateau
