#pragma once

#include "core/spec/spec.h"

namespace plateau {

struct KernelSources {
    SourceFiles files;
    std::string hash;
    /// The main source and the include folders, as paths within `files`.
    std::string file;
    std::vector<std::string> includeFolders;
};

/// The kernel's source with every header it could include from its own folder or its include folders.
/// Conditional includes count whether or not they are taken. Other headers belong to the compiler. Of a
/// Python script, the modules that it imports from its own folder.
KernelSources gatherSources(const Spec& spec, const KernelSpec& kernel);

/// Whether `word` stands in any of the files as a whole identifier.
bool mentions(const SourceFiles& files, std::string_view word);

} // namespace plateau
