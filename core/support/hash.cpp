#include "core/support/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace plateau {

std::uint64_t hash64(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string hashOf(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hashOfParts(const std::vector<std::string>& parts) {
    std::string hashes;
    for (const auto& part : parts)
        hashes += hashOf(part);
    return hashOf(hashes);
}

} // namespace plateau
