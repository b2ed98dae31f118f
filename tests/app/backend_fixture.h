#pragma once

#include "core/run/execute/devices.h"
#include "core/spec/backend.h"
#include "core/spec/job.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

#include <fmt/core.h>

namespace plateau::test {

/// Suites whose names begin with Gpu carry CTest's label `gpu`.
#define PLATEAU_SKIP_WITHOUT_GPU()                                                                           \
    if (const Devices devices = listDevices(); devices.gpus.empty())                                         \
    GTEST_SKIP() << "this needs a GPU: " << devices.gpuProblem

/// Puts tests/data/kernels/axpy.toml and its kernel into the sandbox.
inline void addAxpy(const Sandbox& box, Backend backend = Backend::cpu) {
    box.copy("tests/data/kernels");
    if (backend == Backend::cuda) {
        box.edit("axpy.toml", "backend = \"cpu\"", "backend = \"cuda\"");
        box.edit("axpy.toml", "\n#cuda ", "\n");
    }
}

inline void writeNpy(const Sandbox& box, const std::string& name, const std::vector<double>& values) {
    std::string header =
        fmt::format("{{'descr': '<f8', 'fortran_order': False, 'shape': ({},), }}", values.size());
    header.resize(117, ' ');
    box.write(name,
              std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + "\n" +
                  std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)));
}

} // namespace plateau::test
