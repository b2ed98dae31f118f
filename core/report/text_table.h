#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plateau {

/// Lines of aligned columns. `alignment` has an 'l' or an 'r' for each column. Control characters become
/// spaces.
std::string textTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                      std::string_view indent = "  ");

} // namespace plateau
