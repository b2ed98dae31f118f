#include "core/run/execute/devices.h"

#include "core/run/execute/worker_client.h"
#include "core/run/remote/program_copy.h"
#include "core/run/remote/relay.h"
#include "core/support/system.h"

namespace plateau {

Devices listDevices(const std::string& host, const std::string& program) {
    try {
        const auto site = openSite(host, program, [] {});
        auto list = WorkerClient([] {}, *site).call<protocol::DeviceList>(protocol::ListDevices{});
        return {list.cpu, list.gpus, list.gpuProblem};
    } catch (const CopyNeeded& need) {
        return {.gpuProblem = need.cause, .needsCopy = true};
    } catch (const Error& problem) {
        return {.cpu = host.empty() ? processorModel() : "", .gpuProblem = problem.what()};
    }
}

} // namespace plateau
