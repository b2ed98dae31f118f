#pragma once

#include <cstddef>
#include <cstdint>
#include <sys/mman.h>

namespace plateau::formats {

/// Reserves room that is about to be filled, in huge pages where the system lends them on request. Small
/// pages fault in one by one, and rows are later visited in an order that misses the TLB.
template <typename Container>
void reserveHuge(Container& container, std::size_t count) {
    container.reserve(count);
    constexpr std::uintptr_t page = 2 << 20;
    const auto start = reinterpret_cast<std::uintptr_t>(container.data());
    const std::uintptr_t first = (start + page - 1) / page * page;
    const std::uintptr_t last = (start + count * sizeof(*container.data())) / page * page;
    if (first < last)
        madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
}

} // namespace plateau::formats
