// Finding CUDA's libraries in a toolkit and in NVIDIA's wheels. Stand-ins play the libraries and the driver.

#include "core/support/text.h"
#include "gpu/toolkit.h"
#include "tests/support/paths.h"
#include "tests/support/sandbox.h"

#include <gmock/gmock.h>

namespace plateau::test {
namespace {

class CudaLibraries : public testing::Test {
protected:
    void SetUp() override {
        if (!findProgram("python3"))
            GTEST_SKIP() << "this needs python3";
        box.writeScript("python", R"(PYTHONPATH=${0%/*}/site exec python3 -S "$@")");
        box.variables["PLATEAU_PYTHON"] = box / "python";
    }

    void addLibrary(const std::string& file, const std::string& functions = "") const {
        box.write(file, "");
        box.write("library.cpp", "extern \"C\" {" + functions + "}");
        ASSERT_TRUE(runProgram({{"c++", "-shared", "-fPIC", box / "library.cpp", "-o", box / file}})
                        .exit.succeeded());
    }

    /// With single spaces, and paths that start at the sandbox.
    std::string doctor() const {
        auto words = split(replaceAll(box.plateau({"doctor"}).output, (box / "").string(), ""), ' ');
        std::erase(words, "");
        return join(words, " ");
    }

    Sandbox box;
};

TEST_F(CudaLibraries, EachLayoutIsSearchedAndAToolkitComesFirst) {
    const std::map<std::string, std::string> files{{"shared", "site/nvidia/cu13/lib/libshared.so.13"},
                                                   {"apart", "site/nvidia/apart/lib/libapart.so.12"},
                                                   {"named", "site/nvidia/cuda_named/lib/libnamed.so.12"},
                                                   {"extra", "cuda/extras/CUPTI/lib64/libextra.so.12"}};
    for (const auto& entry : files)
        addLibrary(entry.second);
    addLibrary("site/nvidia/cu13/lib/libextra.so.13");
    // In a new process, since Python is asked only once.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto search = [&] {
        setenv("PLATEAU_PYTHON", (box / "python").c_str(), 1);
        setenv("CUDA_HOME", (box / "cuda").c_str(), 1);
        int wrong = 0;
        for (const auto& [name, file] : files)
            wrong += gpu::loadToolkitLibrary(name).path() == box / file ? 0 : 1;
        std::filesystem::remove_all(box / "");
        _exit(wrong);
    };
    if (gpu::driverRelease() > 0 && gpu::driverRelease() < 13000)
        GTEST_SKIP() << "this driver rules out CUDA 13";
    EXPECT_EXIT(search(), testing::ExitedWithCode(0), "");
}

TEST_F(CudaLibraries, TheDoctorNamesWhatWheelsHoldAndOneCommandForTheRest) {
    using testing::AllOf;
    using testing::HasSubstr;
    addLibrary("driver/libcuda.so.1", "int cuDriverGetVersion(int* version) { *version = 12090; return 0; }");
    box.variables["LD_LIBRARY_PATH"] = box / "driver";
    const std::string bare = doctor();
    if (bare.find("ok NVRTC") != std::string::npos || std::filesystem::exists("/usr/include/cuda_fp16.h"))
        GTEST_SKIP() << "this machine's own CUDA 12 comes before wheels";
    EXPECT_THAT(bare, HasSubstr(" -m pip install 'cuda-toolkit[nvrtc,cudart,cccl,nvcc,cublas,cupti]<12.10'"));

    addLibrary("site/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
               "int nvrtcVersion(int* major, int* minor) { *major = 12; *minor = 8; return 0; }");
    addLibrary("site/nvidia/cublas/lib/libcublas.so.12",
               "int cublasGetProperty(int part, int* value) { *value = 12 - part; return 0; }");
    box.write("site/nvidia/cuda_runtime/include/cuda_fp16.h", "");
    box.write("site/nvidia/cuda_cccl/include/cuda/std/type_traits", "");
    box.variables["CUDA_HOME"] = box / "cuda";
    addLibrary("cuda/extras/CUPTI/lib64/libcupti.so.12");
    EXPECT_THAT(doctor(),
                AllOf(HasSubstr("ok NVRTC NVRTC 12.8, site/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"),
                      HasSubstr("ok CUDA headers site/nvidia/cuda_runtime/include"),
                      HasSubstr("ok CCCL headers site/nvidia/cuda_cccl/include"),
                      HasSubstr("ok cuBLAS cuBLAS 12.11.10, site/nvidia/cublas/lib"),
                      HasSubstr("12.6 or later, and cuda/extras/CUPTI/lib64/libcupti.so.12 is older"),
                      HasSubstr("pip install 'cuda-toolkit[nvcc,cupti]<12.9'")));

    box.write("site/nvidia/cuda_nvcc/include/crt/mma.h", "");
    addLibrary("site/nvidia/cuda_cupti/lib/libcupti.so.12", "void cuptiRangeProfilerEnable() {}");
    EXPECT_THAT(doctor(), AllOf(HasSubstr("ok CUPTI site/nvidia/cuda_cupti/lib/libcupti.so.12"),
                                testing::Not(HasSubstr("pip install"))));
}

TEST_F(CudaLibraries, PythonLoadsTheHelpersThatLieBesideCupti) {
    // No toolkit has this version, so only the stand-in can be found.
    addLibrary("cuda/lib64/libcupti.so.99");
    addLibrary("cuda/lib64/libnvperf_host.so");
    box.write("load.py", "import os, sys\n"
                         "os.environ['CUDA_HOME'], sys.path[0] = sys.argv[1:]\n"
                         "from plateau._cupti import open_library\n"
                         "open_library(99)\n"
                         "print(open('/proc/self/maps').read())\n");
    const auto ran = runProgram({{"python3", "-B", box / "load.py", box / "cuda", projectFile("python")}});
    EXPECT_THAT(ran.output, testing::HasSubstr(box / "cuda/lib64/libnvperf_host.so")) << ran.errors;
}

} // namespace
} // namespace plateau::test
