#pragma once

#include <filesystem>
#include <optional>

namespace plateau::test {

/// A file of the source tree, or of its copy in a bundle.
std::filesystem::path projectFile(const std::filesystem::path& relative);

/// A file of the corpus of other tools' results, which is not part of the project. It is looked for in
/// $PLATEAU_CORPUS, else in ../shared/corpus. Tests skip where it is absent.
std::optional<std::filesystem::path> corpusFile(const std::filesystem::path& relative);

} // namespace plateau::test
