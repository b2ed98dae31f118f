#pragma once

#include <string>
#include <string_view>

namespace plateau::formats {

struct RepairedJson {
    /// With every line where it was.
    std::string text;
    bool cutOff = false;
};

/// Makes JSON of what tools and people write in its place: NaN and Infinity, integers past 64 bits, trailing
/// commas, comment lines, code fences and one object per line. Text that ends early is closed after the
/// last complete value of its top two levels. Throws Error where it nests too deeply.
RepairedJson repairJson(std::string_view text);

/// Where and why `text` is not JSON.
std::string describeJsonError(std::string_view text);

} // namespace plateau::formats
