#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace plateau {

/// Of two builds measured together, the cells whose samples so far decide nothing.
class UndecidedCells {
public:
    /// Variants 0, 1 and 2 are the first build, the second and the control. A cell may time several kernels.
    void record(std::size_t cell, std::size_t variant, double value, const std::string& kernel = "");
    /// A settled cell wants no more samples, whatever they show: one of its variants failed, say, or both run
    /// the same code.
    void settle(std::size_t cell, bool settled) { settled_[cell] = settled; }

    /// Those that have fewer than `mostSamples`.
    std::vector<std::size_t> unclear(std::size_t mostSamples) const;

private:
    /// By kernel and cell.
    std::map<std::pair<std::string, std::size_t>, std::array<std::vector<double>, 3>> samples_;
    std::map<std::size_t, bool> settled_;
};

} // namespace plateau
