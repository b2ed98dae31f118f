#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace plateau {

struct EmbeddedFile {
    /// Relative to the project's root.
    std::string_view path;
    std::string_view text;
};

/// The built-in specs and kernels. cmake/Embed.cmake writes the definition.
std::span<const EmbeddedFile> embeddedFiles();

inline std::optional<std::string_view> embeddedFile(std::string_view path) {
    for (const auto& file : embeddedFiles())
        if (file.path == path)
            return file.text;
    return std::nullopt;
}

} // namespace plateau
