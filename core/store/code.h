#pragma once

// The machine code behind rows, kept so that two builds can be disassembled long after, and elsewhere.

#include "core/support/enum_names.h"

#include <cstdint>
#include <filesystem>

namespace plateau {

/// What nvcc built holds the host's code and the device's.
enum class CodeKind : std::uint8_t { cubin, hostLibrary, nvccLibrary };
inline constexpr EnumNames<CodeKind, 3> codeKindName{{"cubin", "host library", "nvcc library"}};

struct MachineCode {
    CodeKind kind = CodeKind::cubin;
    std::string binary;
    /// Empty but for a cubin.
    std::string ptx;
};

/// The code whose hash is a row's `codeHash`. Sweeps of commands, and imported ones, keep none.
std::optional<MachineCode> loadCode(const std::filesystem::path& database, const std::string& codeHash);

} // namespace plateau
