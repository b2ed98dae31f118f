#include "gpu/energy_meter.h"

#include "core/support/clock.h"
#include "core/support/shared_library.h"

#include <mutex>
#include <thread>
#include <utility>

namespace plateau::gpu {
namespace {

class NvmlMeter final : public EnergyMeter {
public:
    explicit NvmlMeter(const std::string& id) {
        if (id.starts_with("MIG"))
            throw Error("a card counts its energy only as a whole, and this is a slice of one");
        unsigned long long total = 0;
        if (library_.require<int (*)()>("nvmlInit_v2")() != 0 ||
            library_.require<int (*)(const char*, void**)>("nvmlDeviceGetHandleByUUID")(id.c_str(), &card_) !=
                0 ||
            read_(card_, &total) != 0)
            throw Error("NVML has no energy counter for this card; it needs a Volta or later");
        thread_ = std::jthread([this, total](const std::stop_token& stop) { follow(stop, total); });
    }

    std::vector<protocol::EnergyStep> takeSteps() override {
        const std::scoped_lock lock(mutex_);
        return std::exchange(steps_, {});
    }

private:
    using Read = int (*)(void*, unsigned long long*);

    void follow(const std::stop_token& stop, unsigned long long last) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
            if (unsigned long long total = 0;
                read_(card_, &total) == 0 && std::exchange(last, total) != total) {
                const std::scoped_lock lock(mutex_);
                steps_.push_back({monotonicSeconds(), static_cast<double>(total)});
            }
        }
    }

    SharedLibrary library_{{"libnvidia-ml.so.1"}};
    Read read_ = library_.require<Read>("nvmlDeviceGetTotalEnergyConsumption");
    void* card_ = nullptr;
    std::mutex mutex_;
    std::vector<protocol::EnergyStep> steps_;
    std::jthread thread_;
};

} // namespace

std::unique_ptr<EnergyMeter> watchEnergy(const std::string& card) {
    return std::make_unique<NvmlMeter>(card);
}

} // namespace plateau::gpu
