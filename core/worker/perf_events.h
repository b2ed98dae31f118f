#pragma once

#include "core/worker/device.h"

namespace plateau {

/// Counts in user space on every thread of this process, with perf_event_open. An event is named by its type
/// and its number in linux/perf_event.h, as in "0:1". Counting throws Error where the first cannot be
/// counted.
std::unique_ptr<Profiler> perfEvents(const std::vector<std::string>& events);

} // namespace plateau
