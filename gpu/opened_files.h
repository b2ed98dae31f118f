#pragma once

#include <functional>
#include <string>
#include <vector>

namespace plateau::gpu {

/// The files that this process opens with fopen while `work` runs. NVRTC has no way of listing the headers
/// that it read.
std::vector<std::string> filesOpenedBy(const std::function<void()>& work);

} // namespace plateau::gpu
