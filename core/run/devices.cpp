#include "core/run/devices.h"

#include "core/run/worker_client.h"
#include "core/support/system.h"

namespace plateau {

Devices listDevices() {
    try {
        auto list = WorkerClient([] {}).call<protocol::DeviceList>(protocol::ListDevices{});
        return {list.cpu, list.gpus, list.gpuProblem};
    } catch (const Error& problem) {
        return {.cpu = processorModel(), .gpuProblem = problem.what()};
    }
}

} // namespace plateau
