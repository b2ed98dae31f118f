#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plateau::formats {

struct TemplateName {
    /// The name before the arguments, or all of it where it has none.
    std::string base;
    std::vector<std::string> arguments;
};

/// "gemm<64, pair<int, int>>" has the base "gemm" and two arguments. What follows them is dropped.
TemplateName splitTemplate(std::string_view name);

} // namespace plateau::formats
