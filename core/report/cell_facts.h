#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

struct LabelledText {
    std::string label;
    std::string text;
};

/// Where it stands in the reading: "on the plateau", "borderline", "compile failed", "not tried" …
std::string standingOf(const Reading& reading, const Configuration& configuration);
std::string standingOf(const Reading& reading, const Point& at);
/// Everything known about a configuration, most telling first, but for its values, samples and log.
std::vector<LabelledText> configurationFacts(const Reading& reading, const Configuration& configuration);
/// Resources, checks and the time spent, as far as they are known.
std::vector<LabelledText> rowFacts(const Facts& facts);
/// "-DBM=64 -DBN=128 -DBK=32", quoted for a shell.
std::string defineFlags(const Sweep& sweep, const Point& at);
/// The macro that an axis sets.
std::string macroName(const Sweep& sweep, const std::string& axis);

} // namespace plateau
