#pragma once

#include <string>

namespace plateau::commands {

/// The doctor's rows on Python, NVRTC, CUDA's headers, cuBLAS and CUPTI, with the one command that installs
/// what is missing. Tabs separate their cells. It loads those libraries, so only a worker should call it.
std::string surveyCuda();

} // namespace plateau::commands
