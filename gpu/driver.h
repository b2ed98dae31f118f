#pragma once

// The CUDA driver API, looked up when first used, so that the program starts on a machine without it.

#include "core/support/shared_library.h"

#include <cuda.h>

#include <memory>

namespace plateau::gpu {

/// Throws Error, saying why, where there is no driver.
const SharedLibrary& driverLibrary();

/// "an illegal memory access was encountered (CUDA_ERROR_ILLEGAL_ADDRESS)".
std::string describeResult(CUresult result);
/// Throws std::bad_alloc where memory ran out, and Error for any other failure.
void require(CUresult result, const char* function);

inline CUdeviceptr devicePointer(const std::byte* address) {
    return reinterpret_cast<CUdeviceptr>(address);
}

/// Owns a driver handle such as a CUmodule.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, CUresult (*)(Handle)>;

} // namespace plateau::gpu

// cuda.h maps many names to versioned ones by macro; the extra level spells the name after that.
#define PLATEAU_SPELL(function) #function
/// The driver's function of this name.
#define PLATEAU_DRIVER(function)                                                                             \
    ([] {                                                                                                    \
        static const auto found =                                                                            \
            ::plateau::gpu::driverLibrary().require<decltype(&(function))>(PLATEAU_SPELL(function));         \
        return found;                                                                                        \
    }())
/// Calls it, and throws if it fails.
#define PLATEAU_CU(function, ...) ::plateau::gpu::require(PLATEAU_DRIVER(function)(__VA_ARGS__), #function)
