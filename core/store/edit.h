#pragma once

// What a user may change about a stored sweep. Its rows are evidence, and are never edited.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace plateau {

/// What is absent stays as it is.
struct SweepEdit {
    std::optional<std::string> name;
    /// An empty one removes the note.
    std::optional<std::string> note;
};

/// Both are set.
SweepEdit nameAndNote(const std::filesystem::path& database, std::int64_t sweep);

/// Throws Error, and changes nothing, where there is no such sweep or the name is blank.
void editSweep(const std::filesystem::path& database, std::int64_t sweep, const SweepEdit& edit);

/// Removes the sweep with its rows and samples; its number is never used again. Throws Error while it runs.
void deleteSweep(const std::filesystem::path& database, std::int64_t sweep);

} // namespace plateau
