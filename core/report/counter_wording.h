#pragma once

// What counters and energy show, in plain text.

#include "core/analysis/analysis.h"
#include "core/analysis/explain/cells_to_inspect.h"
#include "core/analysis/explain/energy.h"
#include "core/analysis/explain/roofline.h"

namespace plateau {

/// "65.6 M", "2.0 GiB", "87 %".
std::string formatCounter(std::string_view name, double value);
/// "×8.0", "−27 %", "new".
std::string formatChange(const CounterChange& change);
/// "2.78 TB/s", "51.6 TFLOP/s"; `unit` is "B/s" or "FLOP/s".
std::string formatRate(double perSecond, std::string_view unit);

/// "bank conflicts".
std::string measuredCauseLabel(const MeasuredCause& cause);
/// "shared-memory bank conflicts rise from 106 k to 65.6 M".
std::string measuredCauseText(const MeasuredCause& cause);
/// All of them, or that the counters show none.
std::string measuredCausesText(const std::vector<MeasuredCause>& causes);
/// Each by the values that the other does not share: "bk = 32" and "bk = 64".
std::array<std::string, 2> pairNames(const Grid& grid, const ProfiledPair& pair);
/// The edge's sentence; for any other pair, how much slower one is and why.
std::string pairSentence(const GroupAnalysis& analysis, const ProfiledPair& pair);

/// "FP32", "FP64" or "tensor".
std::string_view arithmeticName(const Roofline& roofline);
/// "FLOP", or "OP" where they were counted.
std::string_view operationName(const Roofline& roofline);
/// What bounds the pick, and how far below the roofline it lies.
std::vector<std::string> rooflineSentences(const GroupAnalysis& analysis, const Roofline& roofline);
std::vector<std::string> energySentences(const GroupAnalysis& analysis, const EnergyReading& energy);

} // namespace plateau
