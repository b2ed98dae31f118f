#include "core/run/undecided_cells.h"

#include "core/compare/verdict.h"

#include <algorithm>
#include <set>

namespace plateau {

void UndecidedCells::record(std::size_t cell, std::size_t variant, double value, const std::string& kernel) {
    samples_[{kernel, cell}].at(variant).push_back(value);
}

std::vector<std::size_t> UndecidedCells::unclear(std::size_t mostSamples) const {
    std::vector<TimingPair> pairs;
    std::vector<std::size_t> cells;
    std::map<std::string, std::size_t> families;
    for (const auto& [key, variants] : samples_) {
        if (variants[0].empty() || variants[1].empty())
            continue;
        pairs.push_back(
            {.first = Timing::of(variants[0]),
             .second = Timing::of(variants[1]),
             .control = variants[2].empty() ? std::nullopt : std::optional(Timing::of(variants[2])),
             .family = families.try_emplace(key.first, families.size()).first->second});
        cells.push_back(key.second);
    }
    const auto judgements = judgeCells(pairs);
    std::set<std::size_t> found;
    for (std::size_t i = 0; i < pairs.size(); ++i)
        if (judgements[i].change == Change::unclear &&
            !(settled_.contains(cells[i]) && settled_.at(cells[i])) &&
            std::max(pairs[i].first.samples.size(), pairs[i].second.samples.size()) < mostSamples)
            found.insert(cells[i]);
    return {found.begin(), found.end()};
}

} // namespace plateau
