#include "core/support/cuda_folders.h"

#include "core/support/files.h"
#include "core/support/process.h"

namespace plateau {

std::vector<std::filesystem::path> cudaRoots() {
    std::vector<std::filesystem::path> roots{environment("CUDA_HOME"), environment("CUDA_PATH")};
    if (const auto nvcc = findProgram("nvcc"))
        roots.push_back(std::filesystem::canonical(*nvcc).parent_path().parent_path());
    roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
    std::erase(roots, std::filesystem::path());
    return roots;
}

std::optional<std::filesystem::path> findCudaProgram(const std::string& name) {
    for (const auto& root : cudaRoots())
        if (auto found = findProgram(root / "bin" / name))
            return found;
    return findProgram(name);
}

} // namespace plateau
