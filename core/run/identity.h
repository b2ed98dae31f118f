#pragma once

// What a sweep records about itself, so that its labels are true and a resumed sweep is the same sweep.

#include "core/run/run.h"
#include "core/spec/plan.h"

namespace plateau {

std::string describeArguments(const Spec& spec);
/// The build's parts but for those that only a worker knows: the compiler's version and the target.
std::map<std::string, std::string> buildParts(const Plan& plan);
/// Hashes the parts, and adds the git commit of the spec's folder and the label.
Build makeBuild(const Spec& spec, std::map<std::string, std::string> parts, const std::string& label);

/// The sweep's name, axes and `about`.
Sweep describeSweep(Plan& plan, const RunRequest& request);
/// The entry "key" of `about`: sweeps that share it came from the same spec, or the same command in one
/// folder, and were both given a second build or both not.
std::string sweepKey(const RunRequest& request);
/// The spec that a stored sweep was begun with, as its file now reads, but without its axes and shapes.
Spec specOf(const Sweep& sweep);

void storeCells(Sweep& sweep, std::string_view name, const std::vector<std::vector<Value>>& cells);
std::vector<std::vector<Value>> storedCells(const Sweep& sweep, std::string_view name);
Placement storedPlacement(const Sweep& sweep);

} // namespace plateau
