#include "app/commands/cuda_survey.h"

#include "core/support/process.h"
#include "core/support/text.h"
#include "gpu/toolkit.h"

#include <algorithm>

namespace plateau::commands {
namespace {

class CudaSurvey {
public:
    std::string rows() {
        examinePython();
        examine("NVRTC", "nvrtc", "CUDA kernels need it.", [&] {
            const SharedLibrary nvrtc = gpu::loadToolkitLibrary("nvrtc");
            nvrtc.require<int (*)(int*, int*)>("nvrtcVersion")(&major_, &minor_);
            includeFolders_ = gpu::toolkitIncludeFolders(nvrtc);
            return fmt::format("NVRTC {}.{}, {}", major_, minor_, nvrtc.path());
        });
        examineHeaders("CUDA headers", "cudart", "cuda_fp16.h");
        examineHeaders("CCCL headers", "cccl", "cuda/std/type_traits");
        examineHeaders("CRT headers", major_ > 0 && major_ < 13 ? "nvcc" : "crt", "crt/mma.h");
        examine("cuBLAS", "cublas", "The GEMMs' reference and baseline need it.", [] {
            const SharedLibrary cublas = gpu::loadToolkitLibrary("cublas");
            std::array<int, 3> parts{};
            for (int part = 0; int& number : parts)
                cublas.require<int (*)(int, int*)>("cublasGetProperty")(part++, &number);
            return fmt::format("cuBLAS {}.{}.{}, {}", parts[0], parts[1], parts[2], cublas.path());
        });
        examine("CUPTI", "cupti", "Only --profile needs it, from CUDA 12.6 on.",
                [] { return gpu::loadToolkitLibrary("cupti").path(); });
        if (!extras_.empty())
            add("to get", "the rest", installCommand());
        return rows_;
    }

private:
    void add(std::string_view state, std::string_view name, std::string_view text) {
        rows_ += fmt::format("{}\t{}\t{}\n", state, name, oneLine(text, 1000));
    }

    void examinePython() {
        try {
            const Finished asked = runProgram(
                {{findPython("scripts"), "-c", "import sys; print(sys.version.split()[0], sys.executable)"}});
            const std::string answer(trim(asked.output));
            if (!asked.exit.succeeded())
                throw Error("it {}: {}", asked.exit.describe(), asked.errors);
            python_ = answer.substr(answer.find(' ') + 1);
            add("ok", "Python", fmt::format("Python {}, {}", answer.substr(0, answer.find(' ')), python_));
        } catch (const Error& problem) {
            add("missing", "Python",
                fmt::format("{}. Only scripts and NVIDIA's wheels need it.", problem.what()));
        }
    }

    /// `extra` is its name in NVIDIA's package cuda-toolkit.
    void examine(const char* name, const std::string& extra, const std::string& use,
                 const std::function<std::string()>& look) {
        try {
            add("ok", name, look());
        } catch (const Error& problem) {
            // Without its advice to come here.
            const std::string cause = problem.what();
            add("missing", name,
                fmt::format("{}. {}", cause.substr(0, cause.find("; `plateau doctor`")), use));
            if (extra != "cupti" || major_ == 0 || std::pair(major_, minor_) >= std::pair(12, 6))
                extras_.push_back(extra);
        }
    }

    void examineHeaders(const char* name, const std::string& extra, const char* header) {
        examine(name, extra, "Only kernels that include them need them.", [&] {
            const auto found = std::ranges::find_if(includeFolders_, [&](const auto& folder) {
                std::error_code ignored;
                return exists(folder / header, ignored);
            });
            return found != includeFolders_.end() ? found->string() : throw Error("{} was not found", header);
        });
    }

    /// It names only what is missing, and of the release that is there, so that PyTorch keeps its own.
    std::string installCommand() const {
        const std::string bound = major_ > 0 ? fmt::format("<{}.{}", major_, minor_ + 1) : "";
        return shellLine(
            {python_, "-m", "pip", "install", fmt::format("cuda-toolkit[{}]{}", join(extras_, ","), bound)});
    }

    /// The release to install for: NVRTC's, or else the driver's, or else zero.
    int major_ = gpu::driverRelease() / 1000;
    int minor_ = gpu::driverRelease() % 1000 / 10;
    std::string python_ = "python3";
    std::vector<std::filesystem::path> includeFolders_;
    std::vector<std::string> extras_;
    std::string rows_;
};

} // namespace

std::string surveyCuda() {
    return CudaSurvey().rows();
}

} // namespace plateau::commands
