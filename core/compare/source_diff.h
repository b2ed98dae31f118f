#pragma once

#include "core/compare/comparison.h"

namespace plateau {

struct SourceDiff {
    /// "gemm.cu", or "old.cu → new.cu".
    std::string title;
    /// With secrets masked.
    std::string hunks;
};

/// For each source file that differs and is at hand for both builds: on disk or in the build's commit, with
/// the very contents that were measured. It looks at files and runs git and diff.
std::vector<SourceDiff> diffSources(const Comparison& comparison);

} // namespace plateau
