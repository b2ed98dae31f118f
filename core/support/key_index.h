#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace plateau {

/// Numbers by keys, in flat arrays. Reading a sweep looks up tens of millions of neighbours, and most are
/// absent.
class KeyIndex {
public:
    static constexpr std::uint32_t none = 0xffffffff;

    /// With room for `most` keys.
    explicit KeyIndex(std::size_t most = 0)
        : entries_(std::bit_ceil(2 * most + 64)), seen_(entries_.size() / 8),
          shift_(std::countl_zero(entries_.size()) + 1) {}

    /// The key's number, which is `number` if the key is new.
    std::uint32_t add(std::uint64_t key, std::uint32_t number) {
        Entry& entry = entries_[placeOf(key)];
        if (entry.number == none)
            entry = {key, number};
        seen_[bitOf(key) / 64] |= std::uint64_t{1} << bitOf(key) % 64;
        return entry.number;
    }
    std::uint32_t find(std::uint64_t key) const {
        return (seen_[bitOf(key) / 64] >> bitOf(key) % 64 & 1U) == 0 ? none : entries_[placeOf(key)].number;
    }

private:
    struct Entry {
        std::uint64_t key = 0;
        std::uint32_t number = none;
    };

    std::size_t bitOf(std::uint64_t key) const { return key * 0x9e3779b97f4a7c15 >> (shift_ - 3); }
    std::size_t placeOf(std::uint64_t key) const {
        std::size_t place = bitOf(key) / 8;
        while (entries_[place].number != none && entries_[place].key != key)
            place = (place + 1) & (entries_.size() - 1);
        return place;
    }

    std::vector<Entry> entries_;
    /// Eight bits for each entry. They fit in a cache where the entries do not.
    std::vector<std::uint64_t> seen_;
    int shift_;
};

} // namespace plateau
