#pragma once

#include "core/spec/job.h"

#include <filesystem>
#include <memory>

namespace plateau {

struct Binary {
    /// A cubin or a shared library; empty where compilation failed.
    std::string code;
    /// What to look up in it.
    std::string symbol;
    std::string log;
    /// Beside a cubin.
    std::string ptx;
    /// Beside nvcc's library: the kernel's own code, without the CUDA runtime that makes up most of that.
    std::string object;
    /// Whether the same unit would fail in the same way, so that the failure may be cached.
    bool failsAlways = false;
    /// The files that the compiler and the linker say they read, and the user's folders that they searched.
    std::vector<std::string> read;
    std::vector<std::string> searched;
};

class Compiler {
public:
    virtual ~Compiler() = default;

    /// For people, such as "NVRTC 13.0".
    virtual std::string version() const = 0;
    /// All else outside the unit that shapes its output.
    virtual std::string fingerprint() const = 0;
    /// `sources` holds the unit's files, and `scratch` is an empty folder.
    virtual Binary compile(const CompileUnit& unit, const std::filesystem::path& sources,
                           const std::filesystem::path& scratch) = 0;
};

/// The machine's C++ compiler ($CXX, else c++) or nvcc, which build a host function into a shared library.
/// Its symbol is a HostEntry.
std::unique_ptr<Compiler> makeHostCompiler(CompilerKind kind);

/// Calls the user's function with `arguments`, each the address of a value. Returns why it failed, or null.
using HostEntry = const char* (*)(void** arguments, void* stream);

} // namespace plateau
