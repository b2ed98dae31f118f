#pragma once

// How what a sweep set out to do is spelt, in the database and in an export.

#include "core/model/sweep.h"

namespace plateau {

/// An object of the axes in order, each with its values.
std::string axesJson(const std::vector<Axis>& axes);
std::string cellsJson(const CellsByPart& cells);
std::string requestJson(const SweepRequest& request);
std::string spaceJson(const PlannedSpace& space);

// Each throws Error on text that the function above could not have written.

std::vector<Axis> parseAxesJson(const std::string& text);
CellsByPart parseCellsJson(const std::string& text);
SweepRequest parseRequestJson(const std::string& text);
PlannedSpace parseSpaceJson(const std::string& text);

} // namespace plateau
