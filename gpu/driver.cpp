#include "gpu/driver.h"

namespace plateau::gpu {

const SharedLibrary& driverLibrary() {
    static const SharedLibrary library = [] {
        try {
            return SharedLibrary({"libcuda.so.1"});
        } catch (const Error&) {
            throw Error("no NVIDIA driver is installed (libcuda.so.1 was not found)");
        }
    }();
    return library;
}

std::string describeResult(CUresult result) {
    const char* name = nullptr;
    const char* text = nullptr;
    if (PLATEAU_DRIVER(cuGetErrorName)(result, &name) != CUDA_SUCCESS ||
        PLATEAU_DRIVER(cuGetErrorString)(result, &text) != CUDA_SUCCESS)
        return fmt::format("CUDA error {}", static_cast<int>(result));
    return fmt::format("{} ({})", text, name);
}

void require(CUresult result, const char* function) {
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        throw std::bad_alloc();
    if (result != CUDA_SUCCESS)
        throw Error("{} failed: {}", function, describeResult(result));
}

} // namespace plateau::gpu
