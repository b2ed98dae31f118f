#include "core/run/execute/command_lane.h"

#include "core/formats/table/status_words.h"
#include "core/model/shape.h"
#include "core/run/execute/command_line.h"
#include "core/run/resume.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

std::string endOf(std::string_view text) {
    return std::string(lastBytes(text, 8000));
}

/// The card that a command sees, as CUDA_VISIBLE_DEVICES names it.
std::string visibleDevice(const RunRequest& request) {
    const std::string outer = request.place.host.empty() ? environment("CUDA_VISIBLE_DEVICES") : "";
    if (!request.ownsDevice || outer.empty())
        return request.ownsDevice ? std::to_string(request.device) : outer;
    const auto cards = split(outer, ',');
    if (request.device >= std::ssize(cards))
        throw Error("there is no GPU {}; CUDA_VISIBLE_DEVICES leaves {}, numbered from 0", request.device,
                    cards.size());
    return cards[static_cast<std::size_t>(request.device)];
}

std::string whyItFailed(std::string_view what, const Finished& finished) {
    const auto lines = split(trim(finished.errors.empty() ? finished.output : finished.errors), '\n');
    const auto error =
        std::ranges::find_if(lines, [](const auto& line) { return line.find("error") != std::string::npos; });
    const std::string said = oneLine(error != lines.end() ? *error : lines.back());
    return fmt::format("{} {}{}", what, finished.exit.describe(), said.empty() ? "" : ": " + said);
}

} // namespace

CommandLane::CommandLane(Session& session, std::size_t position, const Build& build, BinaryLedger& ledger,
                         UndecidedCells& doubts)
    : session_(session), position_(position), lane_(session.lanes[position]), spec_(lane_.plan->spec()),
      ledger_(ledger), doubts_(doubts), reader_(spec_),
      blank_(lane_.mark({.build = build.hash,
                         .askedShape = spec_.command.shape.empty() ? formatShape(spec_.shapes.front())
                                                                   : spec_.command.shape,
                         .dimensions = join(spec_.dimensions, ","),
                         .metric = {.unit = spec_.command.unit.empty() ? "" : "ms"}})) {
    const bool remote = !session.request.place.host.empty();
    checkCommand(spec_, !remote);
    if (remote)
        checkSameFiles(build);
}

/// The build's hash was taken here, but the command runs in the same folder of another machine.
void CommandLane::checkSameFiles(const Build& build) {
    const std::string& host = session_.request.place.host;
    if (!worker().call<Finished>(protocol::RunCommand{{{"test", "-d", spec_.folder}}}).exit.succeeded())
        throw Error("a command is not copied to {0}, and it has no folder {1} to run in; put the project "
                    "there, or run Plateau on {0}",
                    host, spec_.folder.string());
    for (const auto& [part, hash] : build.parts)
        if (part.starts_with("file ") &&
            worker().call<protocol::FileFacts>(protocol::InspectFile{spec_.folder / part.substr(5)})
                    .codeHash != hash)
            throw Error("{} on {} is missing or differs from the one here; a command is not copied, so bring "
                        "it up to date",
                        (spec_.folder / part.substr(5)).string(), host);
}

void CommandLane::checkSameProgram() {
    const Sweep& earlier = session_.earlier;
    const auto verified = std::ranges::find_if(earlier.rows, [&](const Row& row) {
        return row.facts().buildVerified && lane_.owns(earlier.groups[row.group]);
    });
    if (verified == earlier.rows.end())
        return;
    const PlannedCell cell{.at = verified->at};
    session_.reporter.progress.activity = "checking that " + tileText(spec_, cell) + " still builds the same";
    const Attempt attempt = tryCell(cell);
    if (attempt.facts.buildVerified && attempt.facts.codeHash != verified->facts().codeHash)
        refuseResume(earlier, {fmt::format("{} now has other machine code for the tile {}",
                                           spec_.command.binary, tileText(spec_, cell))});
}

std::vector<std::size_t> CommandLane::takeStock() {
    const Sweep& earlier = session_.earlier;
    const auto& cells = lane_.plan->cells();
    std::map<std::vector<std::uint32_t>, std::size_t> indices;
    for (std::size_t index = 0; index < cells.size(); ++index)
        indices[cells[index].at] = index;
    // The runs of a cell are told apart by their times, which all rows of one run share.
    std::vector<std::set<std::string>> runs(cells.size());
    std::set<std::size_t> measured;
    std::string latest;
    for (const auto& row : earlier.rows) {
        const auto found = indices.find(row.at);
        if (found == indices.end() || !lane_.owns(earlier.groups[row.group]))
            continue;
        runs[found->second].insert(row.facts().takenAt);
        if (row.status != Status::ok)
            continue;
        measured.insert(found->second);
        noteTimes(found->second, earlier.groups[row.group], row);
        if (row.facts().buildVerified)
            ledger_.remember(tileText(spec_, {.at = row.at}, true), row.facts().codeHash);
        if (std::exchange(latest, row.facts().takenAt) != row.facts().takenAt)
            printed_.clear();
        printed_.push_back(earlier.groups[row.group]);
    }
    std::vector<std::size_t> counts;
    for (const auto& times : runs) {
        if (!times.empty() && !measured.contains(counts.size()))
            failed_.insert(counts.size());
        counts.push_back(times.size());
    }
    return counts;
}

void CommandLane::prune(std::size_t cell) {
    if (const std::string& reason = lane_.plan->cells()[cell].skipped; !reason.empty() && wants(cell))
        store(cell, {.status = Status::pruned, .facts = {.reason = reason, .takenAt = timestamp()}});
}

bool CommandLane::run(std::size_t cell, bool mayWait) {
    const PlannedCell& planned = lane_.plan->cells()[cell];
    session_.reporter.progress.activity =
        "running " + tileText(spec_, planned) + (lane_.side.empty() ? "" : " (" + lane_.label + ")");
    Attempt attempt = tryCell(planned);
    if (attempt.undecided && mayWait)
        return false;
    store(cell, std::move(attempt));
    return true;
}

void CommandLane::noteTimes(std::size_t cell, const Group& group, const Row& row) {
    // What one process prints is one try, however many samples lie behind it.
    if (session_.paired() && row.status == Status::ok)
        doubts_.record(cell, position_, row.given ? row.given->median : median(row.samples),
                       group.kernel + " " + group.shape);
}

WorkerClient& CommandLane::worker() {
    return worker_ ? *worker_ : worker_.emplace([this] { session_.reporter.beat(); }, session_.site);
}

Finished CommandLane::execute(const PlannedCell& cell, const std::vector<std::string>& words) {
    Invocation invocation = invocationFor(*lane_.plan, cell, words);
    if (session_.request.ownsDevice)
        invocation.variables["CUDA_VISIBLE_DEVICES"] = visibleDevice(session_.request);
    auto finished = worker().call<Finished>(protocol::RunCommand{invocation}, spec_.timing.timeout);
    waitIfTerminated(finished.exit, [this] { session_.reporter.beat(); });
    return finished;
}

CommandLane::Attempt CommandLane::tryCell(const PlannedCell& cell) {
    const std::string binary = spec_.command.binary.empty()
                                   ? ""
                                   : (spec_.folder / lane_.plan->fillIn(spec_.command.binary, cell)).string();
    const auto inspect = [&] {
        return binary.empty() ? protocol::FileFacts{}
                              : worker().call<protocol::FileFacts>(protocol::InspectFile{binary});
    };
    const protocol::FileFacts before = inspect();
    Attempt attempt;
    try {
        buildAndRun(cell, attempt);
    } catch (const WorkerLost& lost) {
        worker_.reset();
        attempt = {.status = lost.status, .facts = {.reason = lost.what(), .log = lost.log}};
    }
    attempt.facts.takenAt = timestamp();
    if (session_.request.shard.count > 1) {
        const std::string card = visibleDevice(session_.request);
        attempt.facts.deviceId = session_.site.host() + (card.empty() ? "" : " GPU " + card);
    }
    if (!binary.empty())
        judgeBinary(cell, binary, before, inspect(), attempt);
    return attempt;
}

void CommandLane::buildAndRun(const PlannedCell& cell, Attempt& attempt) {
    Facts& facts = attempt.facts;
    if (!spec_.command.build.empty()) {
        const Stopwatch stopwatch;
        const Finished built = execute(cell, spec_.command.build);
        facts.compileMs = stopwatch.milliseconds();
        facts.log = endOf(built.output + built.errors);
        if (!built.exit.succeeded()) {
            attempt.status = Status::compileFailed;
            facts.reason = whyItFailed("the build", built);
            return;
        }
    }
    const Finished ran = execute(cell, spec_.command.run);
    attempt.results = reader_.read(ran.output, ran.errors);
    if (!ran.exit.succeeded()) {
        attempt.status = Status::crashed;
        facts.reason = whyItFailed("the command", ran);
    } else if (attempt.results.empty()) {
        attempt.status = Status::launchFailed;
        facts.reason = "the command printed " + reader_.expectation();
    }
    facts.log += endOf(attempt.status != Status::ok || session_.request.explain ? ran.output + ran.errors
                                                                                : ran.errors);
}

void CommandLane::judgeBinary(const PlannedCell& cell, const std::string& path,
                              const protocol::FileFacts& before, const protocol::FileFacts& after,
                              Attempt& attempt) {
    if (after.stamp.empty()) {
        if (attempt.status == Status::ok && !std::exchange(binarySeen_, true))
            throw Error("the command ran, but there is no binary {}; check its path", path);
        return;
    }
    binarySeen_ = true;
    const std::string tile = tileText(spec_, cell, true);
    const auto finding = ledger_.judge(path, tile, before, after);
    attempt.facts.codeHash = after.codeHash;
    // Axes that need no rebuild reach the program as it runs, so identical code does not make them idle.
    if (tile != tileText(spec_, cell))
        attempt.facts.launch = "TILE=" + tileText(spec_, cell);
    attempt.facts.buildVerified = finding == BinaryLedger::Finding::fresh;
    // A file that is named after its tile may well have been built before, but nothing shows that it was.
    const bool namedForTile = finding == BinaryLedger::Finding::unknown &&
                              (tile.empty() || spec_.command.binary.find('{') != std::string::npos);
    if (attempt.status != Status::ok || attempt.facts.buildVerified || namedForTile)
        return;
    attempt.status = Status::staleBuild;
    attempt.undecided = finding == BinaryLedger::Finding::unknown;
    attempt.facts.reason = fmt::format(
        "{} was not rewritten for the tile {}; it {}", spec_.command.binary, tile,
        attempt.undecided ? "is older than this sweep" : "was built for " + ledger_.builtFor(path));
}

std::pair<Group, Row> CommandLane::rowOf(const PlannedCell& cell, const Attempt& attempt,
                                         const PrintedResult& result) const {
    Group group = blank_;
    group.kernel = result.kernel;
    group.shape = result.shape.empty() ? blank_.askedShape : result.shape;
    group.metric = result.metric;
    // A line without a time has no unit either, but belongs with its kernel's other lines.
    if (const auto known = std::ranges::find(printed_, result.kernel, &Group::kernel);
        !result.problem.empty() && known != printed_.end())
        group.metric = known->metric;
    Row row{.at = cell.at, .status = attempt.status, .samples = result.samples, .given = result.summary};
    Facts facts = attempt.facts;
    const std::string said = result.others.contains("status") ? result.others.at("status") : "";
    if (const std::string reason = contradiction(spec_, cell, result.others); !reason.empty()) {
        row.status = Status::staleBuild;
        facts.reason = reason;
    } else if (const auto failure = formats::failureIn(said); row.status == Status::ok && failure) {
        row.status = *failure;
        facts.reason = fmt::format("it printed the status '{}'", oneLine(said, 200));
    } else if (row.status == Status::ok && !result.problem.empty()) {
        row.status = Status::launchFailed;
        facts.reason = result.problem;
    }
    facts.buildVerified = facts.buildVerified && row.status != Status::staleBuild;
    for (const auto& [column, text] : result.others)
        facts.extras.emplace_back(column, Value::parse(text));
    row.details = std::make_shared<const Facts>(std::move(facts));
    return {group, row};
}

void CommandLane::store(std::size_t index, Attempt attempt) {
    const PlannedCell& cell = lane_.plan->cells()[index];
    bool anyOk = false;
    if (attempt.status == Status::ok || attempt.status == Status::staleBuild) {
        std::vector<std::pair<Group, Row>> rows;
        for (const auto& result : attempt.results)
            rows.push_back(rowOf(cell, attempt, result));
        printed_.clear();
        for (const auto& [group, row] : rows) {
            printed_.push_back(group);
            anyOk = anyOk || row.status == Status::ok;
            noteTimes(index, group, row);
        }
        session_.writer->addRows(std::move(rows));
    } else {
        failures_.push_back({.at = cell.at,
                             .status = attempt.status,
                             .details = std::make_shared<const Facts>(std::move(attempt.facts))});
    }
    storeFailures(false);
    if (!anyOk)
        failed_.insert(index);
}

/// A cell that failed as a whole names no kernel. It gets a row for each that the command prints when it
/// works, so it waits until that has happened once.
void CommandLane::storeFailures(bool atEnd) {
    if (failures_.empty() || (printed_.empty() && !atEnd))
        return;
    std::vector<std::pair<Group, Row>> rows;
    for (Group group : printed_.empty() ? std::vector{blank_} : printed_) {
        if (std::ranges::count(printed_, group.kernel, &Group::kernel) <= 1)
            group.shape = blank_.askedShape; // The last tile's shape may have been a wrong one.
        for (const auto& row : failures_)
            rows.emplace_back(group, row);
    }
    session_.writer->addRows(std::move(rows));
    failures_.clear();
}

} // namespace plateau
