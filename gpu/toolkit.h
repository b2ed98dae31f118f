#pragma once

#include "core/support/shared_library.h"

#include <filesystem>

namespace plateau::gpu {

/// Loads a library of the CUDA Toolkit, such as "nvrtc", from $CUDA_HOME, the loader's path or a usual place.
/// It prefers the newest release that is no newer than the installed driver.
SharedLibrary loadToolkitLibrary(const std::string& name);

/// The folders of the toolkit's headers that go with a loaded library.
std::vector<std::filesystem::path> toolkitIncludeFolders(const SharedLibrary& library);

} // namespace plateau::gpu
