#include "core/support/cuda_folders.h"
#include "core/support/error.h"
#include "core/support/hash.h"
#include "core/support/process.h"
#include "core/support/text.h"
#include "core/worker/compiler.h"
#include "core/worker/dependencies.h"

#include <algorithm>

namespace plateau {
namespace {

namespace fs = std::filesystem;

// The two 16-bit types have no one name in C++, so they convert to whatever the function takes.
constexpr const char* wrapperHelpers = R"(
namespace plateau_wrapper {
struct AnyPointer {
    void* address;
    template <typename T> operator T*() const { return static_cast<T*>(address); }
};
struct AnyValue {
    void* address;
    template <typename T> operator T() const {
        static_assert(sizeof(T) == 2, "the spec makes this argument a 16-bit float");
        return *static_cast<T*>(address);
    }
};
#ifdef __CUDACC__
template <typename Call> auto launch(Call call, int) -> decltype(cudaError_t{call()}) { return call(); }
template <typename Call> cudaError_t launch(Call call, long) { call(); return cudaSuccess; }
#endif
}
)";

std::string argumentCode(const Parameter& parameter, std::size_t index) {
    constexpr EnumNames<ElementType, 10> cppType{{"", "", "float", "double", "__INT8_TYPE__",
                                                  "__UINT8_TYPE__", "__INT32_TYPE__", "__UINT32_TYPE__",
                                                  "__INT64_TYPE__", "__UINT64_TYPE__"}};
    const std::string_view type = cppType(parameter.type);
    const bool scalar = parameter.role == ArgumentRole::scalar;
    const std::string address =
        fmt::format(scalar ? fmt::runtime("plateau_arguments[{}]")
                           : fmt::runtime("*static_cast<void**>(plateau_arguments[{}])"),
                    index);
    if (type.empty())
        return fmt::format("plateau_wrapper::{}{{{}}}", scalar ? "AnyValue" : "AnyPointer", address);
    return fmt::format("{}static_cast<{}*>({})", scalar ? "*" : "", type, address);
}

/// Macros go into the file rather than onto the command line, because nvcc hands that to a shell.
std::string wrapperCode(const CompileUnit& unit, const fs::path& source) {
    std::string code = wrapperHelpers;
    for (const auto& [name, value] : unit.defines)
        code += fmt::format("#define {} {}\n", name, value);
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < unit.parameters.size(); ++i)
        arguments.push_back(argumentCode(unit.parameters[i], i));
    code += fmt::format("#include \"{}\"\n#line 1 \"the call that the spec describes\"\n", source.string());
    // A scalar that the call would cut down is a mistake in the spec, and one that its reference would share.
    code +=
        "#pragma GCC diagnostic error \"-Wconversion\"\n#pragma GCC diagnostic error \"-Wfloat-conversion\"\n"
        "#pragma GCC diagnostic ignored \"-Wsign-conversion\"\n";
    code += "extern \"C\" __attribute__((visibility(\"default\"))) const char* plateau_entry(void** "
            "plateau_arguments, void* plateau_stream) {\n";
    if (unit.compiler == CompilerKind::host)
        return code + fmt::format("(void)plateau_stream;\n{}({});\nreturn nullptr;\n}}\n", unit.entry,
                                  join(arguments, ", "));
    arguments.emplace_back("static_cast<cudaStream_t>(plateau_stream)");
    return code +
           fmt::format(
               "const cudaError_t plateau_returned = plateau_wrapper::launch([&] {{ return {}({}); }}, 0);\n"
               "const cudaError_t plateau_last = cudaGetLastError();\n"
               "const cudaError_t plateau_error = plateau_returned != cudaSuccess ? plateau_returned : "
               "plateau_last;\n"
               "return plateau_error == cudaSuccess ? nullptr : cudaGetErrorString(plateau_error);\n}}\n",
               unit.entry, join(arguments, ", "));
}

std::vector<std::string> findCxx() {
    auto words = split(environment("CXX"), ' ');
    std::erase(words, "");
    if (!words.empty())
        return words;
    for (const char* name : {"c++", "g++", "clang++"})
        if (findProgram(name))
            return {name};
    throw Error("there is no C++ compiler on PATH; install g++, or set CXX");
}

std::vector<std::string> findNvcc() {
    if (const auto nvcc = findCudaProgram("nvcc"))
        return {nvcc->string()};
    throw Error("nvcc was not found; put it on PATH, or set CUDA_HOME");
}

class HostCompiler final : public Compiler {
public:
    explicit HostCompiler(CompilerKind kind)
        : kind_(kind), command_(kind == CompilerKind::nvcc ? findNvcc() : findCxx()) {
        const std::string banner = ask(command_, {"--version"});
        const auto lines = split(banner, '\n');
        const auto release = std::ranges::find_if(
            lines, [](const auto& line) { return line.find("release") != std::string::npos; });
        version_ = kind == CompilerKind::nvcc && release != lines.end()
                       ? "nvcc" + release->substr(release->rfind(',') + 1)
                       : lines.front();
        // The predefined macros spell out the host compiler's version and what -march=native means here.
        const std::string macros =
            ask(kind == CompilerKind::nvcc ? std::vector<std::string>{"g++"} : command_,
                {nativeFlag, "-dM", "-E", "-x", "c++", "/dev/null"});
        fingerprint_ = hashOfParts(
            {join(command_, " "), banner, macros, environment("CPATH"), environment("CPLUS_INCLUDE_PATH"),
             environment("C_INCLUDE_PATH"), environment("LIBRARY_PATH"), environment("LD_LIBRARY_PATH"),
             environment("NVCC_CCBIN"), environment("NVCC_PREPEND_FLAGS"), environment("NVCC_APPEND_FLAGS")});
    }

    std::string version() const override { return version_; }
    std::string fingerprint() const override { return fingerprint_; }

    Binary compile(const CompileUnit& unit, const fs::path& sources, const fs::path& scratch) override {
        const std::string wrapper = kind_ == CompilerKind::nvcc ? "plateau.cu" : "plateau.cpp";
        writeFile(scratch / wrapper, wrapperCode(unit, sources / unit.file));
        auto arguments = command_;
        for (const auto& flag : defaultFlags(unit))
            arguments.push_back(flag);
        for (const auto& folder : unit.includeFolders)
            arguments.push_back("-I" + (sources / folder).string());
        arguments.insert(arguments.end(), {wrapper, "-o", "plateau.so"});
        arguments.insert(arguments.end(), unit.flags.begin(), unit.flags.end());

        // Each source's rule goes to the same place, where one file would keep only the last.
        arguments.insert(arguments.end(), {"-MD", "-MF", "/dev/stdout",
                                           kind_ == CompilerKind::nvcc ? "-Xlinker=--trace" : "-Wl,--trace"});
        const Finished finished = runProgram({arguments, scratch, {{"TMPDIR", scratch}}});
        Binary binary{
            .symbol = "plateau_entry", .log = finished.errors, .read = filesListedIn(finished.output)};
        addPaths(unit, scratch / "plateau.so", binary);
        if (finished.exit.succeeded()) {
            binary.code = readFile(scratch / "plateau.so");
            if (fs::exists(scratch / "plateau.o"))
                binary.object = readFile(scratch / "plateau.o");
        } else if (binary.log.empty() || finished.exit.signal != 0) {
            binary.log += "error: the compiler " + finished.exit.describe();
        }
        return binary;
    }

private:
#ifdef __x86_64__
    static constexpr const char* nativeFlag = "-march=native";
#else
    static constexpr const char* nativeFlag = "-mcpu=native";
#endif

    /// What flags and variables name, and the libraries that the loader will choose.
    static void addPaths(const CompileUnit& unit, const fs::path& library, Binary& binary) {
        auto paths = pathsInFlags(unit.flags);
        for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
            std::ranges::copy(split(environment(variable), ':'), std::back_inserter(paths));
        paths.emplace_back("/usr/local/include");
        std::error_code ignored;
        for (const std::string& path : paths)
            if (path.starts_with('/'))
                (fs::is_regular_file(path, ignored) ? binary.read : binary.searched).push_back(path);
        const auto isShared = [](const std::string& file) { return file.find(".so") != std::string::npos; };
        if (std::ranges::any_of(binary.read, isShared) && fs::exists(library, ignored))
            std::ranges::copy(filesListedIn(runProgram({{"ldd", library}}).output),
                              std::back_inserter(binary.read));
    }

    static std::string ask(std::vector<std::string> command, const std::vector<std::string>& arguments) {
        command.insert(command.end(), arguments.begin(), arguments.end());
        const Finished finished = runProgram({command});
        if (!finished.exit.succeeded())
            throw Error("{} {}: {}", shellLine(command), finished.exit.describe(), oneLine(finished.errors));
        return finished.output;
    }

    // Hidden symbols keep the libraries of two tiles from sharing a template's code or static data.
    std::vector<std::string> defaultFlags(const CompileUnit& unit) const {
        std::vector<std::string> flags;
        if (kind_ == CompilerKind::host)
            flags = {"-O2",
                     nativeFlag,
                     "-ffp-contract=fast",
                     "-shared",
                     "-fPIC",
                     "-fvisibility=hidden",
                     "-Wl,--no-undefined"};
        else
            flags = {"-shared", "-Xcompiler=-fPIC,-fvisibility=hidden", "-Xlinker=--no-undefined",
                     "-Xptxas=-v",
                     fmt::format("-gencode=arch=compute_{0},code=sm_{0}", unit.target.substr(3))};
        // nvcc refuses an option that is given twice.
        const auto chosen = [&](std::string_view start) {
            return std::ranges::any_of(unit.flags, [&](const auto& flag) { return flag.starts_with(start); });
        };
        if (!chosen("-std") && !chosen("--std"))
            flags.emplace_back("-std=c++17");
        if (kind_ == CompilerKind::nvcc && !chosen("-O"))
            flags.emplace_back("-O2");
        if (kind_ == CompilerKind::nvcc && !chosen("-keep") && !chosen("--keep"))
            flags.emplace_back("--keep");
        return flags;
    }

    CompilerKind kind_;
    std::vector<std::string> command_;
    std::string version_;
    std::string fingerprint_;
};

} // namespace

std::unique_ptr<Compiler> makeHostCompiler(CompilerKind kind) {
    return std::make_unique<HostCompiler>(kind);
}

} // namespace plateau
