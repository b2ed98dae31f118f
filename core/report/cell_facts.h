#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

struct LabelledText {
    std::string label;
    std::string text;
};

/// Where the cell stands in the reading: "on the plateau", "borderline", "compile failed", "not tried" …
std::string cellStanding(const Grid& grid, const Reading& reading, std::size_t cell);
/// Everything known about a cell, most telling first, but for its samples and its log.
std::vector<LabelledText> cellFacts(const Grid& grid, const Reading& reading, std::size_t cell);
/// The same for any configuration of the grid's group, even one that is collapsed behind a cell.
std::vector<LabelledText> configurationFacts(const Grid& grid, const Reading& reading,
                                             const Configuration& configuration);
/// Resources, checks and the time spent, as far as they are known.
std::vector<LabelledText> rowFacts(const Facts& facts);
/// "-DBM=64 -DBN=128 -DBK=32", quoted for a shell.
std::string defineFlags(const Grid& grid, std::size_t cell);
std::string defineFlags(const Grid& grid, const Configuration& configuration);
/// The macro that an axis sets.
std::string macroName(const Sweep& sweep, const std::string& axis);

} // namespace plateau
