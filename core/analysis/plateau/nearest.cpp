#include "core/analysis/plateau/nearest.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace plateau {
namespace {

/// The compiler vectorises a loop only if it knows its length.
constexpr std::size_t bytesAtOnce = 64;

} // namespace

Nearest::Nearest(const Terrain& terrain, Configurations candidates)
    : terrain_(terrain), candidates_(std::move(candidates)), bytes_(terrain.sweep().axes.size()),
      occurring_(bytes_.size()), from_(bytes_.size()),
      differing_((candidates_.size() + bytesAtOnce - 1) / bytesAtOnce * bytesAtOnce) {
    for (const auto axis : terrain.varyingAxes()) {
        std::vector<char> occurs(terrain.axis(axis).values.size());
        bytes_[axis].resize(differing_.size());
        for (std::size_t i = 0; i < candidates_.size(); ++i) {
            const std::uint32_t coordinate = terrain.coordinate(*candidates_[i], axis);
            bytes_[axis][i] = static_cast<std::uint8_t>(coordinate);
            occurs[coordinate] = 1;
        }
        for (std::uint32_t coordinate = 0; coordinate < occurs.size(); ++coordinate)
            if (occurs[coordinate] != 0)
                occurring_[axis].push_back(coordinate);
    }
}

void Nearest::lookFrom(const Point& at) {
    for (const auto axis : terrain_.varyingAxes())
        from_[axis] = terrain_.coordinateOf(axis, at[axis]);
    for (std::size_t start = 0; start < differing_.size(); start += bytesAtOnce) {
        std::array<std::uint8_t, bytesAtOnce> counts{};
        for (const auto axis : terrain_.freeAxes()) {
            const std::uint8_t* bytes = &bytes_[axis][start];
            const auto own = static_cast<std::uint8_t>(from_[axis]);
            for (std::size_t i = 0; i < bytesAtOnce; ++i)
                counts[i] += bytes[i] != own ? 1 : 0;
        }
        std::memcpy(&differing_[start], counts.data(), bytesAtOnce);
    }
}

std::pair<std::size_t, std::size_t> Nearest::distanceTo(const Configuration& other) const {
    std::pair<std::size_t, std::size_t> distance;
    for (const auto axis : terrain_.freeAxes()) {
        const std::size_t steps = terrain_.steps(axis, terrain_.coordinate(other, axis), from_[axis]);
        distance.first += steps > 0 ? 1 : 0;
        distance.second += steps;
    }
    return distance;
}

const Configuration* Nearest::within(std::size_t axis, std::uint32_t low, std::uint32_t high) const {
    const auto isWanted = [&](std::uint32_t at) { return at >= low && at <= high && at != from_[axis]; };
    const auto first = std::ranges::lower_bound(occurring_[axis], low);
    if (std::none_of(first, first + std::min<std::ptrdiff_t>(2, occurring_[axis].end() - first), isWanted))
        return nullptr;
    const Configuration* nearest = nullptr;
    std::pair<std::pair<std::size_t, std::size_t>, double> least;
    const std::uint8_t* const end = differing_.data() + candidates_.size();
    // Bytes can agree where coordinates do not, so a candidate is at least as far as its count.
    for (std::size_t count = 0;
         count <= terrain_.freeAxes().size() && (nearest == nullptr || count <= least.first.first); ++count) {
        for (const std::uint8_t* at = differing_.data(); at != end; ++at) {
            at = static_cast<const std::uint8_t*>(std::memchr(at, static_cast<int>(count), end - at));
            if (at == nullptr)
                break;
            const Configuration& other = *candidates_[at - differing_.data()];
            if (!isWanted(terrain_.coordinate(other, axis)))
                continue;
            const std::pair own(distanceTo(other),
                                other.status == Status::ok ? terrain_.cost(other) : HUGE_VAL);
            if (nearest == nullptr || own < least) {
                nearest = &other;
                least = own;
            }
        }
    }
    return nearest;
}

} // namespace plateau
