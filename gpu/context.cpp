#include "gpu/context.h"

#include "core/model/counters.h"
#include "core/support/embedded.h"
#include "gpu/nvrtc_compiler.h"
#include <bit>
#include <cmath>

namespace plateau::gpu {
namespace {

std::string compileHelpers(const std::string& target) {
    const SourceFiles files{{"helpers.cu", std::string(embeddedFile("gpu/helpers.cu").value())}};
    const CodeCache cache;
    cache.putSources(files);
    const CompileUnit unit{.compiler = CompilerKind::nvrtc,
                           .target = target,
                           .sources = sourcesHash(files),
                           .file = "helpers.cu",
                           .entry = "gate"};
    Binary binary = cache.obtain(unit, *makeNvrtc()).binary;
    if (binary.code.empty())
        throw Error("Plateau's own kernels do not compile for {}: {}", target, binary.log);
    return std::move(binary.code);
}

CUevent makeEvent() {
    CUevent event = nullptr;
    PLATEAU_CU(cuEventCreate, &event, CU_EVENT_DEFAULT);
    return event;
}

} // namespace

int cardAttribute(CUdevice card, CUdevice_attribute attribute) {
    int value = 0;
    PLATEAU_CU(cuDeviceGetAttribute, &value, attribute, card);
    return value;
}

std::string cardTarget(CUdevice card) {
    const int major = cardAttribute(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    return fmt::format("sm_{}{}{}", major, cardAttribute(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                       major >= 9 ? "a" : "");
}

Context::Context(CUdevice card)
    : card_(card), stream_(nullptr, PLATEAU_DRIVER(cuStreamDestroy)),
      start_(nullptr, PLATEAU_DRIVER(cuEventDestroy)), stop_(nullptr, PLATEAU_DRIVER(cuEventDestroy)),
      helpers_(nullptr, PLATEAU_DRIVER(cuModuleUnload)), gate_(nullptr, PLATEAU_DRIVER(cuMemFreeHost)),
      crowdBytes_(2 * static_cast<std::size_t>(cardAttribute(card, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE))),
      wideBlocks_(8 * static_cast<unsigned>(cardAttribute(card, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT))) {
    // The primary context is the one that cuBLAS and users' launchers use. It lasts as long as the process.
    CUcontext context = nullptr;
    if (const CUresult result = PLATEAU_DRIVER(cuDevicePrimaryCtxRetain)(&context, card);
        result != CUDA_SUCCESS)
        throw Error("the card cannot be used: {}", describeResult(result));
    PLATEAU_CU(cuCtxSetCurrent, context);
    // A blocking stream, so that a launcher that uses the default stream is still inside the timed region.
    CUstream stream = nullptr;
    PLATEAU_CU(cuStreamCreate, &stream, CU_STREAM_DEFAULT);
    stream_.reset(stream);
    start_.reset(makeEvent());
    stop_.reset(makeEvent());
    CUmodule helpers = nullptr;
    PLATEAU_CU(cuModuleLoadData, &helpers, compileHelpers(cardTarget(card)).data());
    helpers_.reset(helpers);
    void* flags = nullptr;
    PLATEAU_CU(cuMemHostAlloc, &flags, sizeof(GateFlags), CU_MEMHOSTALLOC_DEVICEMAP);
    gate_.reset(static_cast<GateFlags*>(flags));
    result_ = allocate(2 * sizeof(std::uint64_t));
    crowd_ = allocate(crowdBytes_);
    PLATEAU_CU(cuMemsetD8Async, devicePointer(result_.get()), 0, 2 * sizeof(std::uint64_t), stream);
    PLATEAU_CU(cuMemsetD8Async, devicePointer(crowd_.get()), 1, crowdBytes_, stream);
}

DeviceMemory Context::allocate(std::size_t bytes) {
    CUdeviceptr address = 0;
    PLATEAU_CU(cuMemAlloc, &address, bytes);
    return {reinterpret_cast<std::byte*>(address), [](std::byte* memory) {
                PLATEAU_DRIVER(cuMemFree)(devicePointer(memory));
            }};
}

void Context::wait() const {
    if (const CUresult result = PLATEAU_DRIVER(cuStreamSynchronize)(stream()); result != CUDA_SUCCESS)
        throw CellFailure(result == CUDA_ERROR_LAUNCH_TIMEOUT ? Status::timedOut : Status::crashed,
                          describeResult(result), true);
}

template <typename... Args>
void Context::launchHelper(const char* name, bool wide, Args... args) {
    CUfunction function = nullptr;
    PLATEAU_CU(cuModuleGetFunction, &function, helpers_.get(), name);
    std::array<void*, sizeof...(Args)> arguments{static_cast<void*>(&args)...};
    PLATEAU_CU(cuLaunchKernel, function, wide ? wideBlocks_ : 1, 1, 1, wide ? 256 : 1, 1, 1, 0, stream(),
               arguments.data(), nullptr);
}

Context::Timing Context::time(const std::function<void()>& launch, bool gated) {
    constexpr std::uint64_t patienceNs = 200'000'000;
    gate_->opened = 0;
    gate_->gaveUp = 0;
    {
        // Opened however the launch ends, or the stream would be held for the gate's whole patience.
        const std::unique_ptr<GateFlags, void (*)(GateFlags*)> opener(
            gate_.get(), [](GateFlags* flags) { flags->opened = 1; });
        if (gated) {
            CUdeviceptr flags = 0;
            PLATEAU_CU(cuMemHostGetDevicePointer, &flags, gate_.get(), 0);
            launchHelper("gate", false, flags + offsetof(GateFlags, opened),
                         flags + offsetof(GateFlags, gaveUp), patienceNs);
        }
        PLATEAU_CU(cuEventRecord, start_.get(), stream());
        launch();
        // If this fails it is because the kernel has already faulted, which wait() reports.
        PLATEAU_DRIVER(cuEventRecord)(stop_.get(), stream());
    }
    wait();
    // By its first name, since drivers before 12.8 lack the one that cuda.h now asks for.
    static const auto elapsedTime =
        driverLibrary().require<CUresult (*)(float*, CUevent, CUevent)>("cuEventElapsedTime");
    float ms = 0;
    require(elapsedTime(&ms, start_.get(), stop_.get()), "cuEventElapsedTime");
    return {ms, gate_->gaveUp != 0};
}

void Context::flushCache() {
    launchHelper("checksum", true, crowd_.get(), crowdBytes_ / 16, result_.get() + sizeof(std::uint64_t));
}

std::uint64_t Context::takeResult() {
    std::uint64_t result = 0;
    PLATEAU_CU(cuMemcpyDtoHAsync, &result, devicePointer(result_.get()), sizeof result, stream());
    PLATEAU_CU(cuMemsetD8Async, devicePointer(result_.get()), 0, sizeof result, stream());
    wait();
    return result;
}

std::uint64_t Context::checksum(const std::byte* from, std::size_t bytes) {
    launchHelper("checksum", true, from, bytes / 16, result_.get());
    return takeResult();
}

bool Context::matches(const std::byte* got, const std::byte* want, ElementType type, std::size_t count,
                      Tolerance tolerance) {
    if (isFloating(type))
        launchHelper("compareFloating", true, got, want, count, static_cast<int>(type), tolerance.rtol,
                     tolerance.atol, result_.get());
    else if (want != nullptr) // Integers that differ but may pass are left to the host.
        launchHelper("compareBytes", true, got, want, count * elementSize(type), result_.get());
    return takeResult() == 0;
}

std::map<std::string, double> Context::measureLimits() {
    const auto perSecond = [&](double work, const char* helper, auto... arguments) {
        double ms = HUGE_VAL;
        for (int attempt = 0; attempt < 6; ++attempt)
            ms = std::min(
                ms, time([&] { launchHelper(helper, true, arguments..., result_.get()); }, attempt > 0).ms);
        return work / ms * 1e3;
    };
    const double threads = 256.0 * wideBlocks_;
    const auto streaming = [&](std::size_t bytes, std::size_t total) {
        const DeviceMemory memory = allocate(bytes);
        PLATEAU_CU(cuMemsetD8Async, devicePointer(memory.get()), 1, bytes, stream());
        const auto rounds = static_cast<unsigned>(static_cast<double>(total) / 64 / threads) + 1;
        return perSecond(64 * threads * rounds, "stream", memory.get(), static_cast<unsigned>(bytes / 16),
                         rounds);
    };
    // The helper takes sizes that are powers of two.
    const std::size_t cache = std::bit_floor(crowdBytes_ / 2);
    constexpr unsigned steps = 64;
    return {{limit::dram, streaming(16 * cache, 64 * cache)},
            {limit::l2, streaming(cache / 4, 128 * cache)},
            {limit::fp32, perSecond(2 * 512 * steps * threads, "multiplyAdd32", steps, 0.5F)},
            {limit::fp64, perSecond(2 * 512 * steps * threads / 4, "multiplyAdd64", steps / 4, 0.5)}};
}

} // namespace plateau::gpu
