#include "tests/support/paths.h"

#include "core/support/files.h"

namespace plateau::test {

std::filesystem::path projectFile(const std::filesystem::path& relative) {
    const auto bundled = programFolder().parent_path() / "share/plateau";
    return (std::filesystem::exists(bundled / "tests") ? bundled : PLATEAU_SOURCE_DIR) / relative;
}

std::optional<std::filesystem::path> corpusFile(const std::filesystem::path& relative) {
    const std::filesystem::path chosen = environment("PLATEAU_CORPUS");
    const auto file = (chosen.empty() ? projectFile("../shared/corpus") : chosen) / relative;
    return std::filesystem::exists(file) ? std::optional(file) : std::nullopt;
}

} // namespace plateau::test
