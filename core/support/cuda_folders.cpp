#include "core/support/cuda_folders.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/process.h"
#include "core/support/text.h"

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

const std::vector<std::filesystem::path>& nvidiaWheelFolders() {
    static const auto folders = [] {
        std::vector<std::filesystem::path> found;
        try {
            const Finished asked = runProgram({{findPython("a search for NVIDIA's wheels"), "-c",
                                                R"(import sys; print(*sys.path, sep="\n"))"}});
            std::error_code ignored;
            for (const std::filesystem::path packages : split(asked.output, '\n'))
                if (packages.is_absolute() && is_directory(packages / "nvidia", ignored))
                    found.push_back(packages / "nvidia");
        } catch (const Error&) {
            found.clear(); // Without Python there are no wheels.
        }
        return found;
    }();
    return folders;
}

} // namespace plateau
