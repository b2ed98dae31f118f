#include "gpu/nvrtc_compiler.h"

#include "core/support/files.h"
#include "core/support/text.h"
#include "gpu/opened_files.h"
#include "gpu/toolkit.h"

#include <nvrtc.h>

#include <algorithm>

namespace plateau::gpu {
namespace {

namespace fs = std::filesystem;

#define PLATEAU_NVRTC(function) library_.require<decltype(&(function))>(#function)

class Nvrtc final : public Compiler {
public:
    Nvrtc() {
        PLATEAU_NVRTC(nvrtcVersion)(&major_, &minor_);
        // NVRTC opens this by name, and misses it when the toolkit is not on the loader's path.
        const auto builtins =
            fs::path(library_.path())
                .replace_filename(fmt::format("libnvrtc-builtins.so.{}.{}", major_, minor_));
        if (fs::exists(builtins))
            const SharedLibrary staysLoaded({builtins});
    }

    std::string version() const override { return fmt::format("NVRTC {}.{}", major_, minor_); }

    /// NVRTC does not tell its patch release, but the size of its library does.
    std::string fingerprint() const override { return fingerprint_; }

    Binary compile(const CompileUnit& unit, const fs::path& sources, const fs::path& /*scratch*/) override {
        const fs::path file = sources / unit.file;
        std::string text = readFile(file);
        if (text.starts_with("\xef\xbb\xbf"))
            text.erase(0, 3);
        nvrtcProgram program = nullptr;
        require(PLATEAU_NVRTC(nvrtcCreateProgram)(&program, text.c_str(), file.c_str(), 0, nullptr, nullptr));
        const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
            &program, PLATEAU_NVRTC(nvrtcDestroyProgram));
        require(PLATEAU_NVRTC(nvrtcAddNameExpression)(program, unit.entry.c_str()));

        const auto options = optionsFor(unit, sources);
        std::vector<const char*> pointers;
        std::ranges::transform(options, std::back_inserter(pointers), &std::string::c_str);
        nvrtcResult result = NVRTC_SUCCESS;
        auto read = filesOpenedBy([&] {
            result = PLATEAU_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(pointers.size()),
                                                        pointers.data());
        });

        Binary binary{
            .log = fetch(program, PLATEAU_NVRTC(nvrtcGetProgramLogSize), PLATEAU_NVRTC(nvrtcGetProgramLog)),
            .read = std::move(read),
            .searched = {includeFolders_.begin(), includeFolders_.end()}};
        std::erase(binary.log, '\0');
        if (result == NVRTC_ERROR_INVALID_OPTION)
            throw Error("{} refuses the spec's flags or the target {}: {}", version(), unit.target,
                        oneLine(binary.log));
        if (result != NVRTC_SUCCESS) {
            // A header that is missing now may be installed later.
            binary.failsAlways =
                result == NVRTC_ERROR_COMPILATION && binary.log.find("open source file") == std::string::npos;
            if (binary.log.empty())
                binary.log = fmt::format("error: {}", PLATEAU_NVRTC(nvrtcGetErrorString)(result));
            return binary;
        }
        const char* symbol = nullptr;
        require(PLATEAU_NVRTC(nvrtcGetLoweredName)(program, unit.entry.c_str(), &symbol));
        binary.symbol = symbol;
        binary.code = fetch(program, PLATEAU_NVRTC(nvrtcGetCUBINSize), PLATEAU_NVRTC(nvrtcGetCUBIN));
        binary.ptx = fetch(program, PLATEAU_NVRTC(nvrtcGetPTXSize), PLATEAU_NVRTC(nvrtcGetPTX));
        std::erase(binary.ptx, '\0');
        return binary;
    }

private:
    void require(nvrtcResult result) const {
        if (result != NVRTC_SUCCESS)
            throw Error("NVRTC failed: {}", PLATEAU_NVRTC(nvrtcGetErrorString)(result));
    }

    std::string fetch(nvrtcProgram program, decltype(&nvrtcGetCUBINSize) getSize,
                      decltype(&nvrtcGetCUBIN) get) const {
        std::size_t size = 0;
        require(getSize(program, &size));
        std::string bytes(size, '\0');
        if (size > 0)
            require(get(program, bytes.data()));
        return bytes;
    }

    std::vector<std::string> optionsFor(const CompileUnit& unit, const fs::path& sources) const {
        std::vector<std::string> options{"--gpu-architecture=" + unit.target, "--ptxas-options=-v"};
        // From 12.9 on it keeps a cache of its own, for which every compiler would start the driver.
        if (std::pair(major_, minor_) >= std::pair(12, 9))
            options.emplace_back("--no-cache");
        if (std::ranges::none_of(unit.flags, [](const auto& flag) {
                return flag.starts_with("-std") || flag.starts_with("--std");
            }))
            options.emplace_back("--std=c++17");
        for (const auto& [name, value] : unit.defines)
            options.push_back(fmt::format("-D{}={}", name, value));
        for (const auto& folder : unit.includeFolders)
            options.push_back("-I" + (sources / folder).string());
        for (const auto& folder : includeFolders_)
            options.push_back("-I" + folder.string());
        options.insert(options.end(), unit.flags.begin(), unit.flags.end());
        return options;
    }

    SharedLibrary library_ = loadToolkitLibrary("nvrtc");
    std::vector<fs::path> includeFolders_ = toolkitIncludeFolders(library_);
    std::string fingerprint_ = fmt::format("{} {}", fs::file_size(library_.path()),
                                           includeFolders_.empty() ? "" : includeFolders_.front().string());
    int major_ = 0;
    int minor_ = 0;
};

} // namespace

std::unique_ptr<Compiler> makeNvrtc() {
    return std::make_unique<Nvrtc>();
}

} // namespace plateau::gpu
