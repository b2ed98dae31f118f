#pragma once

#include "core/support/error.h"
#include "core/worker/compile/code_cache.h"
#include "core/worker/protocol.h"

#include <functional>
#include <span>

namespace plateau {

/// A failure that belongs to one cell. The sweep goes on.
struct CellFailure : Error {
    /// `spent` where the worker can run nothing more, as after an illegal access.
    CellFailure(Status failure, const std::string& reason, bool spentWorker = false)
        : Error("{}", reason), status(failure), spent(spentWorker) {}

    Status status;
    bool spent;
};

/// Memory on a device. The host must not read through it.
using DeviceMemory = std::shared_ptr<std::byte>;

struct Tolerance {
    double rtol = 0;
    double atol = 0;
    /// Where neighbouring right values are larger than most, they widen `atol`: those below this size do.
    double widenedBelow = 0;
};

/// Loaded code. `arguments` holds the address of each argument's value.
class Kernel {
public:
    virtual ~Kernel() = default;

    /// Comes before every launch, and is not timed.
    virtual void setUp(const Launch& /*launch*/, void** /*arguments*/) {}
    /// Launches once, and waits.
    virtual void run(const Launch& launch, void** arguments) = 0;
    /// Launches once, and need not wait.
    virtual void enqueue(const Launch& launch, void** arguments) { run(launch, arguments); }
    /// The milliseconds of one launch, without the cost of starting it. Empty if this try must be repeated.
    virtual std::optional<double> time(const Launch& launch, void** arguments) = 0;
    /// Fills in registers, memory and occupancy, as far as they are known.
    virtual void describe(const Launch& launch, protocol::Outcome& outcome) const = 0;
};

/// The buffer that an entry of a kernel's `arguments` stands for.
inline void* bufferArgument(void** arguments, std::size_t position) {
    return *static_cast<void**>(arguments[position]);
}

/// Holds a device's hardware counters for as long as it lives.
class Profiler {
public:
    using Step = std::function<void()>;

    virtual ~Profiler() = default;
    /// What `run` adds to each counter. It may need several passes, with `restore` before each.
    virtual std::map<std::string, double> count(const Step& restore, const Step& run) = 0;
};

/// What measuring needs of a GPU or a CPU. Failures of the user's code are thrown as CellFailure.
class Device {
public:
    virtual ~Device() = default;

    virtual protocol::DeviceFacts facts() const = 0;
    /// Gets ready for the calls below.
    virtual void start(ReferenceKind reference) = 0;
    virtual std::unique_ptr<Kernel> load(const CachedBinary& binary, CompilerKind compiler) = 0;
    /// The vendor's GEMM. Throws Error where it is not installed.
    virtual std::unique_ptr<Kernel> loadLibrary(const CompileUnit& unit) = 0;
    /// Writes the descriptor of a buffer to `to`.
    virtual void encode(const TensorMap& map, ElementType type, std::byte* buffer, void* to) = 0;

    /// Aligned to at least 256 bytes.
    virtual DeviceMemory allocate(std::size_t bytes) = 0;
    virtual void upload(std::byte* to, std::string_view bytes) = 0;
    virtual void download(std::string& to, const std::byte* from, std::size_t bytes) = 0;
    virtual void copy(std::byte* to, const std::byte* from, std::size_t bytes) = 0;
    virtual void fill(std::byte* to, unsigned char value, std::size_t bytes) = 0;

    /// Returns once the copies and fills so far have ended; they may run behind the calls.
    virtual void wait() = 0;

    /// `bytes` is a multiple of 16.
    virtual std::uint64_t checksum(const std::byte* from, std::size_t bytes) = 0;
    /// True only if every element passes. Without `want`, whether none is NaN.
    virtual bool matches(const std::byte* got, const std::byte* want, ElementType type, std::size_t count,
                         Tolerance tolerance) = 0;

    /// Pushes these ranges out of the caches.
    virtual void evict(const std::vector<std::span<const std::byte>>& ranges) = 0;
    /// Fills in the conditions of the moment.
    virtual void observe(protocol::Outcome& outcome) = 0;
    /// For those of the counters that it has. Throws Error where it cannot count.
    virtual std::unique_ptr<Profiler> profiler(const std::vector<std::string>& names) = 0;
    /// Tells an outside profiler to start or to stop.
    virtual void trace(bool /*on*/) {}
};

std::unique_ptr<Device> makeCpuDevice();

} // namespace plateau
