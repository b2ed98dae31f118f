#pragma once

#include "core/spec/spec.h"

namespace plateau {

/// The specs that are built into the program, by name.
std::vector<Spec> builtinSpecs();

/// The spec in a file, or else the built-in of that name.
Spec loadSpec(const std::string& fileOrBuiltin);

/// A spec that runs `command` in the present folder, once for each configuration of `axes`.
Spec commandSpec(std::vector<std::string> command, std::vector<Axis> axes);

/// A file that the spec refers to, by absolute path. Empty where there is no such regular file.
std::optional<std::string> readSpecFile(const Spec& spec, const std::filesystem::path& file);

} // namespace plateau
