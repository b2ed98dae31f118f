#pragma once

#include "core/worker/device.h"
#include "gpu/driver.h"

#include <functional>

namespace plateau::gpu {

int cardAttribute(CUdevice card, CUdevice_attribute attribute);
/// "sm_90a" for Hopper and later, whose own instructions need the suffix; "sm_80" and so on before.
std::string cardTarget(CUdevice card);

/// A card's primary context with one stream, and the worker's own kernels. All work goes into that stream.
class Context {
public:
    explicit Context(CUdevice card);

    CUdevice card() const { return card_; }
    CUstream stream() const { return stream_.get(); }
    DeviceMemory allocate(std::size_t bytes);
    /// Waits for the stream. An error of the work in it is thrown as a crash that has spent the worker.
    void wait() const;

    struct Timing {
        double ms = 0;
        /// The gate stopped waiting before `launch` returned, so the time is not to be trusted.
        bool gateGaveUp = false;
    };
    /// Times what `launch` queues, between two events. Behind the gate, the card starts on it only once all
    /// is queued, which keeps the host's latency out.
    Timing time(const std::function<void()>& launch, bool gated);

    /// Queues a read of twice the L2's size. Reading leaves clean lines, which the next kernel need not write
    /// back.
    void flushCache();
    std::uint64_t checksum(const std::byte* from, std::size_t bytes);
    bool matches(const std::byte* got, const std::byte* want, ElementType type, std::size_t count,
                 Tolerance tolerance);
    /// The fastest that the card streams from DRAM and from L2, and multiplies and adds, by the names of
    /// `limit`.
    std::map<std::string, double> measureLimits();

private:
    struct GateFlags {
        volatile int opened;
        volatile int gaveUp;
    };

    template <typename... Args>
    void launchHelper(const char* name, bool wide, Args... args);
    std::uint64_t takeResult();

    CUdevice card_;
    Owned<CUstream> stream_;
    Owned<CUevent> start_;
    Owned<CUevent> stop_;
    Owned<CUmodule> helpers_;
    std::unique_ptr<GateFlags, CUresult (*)(void*)> gate_;
    DeviceMemory result_;
    DeviceMemory crowd_;
    std::size_t crowdBytes_;
    unsigned wideBlocks_;
};

} // namespace plateau::gpu
