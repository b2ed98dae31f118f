#include "core/support/clock.h"
#include "core/support/hash.h"
#include "core/support/shared_library.h"
#include "core/support/system.h"
#include "core/support/text.h"
#include "core/worker/openblas.h"
#include "core/worker/perf_events.h"
#include "core/worker/verify.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cfenv>
#include <cpuid.h>
#endif

namespace plateau {
namespace {

/// Puts a floating-point mode in force, and on destruction takes note of it and puts the earlier one back.
class FloatMode {
public:
    explicit FloatMode(std::fenv_t& mode) : mode_(mode) {
        std::fegetenv(&outer_);
        std::fesetenv(&mode_);
    }
    FloatMode(const FloatMode&) = delete;
    FloatMode& operator=(const FloatMode&) = delete;
    ~FloatMode() {
        std::fegetenv(&mode_);
        std::fesetenv(&outer_);
    }

private:
    std::fenv_t& mode_;
    std::fenv_t outer_{};
};

/// Loading a library that was built with -ffast-math turns on flush-to-zero, which must hold for that library
/// alone. One that is loaded a second time shares the mode of the first.
std::fenv_t& floatModeOf(const std::filesystem::path& library) {
    static std::map<std::filesystem::path, std::fenv_t> modes;
    const auto [entry, added] = modes.try_emplace(library);
    if (added)
        std::fegetenv(&entry->second);
    return entry->second;
}

class CpuKernel final : public Kernel {
public:
    explicit CpuKernel(const CachedBinary& binary)
        : mode_(floatModeOf(binary.file)), library_([&] {
              const FloatMode own(mode_);
              return SharedLibrary({binary.file}, false);
          }()),
          entry_(library_.require<HostEntry>(binary.binary.symbols.at(0).c_str())) {}

    void run(const Launch& launch, void** arguments) override { time(launch, arguments); }

    std::optional<double> time(const Launch& /*launch*/, void** arguments) override {
        const FloatMode own(mode_);
        try {
            const Stopwatch stopwatch;
            entry_(arguments, nullptr);
            return stopwatch.milliseconds();
        } catch (const std::bad_alloc&) {
            throw CellFailure(Status::launchFailed, "out of memory: the kernel threw std::bad_alloc", true);
        } catch (const std::exception& problem) {
            throw CellFailure(Status::crashed, "the kernel threw: " + oneLine(problem.what()), true);
        }
    }

    void describe(const Launch& /*launch*/, protocol::Outcome& /*outcome*/) const override {}

private:
    std::fenv_t& mode_;
    SharedLibrary library_;
    HostEntry entry_;
};

class CpuDevice final : public Device {
public:
    protocol::DeviceFacts facts() const override {
        DeviceProperties properties{{"cores", usableCores()}};
        for (const auto& [name, key] : {std::pair("l1_bytes", _SC_LEVEL1_DCACHE_SIZE),
                                        {"l2_bytes", _SC_LEVEL2_CACHE_SIZE},
                                        {"l3_bytes", _SC_LEVEL3_CACHE_SIZE}})
            if (const long bytes = sysconf(key); bytes > 0)
                properties[name] = static_cast<double>(bytes);
        return {.model = processorModel(),
                .id = "cpu-" + hostName(),
                .target = processorModel(),
                .properties = properties};
    }
    void start(ReferenceKind /*reference*/) override {}

    std::unique_ptr<Kernel> load(const CachedBinary& binary, CompilerKind /*compiler*/) override {
        return std::make_unique<CpuKernel>(binary);
    }

    /// Between two stretches of forbidden addresses, so that an overrun faults instead of damaging a
    /// neighbour.
    DeviceMemory allocate(std::size_t bytes) override {
        constexpr std::size_t moat = 16 << 20;
        const std::size_t total = bytes + 2 * moat;
        const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
                              static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        void* region = bytes > physical ? MAP_FAILED
                                        : mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (region != MAP_FAILED) {
            DeviceMemory memory(static_cast<std::byte*>(region) + moat,
                                [=](std::byte*) { munmap(region, total); });
            if (mprotect(memory.get(), bytes, PROT_READ | PROT_WRITE) == 0)
                return memory;
        }
        throw std::bad_alloc();
    }

    void upload(std::byte* to, std::string_view bytes) override {
        std::memcpy(to, bytes.data(), bytes.size());
    }
    void download(std::string& to, const std::byte* from, std::size_t bytes) override {
        to.assign(reinterpret_cast<const char*>(from), bytes);
    }
    void copy(std::byte* to, const std::byte* from, std::size_t bytes) override {
        std::memcpy(to, from, bytes);
    }
    void fill(std::byte* to, unsigned char value, std::size_t bytes) override {
        std::memset(to, value, bytes);
    }

    void wait() override {}

    std::uint64_t checksum(const std::byte* from, std::size_t bytes) override {
        return hash64({reinterpret_cast<const char*>(from), bytes});
    }

    bool matches(const std::byte* got, const std::byte* want, ElementType type, std::size_t count,
                 Tolerance tolerance) override {
        return compareElements(got, want, type, count, tolerance).wrong == 0;
    }

    std::unique_ptr<Kernel> loadLibrary(const CompileUnit& /*unit*/) override { return loadOpenBlas(); }

    void encode(const TensorMap& /*map*/, ElementType /*type*/, std::byte* /*buffer*/,
                void* /*to*/) override {
        throw Error("the CPU has no tensor maps");
    }

#ifdef __x86_64__
    void evict(const std::vector<std::span<const std::byte>>& ranges) override {
        // clflushopt overlaps its flushes, and is many times quicker where the processor has it.
        static const bool overlapping = [] {
            unsigned a = 0, b = 0, c = 0, d = 0;
            return __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_CLFLUSHOPT) != 0;
        }();
        for (const auto& range : ranges) {
            for (std::size_t offset = 0; offset < range.size(); offset += 64) {
                if (overlapping)
                    asm volatile("clflushopt %0" : : "m"(range[offset]) : "memory");
                else
                    asm volatile("clflush %0" : : "m"(range[offset]) : "memory");
            }
        }
        asm volatile("mfence" : : : "memory");
    }
#else
    void evict(const std::vector<std::span<const std::byte>>& /*ranges*/) override {
        static const std::string crowd(128 << 20, 'x');
        hash64(crowd);
    }
#endif

    void observe(protocol::Outcome& /*outcome*/) override {}
    std::unique_ptr<Profiler> profiler(const std::vector<std::string>& names) override {
        return perfEvents(names);
    }
};

} // namespace

std::unique_ptr<Device> makeCpuDevice() {
    return std::make_unique<CpuDevice>();
}

} // namespace plateau
