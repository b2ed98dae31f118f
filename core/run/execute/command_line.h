#pragma once

// How a cell's axis values reach a command: as arguments and variables, never as code.

#include "core/spec/plan.h"
#include "core/support/process.h"

namespace plateau {

/// Throws where an axis would replace a variable such as PATH, where a value would be read as shell code, or
/// where the first program is to run `here` and does not exist.
void checkCommand(const Spec& spec, bool here);

/// `words` with each {name} filled in, each axis as an upper-case variable, all of them as TILE, and likewise
/// the shape and its named sizes.
Invocation invocationFor(Plan& plan, const PlannedCell& cell, const std::vector<std::string>& words);

/// "2,4,8": the cell's values on all axes, or only on those that need a rebuild.
std::string tileText(const Spec& spec, const PlannedCell& cell, bool onlyBuildAxes = false);

/// Why a printed line belongs to another tile, going by its `tile` column or one named after an axis; empty
/// if it does not. Any spelling with the same numbers agrees, as do further numbers after them.
std::string contradiction(const Spec& spec, const PlannedCell& cell,
                          const std::map<std::string, std::string>& columns);

} // namespace plateau
