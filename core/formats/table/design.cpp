#include "core/formats/table/design.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace plateau::formats {
namespace {

std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

std::size_t countDistinct(const std::vector<std::uint64_t>& keys) {
    std::vector<std::uint64_t> seen(std::bit_ceil(keys.size() * 2 + 1));
    std::size_t count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        __builtin_prefetch(&seen[keys[std::min(i + 16, keys.size() - 1)] >> 1 & (seen.size() - 1)]);
        const std::uint64_t key = keys[i];
        std::size_t at = key >> 1 & (seen.size() - 1);
        while (seen[at] != 0 && seen[at] != (key | 1))
            at = (at + 1) & (seen.size() - 1);
        count += seen[at] == 0 ? 1 : 0;
        seen[at] = key | 1;
    }
    return count;
}

} // namespace

Design::Design(const Table& table) : table_(table) {
    const Column* baselines = table.withDetail(Detail::baseline);
    for (std::uint32_t row = 0; row < table.rows(); ++row)
        if (baselines == nullptr || baselines->cells.code(row) == 0)
            rows_.push_back(row);
}

Factor& Design::add(Column& column, bool late) {
    Factor& factor = factors_.emplace_back(Factor{.column = &column, .late = late, .active = false});
    factor.contents = contentsOf(column, table_.decimalMark);
    factor.marks.resize(column.cells.entries());
    const Levels levels(column, table_.decimalMark);
    std::vector<bool> used(levels.values().size());
    std::size_t unseen = factor.marks.size() - 1;
    for (std::size_t i = 0; i < rows_.size() && unseen > 0; ++i) {
        const std::uint32_t row = rows_[i];
        const std::uint32_t level = levels.at(row);
        if (std::uint64_t& mark = factor.marks[column.cells.code(row)]; mark == 0 && level != noValue) {
            mark = scramble(factors_.size() << 32 | level);
            used[level] = true;
            --unseen;
        }
    }
    factor.distinct = static_cast<std::size_t>(std::ranges::count(used, true));
    return factor;
}

void Design::setActive(Factor& factor, bool active) {
    factor.active = active;
    sums_.clear();
    configurations_.reset();
}

std::size_t Design::configurations() {
    if (!configurations_)
        configurations_ = countDistinct(sums());
    return *configurations_;
}

std::size_t Design::configurationsToggling(const Factor& factor) {
    auto toggled = sums();
    for (std::size_t i = 0; i < rows_.size(); ++i)
        toggled[i] += factor.active ? -factor.markAt(rows_[i]) : factor.markAt(rows_[i]);
    return countDistinct(toggled);
}

bool Design::follows(const Factor& factor) const {
    std::unordered_map<std::uint64_t, std::uint64_t> seen;
    return std::ranges::all_of(rows_, [&](auto row) {
        std::uint64_t key = 0;
        for (const Factor& other : factors_)
            key += other.active && &other != &factor ? other.markAt(row) : 0;
        return seen.try_emplace(key, factor.markAt(row)).first->second == factor.markAt(row);
    });
}

double Design::gridWithout(const Factor& factor) const {
    double cells = 1;
    for (const Factor& other : factors_)
        cells *= other.active && &other != &factor
                     ? static_cast<double>(std::max<std::size_t>(other.distinct, 1))
                     : 1;
    return cells;
}

std::size_t Design::varyingAxesBeside(const Factor& factor) const {
    return static_cast<std::size_t>(std::ranges::count_if(factors_, [&](const Factor& other) {
        return other.active && &other != &factor && other.distinct > 1 &&
               (other.column->role == ColumnRole::axis || other.column->role == ColumnRole::kernel);
    }));
}

const std::vector<std::uint64_t>& Design::sums() {
    if (sums_.empty()) {
        sums_.resize(rows_.size());
        for (const Factor& factor : factors_)
            for (std::size_t i = 0; i < rows_.size() && factor.active; ++i)
                sums_[i] += factor.markAt(rows_[i]);
    }
    return sums_;
}

} // namespace plateau::formats
