#include "core/run/run.h"

#include "core/model/shape.h"
#include "core/run/identity.h"
#include "core/run/resume.h"
#include "core/run/session.h"
#include "core/run/worker_client.h"
#include "core/store/database.h"

#include <algorithm>

namespace plateau {

Group Lane::mark(Group group) const {
    if (!side.empty())
        group.other[side::key] = side;
    return group;
}

void Session::makePlans(const std::function<void(Spec&)>& adjust) {
    lanes.clear();
    for (const Contender& contender : contest.contenders()) {
        Spec spec = contender.spec;
        if (adjust)
            adjust(spec);
        lanes.push_back({std::make_shared<Plan>(std::move(spec)), contender.side, contender.label});
    }
    if (paired())
        lanes.push_back({lanes.front().plan, side::control, lanes.front().label});
    monitor.progress.total = request.again.empty() ? plan().cells().size() : repeatedCells().size();
}

std::set<std::size_t> Session::repeatedCells() const {
    const Spec& spec = plan().spec();
    std::set<std::vector<std::uint32_t>> places;
    for (const auto& values : request.again)
        places.insert(placeOf(spec, values));
    const bool everyShape = request.againShape.empty() || spec.shapes.size() == 1;
    std::set<std::size_t> cells;
    for (std::size_t index = 0; !places.empty() && index < plan().cells().size(); ++index)
        if (const PlannedCell& cell = plan().cells()[index];
            places.contains(cell.at) &&
            (everyShape || sameShape(formatShape(spec.shapes[cell.shape]), request.againShape)))
            cells.insert(index);
    return cells;
}

Sweep Session::makeHeader(const std::vector<Build>& builds, std::vector<Group> groups,
                          const std::map<std::string, std::string>& about) const {
    Sweep header = describeSweep(plan(), request);
    header.groups = std::move(groups);
    for (const auto& [key, text] : about)
        header.about[key] = text;
    contest.record(header);
    for (const Build& build : builds)
        if (std::ranges::count(header.builds, build.hash, &Build::hash) == 0)
            header.builds.push_back(build);
    if (earlier.id == 0)
        return header;

    checkUnchanged(earlier, header);
    header.id = earlier.id;
    const std::string label = earlier.builds.front().label;
    header.builds = earlier.builds;
    header.builds.front().label = request.label.empty() ? label : request.label;
    return header;
}

void Session::begin(const Sweep& header) {
    writer.emplace(request.database, header);
    result.resumed = earlier.id != 0;
    result.paired = paired();
    result.sweep = monitor.progress.sweep = writer->id();
    monitor.report();
}

void Session::count(bool failed) {
    ++monitor.progress.done;
    monitor.progress.failed += failed ? 1 : 0;
}

RunResult runSweep(RunRequest request, const std::stop_token& stop, const ProgressHandler& onProgress) {
    Monitor monitor(stop, onProgress);
    // Asked in any case, so that a file which is no database is refused before anything runs.
    if (const auto latest = findSweep(request.database, "key", sweepKey(request));
        request.resume && request.sweep == 0)
        request.sweep = latest;
    Sweep earlier;
    if (request.resume && request.sweep != 0) {
        earlier = loadSweep(request.database, request.sweep);
        adoptGrid(request.spec, earlier);
        if (!request.against.any())
            request.against = storedRival(earlier);
    }
    const Contest contest(request);
    Session session{request, contest, monitor, earlier};
    session.makePlans();
    try {
        (request.spec.backend == Backend::command ? runCommandSweep : runKernelSweep)(session);
    } catch (const Stopped&) {
        session.result.stopped = true;
    }
    // Measuring some cells again neither finishes a sweep nor leaves it unfinished.
    const bool whole =
        request.again.empty() ? !session.result.stopped : earlier.state == SweepState::finished;
    if (session.writer)
        session.writer->finish(whole ? SweepState::finished : SweepState::stopped);
    session.result.seconds = monitor.seconds();
    return session.result;
}

} // namespace plateau
