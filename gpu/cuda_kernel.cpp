#include "gpu/cuda_kernel.h"

#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau::gpu {
namespace {

class GlobalFunction final : public StreamKernel {
public:
    GlobalFunction(Context& context, const Binary& binary)
        : StreamKernel(context), module_(nullptr, PLATEAU_DRIVER(cuModuleUnload)) {
        CUmodule module = nullptr;
        PLATEAU_CU(cuModuleLoadData, &module, binary.code.data());
        module_.reset(module);
        PLATEAU_CU(cuModuleGetFunction, &function_, module, binary.symbol.c_str());
    }

    void describe(const Launch& launch, protocol::Outcome& outcome) const override {
        checkSignature(launch.unit.parameters);
        outcome.measure(fact::registers, attribute(CU_FUNC_ATTRIBUTE_NUM_REGS));
        outcome.measure(fact::sharedBytes, attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) +
                                               static_cast<double>(launch.sharedBytes));
        outcome.measure(fact::localBytes, attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES));
        const double threads = threadsOf(launch);
        outcome.measure(fact::threadsPerBlock, threads);
        outcome.measure(fact::blocksInGrid,
                        static_cast<double>(launch.grid[0]) * launch.grid[1] * launch.grid[2]);
        if (!allowShared(launch))
            return;
        int blocks = 0;
        if (int size = 0; PLATEAU_DRIVER(cuOccupancyMaxPotentialBlockSize)(
                              &blocks, &size, function_, nullptr, launch.sharedBytes, 0) == CUDA_SUCCESS &&
                          size > 0) {
            outcome.measure(fact::suggestedGrids, blocks);
            outcome.measure(fact::suggestedBlocks, size);
        }
        if (threads > attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) ||
            PLATEAU_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(
                &blocks, function_, static_cast<int>(threads), launch.sharedBytes) != CUDA_SUCCESS)
            return;
        outcome.measure(fact::blocksPerSm, blocks);
        outcome.measure(
            fact::occupancy,
            blocks * std::ceil(threads / 32) * 32 /
                cardAttribute(context().card(), CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR));
    }

private:
    static double threadsOf(const Launch& launch) {
        return static_cast<double>(launch.block[0]) * launch.block[1] * launch.block[2];
    }

    int attribute(CUfunction_attribute which) const {
        int value = 0;
        PLATEAU_CU(cuFuncGetAttribute, &value, which, function_);
        return value;
    }

    /// The driver would read a wrong list of arguments without a word. From 12.4 on it can tell their sizes.
    void checkSignature(const std::vector<Parameter>& parameters) const {
        static const auto parameterInfo =
            driverLibrary().find<CUresult (*)(CUfunction, std::size_t, std::size_t*, std::size_t*)>(
                "cuFuncGetParamInfo");
        if (parameterInfo == nullptr)
            return;
        std::size_t count = 0;
        for (std::size_t offset = 0, size = 0;
             parameterInfo(function_, count, &offset, &size) == CUDA_SUCCESS; ++count) {
            if (count >= parameters.size())
                continue;
            const ArgumentRole role = parameters[count].role;
            const std::size_t given = isBuffer(role)                 ? sizeof(void*)
                                      : role == ArgumentRole::scalar ? elementSize(parameters[count].type)
                                                                     : tensorMapBytes;
            if (size != given)
                throw CellFailure(
                    Status::launchFailed,
                    fmt::format("the kernel's parameter {} has {} bytes, but the spec's argument has {}",
                                count + 1, size, given));
        }
        if (count != parameters.size())
            throw CellFailure(Status::launchFailed,
                              fmt::format("the kernel takes {}, but the spec gives {}",
                                          formatCount(count, "argument"), parameters.size()));
    }

    /// More than 48 KiB must be asked for.
    bool allowShared(const Launch& launch) const {
        const auto bytes = static_cast<int>(launch.sharedBytes);
        return bytes <= attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) ||
               PLATEAU_DRIVER(cuFuncSetAttribute)(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                  bytes) == CUDA_SUCCESS;
    }

    CUresult start(const Launch& launch, void** arguments) const {
        const auto& [grid, block, cluster] = std::tie(launch.grid, launch.block, launch.cluster);
        const std::uint32_t blocksInCluster = cluster[0] * cluster[1] * cluster[2];
        if (blocksInCluster == 1)
            return PLATEAU_DRIVER(cuLaunchKernel)(function_, grid[0], grid[1], grid[2], block[0], block[1],
                                                  block[2], launch.sharedBytes, context().stream(), arguments,
                                                  nullptr);
        if (cardAttribute(context().card(), CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) == 0)
            throw CellFailure(Status::launchFailed,
                              "the card has no clusters; they need compute capability 9.0");
        if (blocksInCluster > 8) // The most that every such card takes unasked.
            PLATEAU_DRIVER(cuFuncSetAttribute)
        (function_, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
        CUlaunchAttribute size{.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
        size.value.clusterDim = {cluster[0], cluster[1], cluster[2]};
        const CUlaunchConfig config{
            grid[0], grid[1], grid[2], block[0], block[1], block[2], launch.sharedBytes, context().stream(),
            &size,   1};
        return PLATEAU_DRIVER(cuLaunchKernelEx)(&config, function_, arguments, nullptr);
    }

    void enqueue(const Launch& launch, void** arguments) override {
        if (!allowShared(launch))
            throw CellFailure(
                Status::launchFailed,
                fmt::format("it needs {} of shared memory, and the card gives a block {}",
                            formatBytes(attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) +
                                        static_cast<double>(launch.sharedBytes)),
                            formatBytes(cardAttribute(
                                context().card(), CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN))));
        const CUresult result = start(launch, arguments);
        if (result == CUDA_SUCCESS)
            return;
        std::string reason = describeResult(result);
        if (const int most = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK); threadsOf(launch) > most)
            reason +=
                fmt::format(": the block has {} threads, and this kernel allows {}", threadsOf(launch), most);
        // These two leave the context as it was. After any other, a fresh worker is the safe course.
        throw CellFailure(Status::launchFailed, reason,
                          result != CUDA_ERROR_INVALID_VALUE && result != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    }

    Owned<CUmodule> module_;
    CUfunction function_ = nullptr;
};

/// The greatest number that ptxas -v printed just before `words`, over all the kernels of a library.
std::optional<double> greatestBefore(const std::string& log, std::string_view words) {
    std::optional<double> greatest;
    for (auto at = log.find(words); at != std::string::npos && at > 0; at = log.find(words, at + 1)) {
        const auto start = log.find_last_not_of("0123456789", at - 1) + 1;
        if (const auto number = parseNumber(std::string_view(log).substr(start, at - start)))
            greatest = std::max(greatest.value_or(0), *number);
    }
    return greatest;
}

class HostLauncher final : public StreamKernel {
public:
    // Permanent, because a library's CUDA runtime cannot safely be unloaded.
    HostLauncher(Context& context, const CachedBinary& binary)
        : StreamKernel(context), library_({binary.file}),
          entry_(library_.require<HostEntry>(binary.binary.symbol.c_str())), log_(binary.binary.log) {}

    /// Dynamic shared memory and occupancy are the launcher's secret.
    void describe(const Launch& /*launch*/, protocol::Outcome& outcome) const override {
        outcome.measure(fact::registers, greatestBefore(log_, " registers"));
        outcome.measure(fact::localBytes, greatestBefore(log_, " bytes stack frame"));
    }

private:
    void enqueue(const Launch& /*launch*/, void** arguments) override {
        const char* problem = nullptr;
        try {
            problem = entry_(arguments, context().stream());
        } catch (const std::exception& thrown) {
            throw CellFailure(Status::launchFailed, "the launcher threw: " + oneLine(thrown.what()), true);
        }
        if (problem != nullptr) {
            context().wait(); // A fault of a kernel that did start is the truer cause.
            throw CellFailure(Status::launchFailed, problem);
        }
    }

    SharedLibrary library_;
    HostEntry entry_;
    std::string log_;
};

} // namespace

std::unique_ptr<Kernel> loadKernel(Context& context, const CachedBinary& binary, CompilerKind compiler) {
    if (compiler == CompilerKind::nvrtc)
        return std::make_unique<GlobalFunction>(context, binary.binary);
    return std::make_unique<HostLauncher>(context, binary);
}

} // namespace plateau::gpu
