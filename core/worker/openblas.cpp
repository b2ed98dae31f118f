#include "core/worker/openblas.h"

#include "core/support/files.h"
#include "core/support/shared_library.h"

namespace plateau {
namespace {

SharedLibrary findOpenBlas() {
    // Read as it loads. Its idle threads would spin beside the cells that are timed next.
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    const std::string chosen = environment("PLATEAU_OPENBLAS");
    return SharedLibrary(chosen.empty() ? std::vector<std::string>{"libopenblas.so.0", "libopenblas.so"}
                                        : std::vector{chosen});
}

class OpenBlas final : public HostKernel {
public:
    OpenBlas() { library_.require<void (*)(int)>("openblas_set_num_threads")(1); }

    void run(const Launch& launch, void** arguments) override {
        const Gemm& gemm = launch.gemm.value();
        if (launch.unit.parameters.at(gemm.a).type == ElementType::float64)
            multiply(double_, gemm, arguments);
        else
            multiply(single_, gemm, arguments);
    }

    void describe(const Launch& /*launch*/, protocol::Outcome& outcome) const override {
        outcome.version = library_.require<const char* (*)()>("openblas_get_config")();
#ifdef __x86_64__
        // What it falls back to on a processor that is newer than itself.
        if (library_.require<const char* (*)()>("openblas_get_corename")() == std::string_view("Prescott") &&
            __builtin_cpu_supports("avx2"))
            outcome.reason = "it does not know this processor, and runs code without AVX; upgrade it, or set "
                             "OPENBLAS_CORETYPE to Haswell or SkylakeX";
#endif
    }

private:
    template <typename Real>
    using Function = void (*)(int order, int transposeA, int transposeB, int m, int n, int k, Real alpha,
                              const void* a, int lda, const void* b, int ldb, Real beta, void* c, int ldc);

    template <typename Real>
    static void multiply(Function<Real> function, const Gemm& gemm, void** arguments) {
        // From cblas.h.
        constexpr int rowMajor = 101;
        constexpr int columnMajor = 102;
        constexpr int plain = 111;
        constexpr int transposed = 112;
        function(gemm.rowMajor ? rowMajor : columnMajor, gemm.transposeA ? transposed : plain,
                 gemm.transposeB ? transposed : plain, gemm.m, gemm.n, gemm.k, static_cast<Real>(gemm.alpha),
                 bufferArgument(arguments, gemm.a), gemm.rowMajor == gemm.transposeA ? gemm.m : gemm.k,
                 bufferArgument(arguments, gemm.b), gemm.rowMajor == gemm.transposeB ? gemm.k : gemm.n,
                 static_cast<Real>(gemm.beta), bufferArgument(arguments, gemm.c),
                 gemm.rowMajor ? gemm.n : gemm.m);
    }

    SharedLibrary library_ = findOpenBlas();
    Function<float> single_ = library_.require<Function<float>>("cblas_sgemm");
    Function<double> double_ = library_.require<Function<double>>("cblas_dgemm");
};

} // namespace

std::unique_ptr<Kernel> loadOpenBlas() {
    return std::make_unique<OpenBlas>();
}

} // namespace plateau
