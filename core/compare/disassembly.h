#pragma once

// What the compiler made of one cell in each build.

#include "core/compare/options.h"
#include "core/store/code.h"

namespace plateau {

struct CodeDiff {
    /// One or two sentences: what was compared and how much changed, or why nothing could be.
    std::string summary;
    /// The hunks of a unified diff, without its two header lines. Empty where nothing differs.
    std::string hunks;
};

/// Runs nvdisasm or objdump, and diff. Throws Error where one of them fails.
CodeDiff diffMachineCode(const Both<MachineCode>& codes);
/// The same for the code of these hashes in these databases. A path is empty for an imported file.
CodeDiff diffStoredCode(const Both<std::filesystem::path>& databases, const Both<std::string>& hashes);

enum class Listing : std::uint8_t { sass, ptx, host };
/// An instruction or a label a line, without the addresses, encodings and numbering that any change shifts.
std::string plainListing(std::string_view text, Listing kind);

} // namespace plateau
