#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace plateau {

/// Where a CUDA Toolkit may be: $CUDA_HOME, $CUDA_PATH, above the nvcc on PATH, and the usual places.
std::vector<std::filesystem::path> cudaRoots();
/// In the first of those that has it, or else on PATH.
std::optional<std::filesystem::path> findCudaProgram(const std::string& name);
/// The folders named nvidia in which the Python of findPython keeps NVIDIA's wheels. It is asked once.
const std::vector<std::filesystem::path>& nvidiaWheelFolders();

} // namespace plateau
