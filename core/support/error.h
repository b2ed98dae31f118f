#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace plateau {

/// A problem that the user can act on. The message names the file, line or field, the cause and the remedy.
class Error : public std::runtime_error {
public:
    template <typename... Args>
    explicit Error(fmt::format_string<Args...> message, Args&&... args)
        : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

} // namespace plateau
