#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace plateau {

/// The spellings of an enum whose values count up from zero.
template <typename Enum, std::size_t Count>
struct EnumNames {
    std::array<std::string_view, Count> names;

    constexpr std::string_view operator()(Enum value) const {
        return names.at(static_cast<std::size_t>(value));
    }

    constexpr std::optional<Enum> parse(std::string_view name) const {
        for (std::size_t i = 0; i < Count; ++i)
            if (names.at(i) == name)
                return static_cast<Enum>(i);
        return std::nullopt;
    }

    /// "a, b or c", for error messages.
    std::string choices() const {
        std::string text;
        for (std::size_t i = 0; i < Count; ++i)
            text.append(i == 0 ? "" : i + 1 == Count ? " or " : ", ").append(names.at(i));
        return text;
    }
};

} // namespace plateau
