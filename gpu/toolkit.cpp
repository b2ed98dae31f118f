#include "gpu/toolkit.h"

#include "core/support/cuda_folders.h"
#include "core/support/files.h"

namespace plateau::gpu {
namespace {

namespace fs = std::filesystem;

/// The major CUDA version that the driver supports, or zero. Asking does not start the driver.
int driverMajor() {
    try {
        int version = 0;
        SharedLibrary({"libcuda.so.1"}).require<int (*)(int*)>("cuDriverGetVersion")(&version);
        return version / 1000;
    } catch (const Error&) {
        return 0; // Compiling needs no driver.
    }
}

} // namespace

SharedLibrary loadToolkitLibrary(const std::string& name) {
    const int driver = driverMajor();
    const fs::path chosen = environment("CUDA_HOME");
    // Any version there comes before a newer one elsewhere.
    std::vector<std::string> candidates;
    std::vector<std::string> elsewhere;
    for (int major = driver > 0 ? driver : 14; major >= 11; --major) {
        // NVRTC kept one name from 11.2 to 11.8.
        const std::string file =
            fmt::format("lib{}.so.{}{}", name, major, name == "nvrtc" && major == 11 ? ".2" : "");
        elsewhere.push_back(file);
        for (const auto& root : cudaRoots())
            for (const char* folder : {"lib64", "lib"})
                (root == chosen ? candidates : elsewhere).push_back(root / folder / file);
    }
    candidates.insert(candidates.end(), elsewhere.begin(), elsewhere.end());
    try {
        return SharedLibrary(candidates);
    } catch (const Error&) {
        throw Error("lib{} was not found{}; install the CUDA Toolkit, or set CUDA_HOME to it", name,
                    driver > 0
                        ? fmt::format(" for CUDA {} or older, which is what the driver supports", driver)
                        : "");
    }
}

std::vector<fs::path> toolkitIncludeFolders(const SharedLibrary& library) {
    auto roots = cudaRoots();
    roots.insert(roots.begin(), fs::weakly_canonical(library.path()).parent_path().parent_path());
    roots.emplace_back("/usr");
    std::error_code ignored;
    for (const auto& root : roots)
        if (fs::exists(root / "include/cuda_fp16.h", ignored))
            return {root / "include", root / "include/cccl"};
    return {};
}

} // namespace plateau::gpu
