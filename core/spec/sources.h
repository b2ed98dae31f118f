#pragma once

#include "core/spec/spec.h"

namespace plateau {

struct KernelSources {
    SourceFiles files;
    std::string hash;
    /// The main source and the include folders, as paths within `files`.
    std::string file;
    std::vector<std::string> includeFolders;
    /// Where the files were read from.
    std::vector<std::filesystem::path> paths;
};

/// The copy that compilers are given, here or on another machine: the kernel's source, and every header that
/// it could include from its own folder or its include folders. What else they read, they report.
KernelSources gatherSources(const Spec& spec, const KernelSpec& kernel);

/// The Python files in a script's folder and below it, the nearest first and up to 16 MiB.
SourceFiles modulesBeside(const std::filesystem::path& script);

/// Whether `word` stands in any of the files as a whole identifier.
bool mentions(const SourceFiles& files, std::string_view word);

} // namespace plateau
