#include "core/run/run.h"

#include "core/run/execute/worker_client.h"
#include "core/run/identity.h"
#include "core/run/remote/relay.h"
#include "core/run/remote/tasks.h"
#include "core/run/resume.h"
#include "core/run/session.h"
#include "core/store/database.h"

#include <algorithm>

namespace plateau {

namespace {

/// Null if the sweep was stopped meanwhile.
std::unique_ptr<Site> connect(const RunRequest& request, ProgressReporter& reporter) {
    const Plan check(request.spec); // A mistake in the spec should not wait for a login.
    reporter.progress.activity = "connecting to " + request.place.host;
    try {
        return openSite(request.place.host, request.place.program, [&] { reporter.beat(); });
    } catch (const Stopped&) {
        return nullptr;
    }
}

} // namespace

Group BuildVariant::mark(Group group) const {
    if (!side.empty())
        group.other[side::key] = side;
    return group;
}

void Session::makePlans(const std::function<void(Spec&)>& adjust) {
    lanes.clear();
    for (const Contender& contender : buildPair.contenders()) {
        Spec spec = contender.spec;
        if (adjust)
            adjust(spec);
        lanes.push_back({std::make_shared<Plan>(std::move(spec)), contender.side, contender.label});
    }
    if (paired())
        lanes.push_back({lanes.front().plan, side::control, lanes.front().label});
    duties = dutiesOf(plan(), request);
    reporter.progress.total =
        duties.size() - static_cast<std::size_t>(std::ranges::count(duties, Duty::none));
}

Sweep Session::makeHeader(const std::vector<Build>& builds, std::vector<Group> groups,
                          const std::map<std::string, std::string>& about) const {
    Sweep header = describeSweep(plan(), request);
    header.groups = std::move(groups);
    for (const auto& [key, text] : about)
        header.about[key] = text;
    buildPair.record(header);
    for (const Build& build : builds)
        if (std::ranges::count(header.builds, build.hash, &Build::hash) == 0)
            header.builds.push_back(build);
    header.about["host"] = site.host();
    header.id = request.basis ? 0 : earlier.id;
    if (earlier.builds.empty())
        return header;

    checkUnchanged(earlier, header);
    const std::string label = earlier.builds.front().label;
    header.builds = earlier.builds;
    header.builds.front().label = request.label.empty() ? label : request.label;
    return header;
}

void Session::begin(const Sweep& header) {
    writer.emplace(request.database, header);
    result.resumed = header.id != 0;
    result.paired = paired();
    result.sweep = reporter.progress.sweep = writer->id();
    reporter.report();
}

void Session::count(bool failed) {
    ++reporter.progress.done;
    reporter.progress.failed += failed ? 1 : 0;
}

RunResult runSweep(RunRequest request, const std::stop_token& stop, const ProgressHandler& onProgress) {
    ProgressReporter reporter(stop, onProgress);
    // Asked in any case, so that a file which is no database is refused before anything runs.
    if (const auto latest = findSweep(request.database, "key", sweepKey(request));
        request.resume && request.sweep == 0)
        request.sweep = latest;
    Sweep earlier;
    if (request.resume && request.sweep != 0) {
        earlier = loadSweep(request.database, request.sweep);
        adoptGrid(request.spec, earlier);
        if (!request.against.any())
            request.against = storedSecondBuild(earlier);
        if (!request.place.any())
            request.place = storedPlacement(earlier);
    }
    if (request.place.slurm || !request.place.devices.empty())
        return runAsTasks(std::move(request), earlier, reporter);
    if (request.basis) {
        earlier = *request.basis;
        adoptGrid(request.spec, earlier);
    }

    const BuildPair buildPair(request);
    const auto site = request.place.host.empty() ? localSite() : connect(request, reporter);
    if (!site)
        return {.stopped = true, .seconds = reporter.seconds()};
    Session session{request, buildPair, *site, reporter, earlier};
    session.makePlans();
    try {
        (request.spec.backend == Backend::command ? runCommandSweep : runKernelSweep)(session);
    } catch (const Stopped&) {
        session.result.stopped = true;
    }
    // Measuring some cells again neither finishes a sweep nor leaves it unfinished.
    const bool whole = request.again.empty() || request.basis ? !session.result.stopped
                                                              : earlier.state == SweepState::finished;
    if (session.writer)
        session.writer->finish(whole ? SweepState::finished : SweepState::stopped);
    session.result.seconds = reporter.seconds();
    return session.result;
}

} // namespace plateau
