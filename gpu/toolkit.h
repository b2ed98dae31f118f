#pragma once

#include "core/support/shared_library.h"

#include <filesystem>

namespace plateau::gpu {

/// The newest CUDA that the driver supports, such as 12040, or zero. Asking does not start the driver.
int driverRelease();

/// Loads a library of the CUDA Toolkit, such as "nvrtc" or "cupti", from $CUDA_HOME, the loader's path or a
/// usual place, or else from NVIDIA's wheels. It prefers the newest release that is no newer than the
/// installed driver, and passes over a CUPTI that is older than 12.6.
SharedLibrary loadToolkitLibrary(const std::string& name);

/// The folders of the toolkit's headers that go with a loaded NVRTC.
std::vector<std::filesystem::path> toolkitIncludeFolders(const SharedLibrary& library);

} // namespace plateau::gpu
