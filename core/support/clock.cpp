#include "core/support/clock.h"

#include <fmt/core.h>

#include <ctime>

namespace plateau {

std::string timestamp(std::chrono::system_clock::time_point time) {
    const auto ms = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
    const time_t seconds = ms / 1000;
    tm utc{};
    gmtime_r(&seconds, &utc);
    return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", utc.tm_year + 1900, utc.tm_mon + 1,
                       utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec, ms % 1000);
}

} // namespace plateau
