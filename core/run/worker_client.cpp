#include "core/run/worker_client.h"

#include "core/support/clock.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <sys/resource.h>

namespace plateau {

Invocation ownWorker() {
    const auto program = programFolder() / "plateau";
    if (!findProgram(program))
        throw Error("{} is missing; it runs the kernels, and must lie beside this program", program.string());
    return {{program, "worker"}};
}

WorkerClient::WorkerClient(std::function<void()> heartbeat, const Invocation& program)
    : heartbeat_(std::move(heartbeat)), process_(program, true) {
    if (const int theirs = call<protocol::Hello>(protocol::Hello{}).protocol; theirs != protocol::version)
        throw Error("the worker speaks protocol {}, and this program {}; use one version of Plateau for both",
                    theirs, protocol::version);
}

void WorkerClient::lowerPriority() {
    setpriority(PRIO_PROCESS, static_cast<id_t>(process_.pid()), 15);
}

void WorkerClient::post(const protocol::Message& request) {
    process_.send(protocol::encode(request) + "\n"); // If it is dead, waiting for the reply finds out how.
}

protocol::Message WorkerClient::awaitReply(double timeout) {
    process_.errors.clear();
    bool running = false;
    for (Stopwatch waited;;) {
        if (const auto end = process_.output.find('\n'); end != std::string::npos) {
            protocol::Message message = protocol::decode(std::string_view(process_.output).substr(0, end));
            process_.output.erase(0, end + 1);
            if (const auto* failure = std::get_if<protocol::Failure>(&message))
                throw Error("{}", failure->message);
            if (!std::holds_alternative<protocol::Running>(message))
                return message;
            running = std::get<protocol::Running>(message).running;
            waited.restart();
            continue;
        }
        heartbeat_();
        const bool gotMore = process_.read(process_.outputClosed() ? 1 : 20);
        if (const auto exit = gotMore ? std::nullopt : process_.poll(); exit && !process_.read(0))
            lose(Status::crashed, "the worker " + exit->describe());
        const double limit = running ? timeout : patience;
        if (waited.seconds() > limit && process_.output.find('\n') == std::string::npos)
            lose(Status::timedOut, fmt::format("it was still running after {} s", formatExact(limit)));
    }
}

void WorkerClient::lose(Status status, const std::string& reason) {
    constexpr std::size_t mostBytes = 4000;
    process_.kill();
    const std::string_view printed = trim(process_.errors);
    const std::string lastLine = oneLine(printed.substr(printed.rfind('\n') + 1));
    throw WorkerLost(status,
                     status == Status::crashed && !lastLine.empty() ? reason + ": " + lastLine : reason,
                     std::string(lastBytes(printed, mostBytes)));
}

} // namespace plateau
