#include "gpu/toolkit.h"

#include "core/support/cuda_folders.h"
#include "core/support/files.h"

#include <algorithm>

namespace plateau::gpu {
namespace {

namespace fs = std::filesystem;

int newestMajor() {
    return driverRelease() > 0 ? driverRelease() / 1000 : 14;
}

std::string libraryFile(const std::string& name, int major) {
    // NVRTC kept one name from 11.2 to 11.8.
    return fmt::format("lib{}.so.{}{}", name, major, name == "nvrtc" && major == 11 ? ".2" : "");
}

std::vector<std::string> placesInToolkits(const std::string& name) {
    const fs::path chosen = environment("CUDA_HOME");
    // Any version there comes before a newer one elsewhere.
    std::vector<std::string> places;
    std::vector<std::string> elsewhere;
    for (int major = newestMajor(); major >= 11; --major) {
        const std::string file = libraryFile(name, major);
        elsewhere.push_back(file);
        for (const auto& root : cudaRoots())
            for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64"})
                (root == chosen ? places : elsewhere).push_back(root / folder / file);
    }
    places.insert(places.end(), elsewhere.begin(), elsewhere.end());
    return places;
}

/// Up to CUDA 12 each wheel has a folder of its own, such as nvidia/cublas. From 13 on they share
/// nvidia/cu13.
std::vector<fs::path> wheelRoots(int major, std::vector<std::string> ownFolders) {
    if (major >= 13)
        ownFolders = {fmt::format("cu{}", major)};
    std::vector<fs::path> roots;
    for (const fs::path& nvidia : nvidiaWheelFolders())
        for (const std::string& folder : ownFolders)
            roots.push_back(nvidia / folder);
    return roots;
}

std::vector<std::string> placesInWheels(const std::string& name) {
    std::vector<std::string> places;
    for (int major = newestMajor(); major >= 11; --major)
        for (const fs::path& root : wheelRoots(major, {name, "cuda_" + name}))
            places.push_back(root / "lib" / libraryFile(name, major));
    return places;
}

std::optional<SharedLibrary> tryLoading(const std::string& file) {
    try {
        return SharedLibrary({file});
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// The folders of headers under these roots; none unless CUDA's own are among them.
std::vector<fs::path> includeFoldersOf(const std::vector<fs::path>& roots) {
    std::error_code ignored;
    std::vector<fs::path> folders;
    for (const fs::path& root : roots)
        if (exists(root / "include", ignored))
            folders.insert(folders.end(), {root / "include", root / "include/cccl"});
    const auto hasCuda = [&](const fs::path& folder) { return exists(folder / "cuda_fp16.h", ignored); };
    return std::ranges::any_of(folders, hasCuda) ? folders : std::vector<fs::path>();
}

std::vector<fs::path> includeFoldersInWheels(const SharedLibrary& nvrtc) {
    int major = 0;
    int minor = 0;
    nvrtc.require<int (*)(int*, int*)>("nvrtcVersion")(&major, &minor);
    return includeFoldersOf(wheelRoots(major, {"cuda_runtime", "cuda_cccl", "cuda_nvcc"}));
}

} // namespace

int driverRelease() {
    const auto driver = tryLoading("libcuda.so.1");
    const auto ask = driver ? driver->find<int (*)(int*)>("cuDriverGetVersion") : nullptr;
    int release = 0;
    return ask != nullptr && ask(&release) == 0 ? release : 0;
}

SharedLibrary loadToolkitLibrary(const std::string& name) {
    std::string tooOld;
    // Wheels come last, since finding them starts Python.
    for (const auto places : {placesInToolkits, placesInWheels}) {
        for (const std::string& place : places(name)) {
            auto library = tryLoading(place);
            if (!library)
                continue;
            if (name != "cupti")
                return std::move(*library);
            if (library->find<void (*)()>("cuptiRangeProfilerEnable") == nullptr) {
                tooOld = library->path();
                continue;
            }
            // CUPTI opens these by name, and its folder is seldom on the loader's path.
            for (const char* helper : {"libnvperf_host.so", "libnvperf_target.so"})
                tryLoading(fs::path(library->path()).replace_filename(helper));
            return std::move(*library);
        }
    }
    if (!tooOld.empty())
        throw Error("counters need CUPTI 12.6 or later, and {} is older", tooOld);
    throw Error("lib{} was not found{}; `plateau doctor` gives the command that installs it", name,
                driverRelease() > 0
                    ? fmt::format(" for CUDA {} or older, which is what the driver supports", newestMajor())
                    : "");
}

std::vector<fs::path> toolkitIncludeFolders(const SharedLibrary& library) {
    const fs::path own = fs::weakly_canonical(library.path()).parent_path().parent_path();
    if (own.parent_path().filename() == "nvidia" && own != environment("CUDA_HOME"))
        if (auto folders = includeFoldersInWheels(library); !folders.empty())
            return folders;
    auto roots = cudaRoots();
    roots.insert(roots.begin(), own);
    roots.emplace_back("/usr");
    for (const auto& root : roots)
        if (auto folders = includeFoldersOf({root}); !folders.empty())
            return folders;
    return includeFoldersInWheels(library);
}

} // namespace plateau::gpu
