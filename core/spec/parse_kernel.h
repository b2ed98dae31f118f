#pragma once

#include "core/spec/toml_table.h"

namespace plateau {

/// Reads [kernel], [launch], [[argument]], [work] and [reference] into a spec that has its axes and shapes.
void parseKernelTables(const TomlValue& root, Spec& spec);

// Its parts.

/// The source, entry, compiler, include folders, flags and macros.
KernelSpec parseCode(const TomlValue& table, Backend backend);
void parseLaunch(const TomlValue& table, KernelSpec& kernel);
void parseArguments(const TomlValue& tables, Spec& spec);
void parseReference(const TomlValue& table, Spec& spec);
void parseBaseline(const TomlValue& table, Spec& spec);

} // namespace plateau
