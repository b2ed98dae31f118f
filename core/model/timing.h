#pragma once

#include "core/support/enum_names.h"

#include <cstdint>

namespace plateau {

enum class TimingScope : std::uint8_t { kernel, endToEnd };
inline constexpr EnumNames<TimingScope, 2> timingScopeName{{"kernel", "end to end"}};

enum class CacheMode : std::uint8_t { cold, warm };
inline constexpr EnumNames<CacheMode, 2> cacheModeName{{"cold", "warm"}};

/// Seconds for one launch, and for one run of a command, which often builds before it measures.
inline constexpr double defaultTimeout = 60;
inline constexpr double defaultCommandTimeout = 600;

} // namespace plateau
