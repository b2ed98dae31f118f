#include "core/run/run.h"

#include "core/run/identity.h"
#include "core/run/resume.h"
#include "core/run/session.h"
#include "core/run/worker_client.h"
#include "core/store/database.h"

namespace plateau {

void Session::begin(Sweep header) {
    if (earlier.id != 0) {
        checkUnchanged(earlier, header);
        header.id = earlier.id;
        result.resumed = true;
    }
    writer.emplace(request.database, header);
    result.sweep = monitor.progress.sweep = writer->id();
    monitor.report();
}

void Session::count(bool failed) {
    ++monitor.progress.done;
    monitor.progress.failed += failed ? 1 : 0;
}

RunResult runSweep(RunRequest request, const std::stop_token& stop, const ProgressHandler& onProgress) {
    Monitor monitor(stop, onProgress);
    if (request.resume && request.sweep == 0)
        request.sweep = findSweep(request.database, "key", sweepKey(request.spec));
    Sweep earlier;
    if (request.resume && request.sweep != 0) {
        earlier = loadSweep(request.database, request.sweep);
        adoptGrid(request.spec, earlier);
    }
    Plan plan(request.spec);
    monitor.progress.total = plan.cells().size();

    Session session{request, plan, monitor, earlier};
    try {
        (plan.spec().backend == Backend::command ? runCommandSweep : runKernelSweep)(session);
    } catch (const Stopped&) {
        session.result.stopped = true;
    }
    if (session.writer)
        session.writer->finish(session.result.stopped ? SweepState::stopped : SweepState::finished);
    session.result.seconds = monitor.seconds();
    return session.result;
}

} // namespace plateau
