#include "gpu/cupti.h"

#include "gpu/toolkit.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace plateau::gpu {
namespace {

// From CUPTI's headers, which many installs lack. python/plateau/_cupti.py makes the same calls.
constexpr std::uint64_t rangeProfilerType = 0;
constexpr std::uint64_t userRange = 2;
constexpr std::uint64_t userReplay = 3;
/// Counters, ratios and throughputs.
constexpr std::uint64_t metricTypes = 3;

/// A last field that is shorter than a word.
struct Short {
    std::uint64_t value = 0;
    std::size_t bytes = 0;
};

template <typename Field>
std::uint64_t wordOf(Field field) {
    if constexpr (std::is_pointer_v<Field>)
        return reinterpret_cast<std::uint64_t>(field);
    else if constexpr (std::is_same_v<Field, Short>)
        return field.value;
    else
        return static_cast<std::uint64_t>(field);
}

template <typename Field>
std::size_t bytesOf(Field field) {
    if constexpr (std::is_same_v<Field, Short>)
        return field.bytes;
    return sizeof(std::uint64_t);
}

class RangeProfiler final : public Profiler {
public:
    RangeProfiler(const Context& context, const std::vector<std::string>& wanted) {
        CUcontext current = nullptr;
        PLATEAU_CU(cuCtxGetCurrent, &current);
        call("ProfilerInitialize");
        const auto chip = call("DeviceGetChipName", context.card(), 0).back();
        std::vector<char> available(call("ProfilerGetCounterAvailability", current, 0, 0)[1]);
        call("ProfilerGetCounterAvailability", current, available.size(), available.data());
        host_ = call("ProfilerHostInitialize", rangeProfilerType, chip, available.data(), 0).back();
        keepKnown(wanted);
        call("ProfilerHostConfigAddMetrics", host_, names_.data(), names_.size());
        config_.resize(call("ProfilerHostGetConfigImageSize", host_, 0).back());
        call("ProfilerHostGetConfigImage", host_, config_.size(), config_.data());
        profiler_ = call("RangeProfilerEnable", current, 0).back();
    }
    RangeProfiler(const RangeProfiler&) = delete;
    RangeProfiler& operator=(const RangeProfiler&) = delete;
    ~RangeProfiler() override {
        try {
            call("RangeProfilerDisable", profiler_);
            call("ProfilerHostDeinitialize", host_);
        } catch (const Error& problem) {
            std::fputs(problem.what(), stderr);
        }
    }

    /// The range is all that `run` queues, however many kernels that is.
    std::map<std::string, double> count(const Step& restore, const Step& run) override {
        std::vector<char> data(
            call("RangeProfilerGetCounterDataSize", profiler_, names_.data(), names_.size(), 1, 1, 0).back());
        call("RangeProfilerCounterDataImageInitialize", profiler_, data.size(), data.data());
        constexpr std::uint64_t oneLevel = 1U | 1U << 16U;
        call("RangeProfilerSetConfig", profiler_, config_.size(), config_.data(), data.size(), data.data(),
             userRange | userReplay << 32U, 1, oneLevel, 0, Short{1, 2});
        for (bool done = false; !done;) {
            restore();
            call("RangeProfilerStart", profiler_);
            call("RangeProfilerPushRange", profiler_, "launch");
            run();
            call("RangeProfilerPopRange", profiler_);
            done = call("RangeProfilerStop", profiler_, 0, 0, Short{0, 1}).back() != 0;
        }
        call("RangeProfilerDecodeData", profiler_, 0);
        std::vector<double> values(names_.size());
        call("ProfilerHostEvaluateToGpuValues", host_, data.data(), data.size(), 0, names_.data(),
             names_.size(), values.data());
        std::map<std::string, double> counts;
        for (std::size_t i = 0; i < values.size(); ++i)
            if (std::isfinite(values[i]))
                counts[metrics_[i]] = values[i];
        return counts;
    }

private:
    /// Each function takes one struct: its size, a null pointer and these fields. Returns them as they end.
    template <typename... Fields>
    std::array<std::uint64_t, sizeof...(Fields)> call(const std::string& name, Fields... fields) const {
        const auto function = library_.find<int (*)(void*)>(("cupti" + name).c_str());
        if (function == nullptr)
            throw Error("this CUPTI is older than 12.6");
        std::array<std::uint64_t, sizeof...(Fields) + 2> words{(16 + ... + bytesOf(fields)), 0,
                                                               wordOf(fields)...};
        if (const int status = function(words.data()); status != 0) {
            const char* text = "an error";
            library_.require<int (*)(int, const char**)>("cuptiGetResultString")(status, &text);
            throw Error("cupti{} gave {}", name, text);
        }
        std::array<std::uint64_t, sizeof...(Fields)> after{};
        std::copy(words.begin() + 2, words.end(), after.begin());
        return after;
    }

    void keepKnown(const std::vector<std::string>& wanted) {
        std::set<std::string_view> known;
        for (std::uint64_t type = 0; type < metricTypes; ++type) {
            const auto fields = call("ProfilerHostGetBaseMetrics", host_, type, 0, 0);
            const std::span listed(reinterpret_cast<const char* const*>(fields[2]), fields[3]);
            known.insert(listed.begin(), listed.end());
        }
        std::ranges::copy_if(wanted, std::back_inserter(metrics_), [&](std::string_view name) {
            return known.contains(name.substr(0, name.find('.')));
        });
        std::ranges::transform(metrics_, std::back_inserter(names_), [](auto& name) { return name.c_str(); });
    }

    SharedLibrary library_ = loadToolkitLibrary("cupti");
    std::uint64_t host_ = 0;
    std::uint64_t profiler_ = 0;
    std::vector<std::string> metrics_;
    /// The same, for CUPTI.
    std::vector<const char*> names_;
    std::vector<char> config_;
};

} // namespace

std::unique_ptr<Profiler> cuptiProfiler(const Context& context, const std::vector<std::string>& metrics) {
    return std::make_unique<RangeProfiler>(context, metrics);
}

} // namespace plateau::gpu
