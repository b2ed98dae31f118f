#include "core/run/remote/tasks.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/system.h"

#include <future>

namespace plateau {
namespace {

/// A thread for each card. Its workers are processes as ever.
class DeviceTasks final : public Tasks {
public:
    DeviceTasks(const RunOptions& options, const std::filesystem::path& folder,
                const std::vector<int>& shards, int count) {
        for (const int shard : shards) {
            RunOptions own = taskOptions(options, folder, {shard, count});
            own.request.device = options.request.place.devices.at(static_cast<std::size_t>(shard - 1));
            own.sharers = static_cast<unsigned>(shards.size());
            runs_[shard] =
                std::async(std::launch::async, [own, stop = stop_.get_token()] { runSweep(own, stop); });
        }
    }
    DeviceTasks(const DeviceTasks&) = delete;
    DeviceTasks& operator=(const DeviceTasks&) = delete;
    ~DeviceTasks() override { stop_.request_stop(); }

    std::string activity() override {
        std::size_t busy = 0;
        for (const auto& run : runs_)
            busy += run.second.wait_for(std::chrono::seconds(0)) == std::future_status::ready ? 0 : 1;
        return busy == 0 ? "" : "measuring on " + formatCount(busy, "device");
    }

    void cancel() override { stop_.request_stop(); }

    std::string whyUnfinished(int shard) override {
        try {
            runs_.at(shard).get();
            return "it was stopped";
        } catch (const std::exception& problem) {
            return problem.what();
        }
    }

private:
    std::stop_source stop_;
    std::map<int, std::future<void>> runs_;
};

} // namespace

std::unique_ptr<Tasks> startOnDevices(const RunOptions& options, const std::filesystem::path& folder,
                                      const std::vector<int>& shards, int count) {
    return std::make_unique<DeviceTasks>(options, folder, shards, count);
}

} // namespace plateau
