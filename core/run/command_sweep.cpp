
#include "core/run/binary_ledger.h"
#include "core/run/command_line.h"
#include "core/run/command_output.h"
#include "core/run/identity.h"
#include "core/run/resume.h"
#include "core/run/session.h"
#include "core/run/worker_client.h"
#include "core/support/text.h"

#include <algorithm>
#include <deque>
#include <random>

namespace plateau {
namespace {

/// What came of running one cell.
struct Attempt {
    Status status = Status::ok;
    Facts facts;
    std::vector<PrintedResult> results;
    /// Whether only a later try can tell if the binary was this tile's.
    bool undecided = false;
};

std::string endOf(std::string_view text) {
    constexpr std::size_t mostBytes = 8000;
    return std::string(text.substr(text.size() - std::min(text.size(), mostBytes)));
}

std::string whyItFailed(std::string_view what, const Finished& finished) {
    const auto lines = split(trim(finished.errors.empty() ? finished.output : finished.errors), '\n');
    const auto error =
        std::ranges::find_if(lines, [](const auto& line) { return line.find("error") != std::string::npos; });
    const std::string said = oneLine(error != lines.end() ? *error : lines.back());
    return fmt::format("{} {}{}", what, finished.exit.describe(), said.empty() ? "" : ": " + said);
}

/// Runs the cells one at a time, since they share a build folder.
class CommandSweep {
public:
    explicit CommandSweep(Session& session) : session_(session), spec_(session.plan.spec()), reader_(spec_) {
        checkCommand(spec_);
        Sweep header = makeHeader(session.plan, session.request);
        header.builds = {makeBuild(spec_, buildParts(session.plan), session.request.label)};
        blank_ = {.build = header.builds.front().hash,
                  .askedShape = header.aboutText("shapes"),
                  .dimensions = join(spec_.dimensions, ","),
                  .metric = {.unit = spec_.command.unit.empty() ? "" : "ms"}};
        if (session.earlier.id != 0) {
            checkUnchanged(session.earlier, header);
            checkSameProgram();
        }
        session.begin(std::move(header));
    }

    void run() {
        takeStock();
        Monitor& monitor = session_.monitor;
        const Stopwatch stopwatch;
        double runs = 0;
        monitor.estimate = [&] {
            return runs > 0 ? std::optional(stopwatch.seconds() / runs * static_cast<double>(queue_.size()))
                            : std::nullopt;
        };
        for (; !queue_.empty(); queue_.pop_front(), ++runs) {
            const std::size_t index = queue_.front();
            if (failed_.contains(index))
                continue;
            const PlannedCell& cell = session_.plan.cells()[index];
            monitor.progress.activity = "running " + tileText(spec_, cell);
            Attempt attempt = tryCell(cell);
            // If the build works, the tiles in between will change the binary, and this one will then be
            // rebuilt.
            if (attempt.undecided && runs == 0 && queue_.back() != index)
                queue_.push_back(index);
            else
                store(index, std::move(attempt));
        }
        monitor.estimate = nullptr;
        storeFailures(true);
    }

private:
    /// Plateau cannot see all of a command's sources, but it can see whether a finished tile still builds the
    /// same.
    void checkSameProgram() {
        const auto& rows = session_.earlier.rows;
        const auto verified =
            std::ranges::find_if(rows, [](const Row& row) { return row.facts().buildVerified; });
        std::set<std::vector<std::uint32_t>> done;
        for (const auto& row : rows)
            done.insert(row.at);
        if (verified == rows.end() ||
            (done.size() == session_.plan.cells().size() && spec_.command.rounds == 1))
            return;
        const PlannedCell cell{.at = verified->at};
        session_.monitor.progress.activity =
            "checking that " + tileText(spec_, cell) + " still builds the same";
        const Attempt attempt = tryCell(cell);
        if (attempt.facts.buildVerified && attempt.facts.codeHash != verified->facts().codeHash)
            throw Error("cannot resume sweep {}, because its build changed: {} now has other machine code "
                        "for the tile {}. Leave out --resume to start a new sweep",
                        session_.earlier.id, spec_.command.binary, tileText(spec_, cell));
    }

    void takeStock() {
        const Sweep& earlier = session_.earlier;
        // The runs of a cell are told apart by their times, which all rows of one run share.
        std::map<std::vector<std::uint32_t>, std::set<std::string>> runs;
        std::set<std::vector<std::uint32_t>> measured;
        std::string latest;
        for (const auto& row : earlier.rows) {
            runs[row.at].insert(row.facts().takenAt);
            if (row.status != Status::ok)
                continue;
            measured.insert(row.at);
            if (row.facts().buildVerified)
                ledger_.remember(tileText(spec_, {.at = row.at}, true), row.facts().codeHash);
            if (std::exchange(latest, row.facts().takenAt) != row.facts().takenAt)
                printed_.clear();
            printed_.push_back(earlier.groups[row.group]);
        }
        const auto& cells = session_.plan.cells();
        std::vector<std::vector<std::size_t>> rounds(static_cast<std::size_t>(spec_.command.rounds));
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const std::size_t done = runs[cells[index].at].size();
            if (done > 0) {
                counted_.insert(index);
                session_.count(!measured.contains(cells[index].at));
            } else if (!cells[index].skipped.empty()) {
                store(index, {.status = Status::pruned,
                              .facts = {.reason = cells[index].skipped, .takenAt = timestamp()}});
            }
            if (cells[index].skipped.empty() && (done == 0 || measured.contains(cells[index].at)))
                for (std::size_t round = done; round < rounds.size(); ++round)
                    rounds[round].push_back(index);
        }
        for (auto& round : rounds) {
            if (rounds.size() > 1)
                std::shuffle(round.begin(), round.end(), std::mt19937_64(std::random_device()()));
            queue_.insert(queue_.end(), round.begin(), round.end());
        }
    }

    WorkerClient& worker() {
        return worker_ ? *worker_ : worker_.emplace([this] { session_.monitor.beat(); });
    }

    Finished execute(const PlannedCell& cell, const std::vector<std::string>& words) {
        return worker().call<Finished>(protocol::RunCommand{invocationFor(session_.plan, cell, words)},
                                       spec_.timing.timeout);
    }

    Attempt tryCell(const PlannedCell& cell) {
        const std::string binary =
            spec_.command.binary.empty()
                ? ""
                : (spec_.folder / session_.plan.fillIn(spec_.command.binary, cell)).string();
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
        if (!binary.empty())
            judgeBinary(cell, binary, before, inspect(), attempt);
        return attempt;
    }

    void buildAndRun(const PlannedCell& cell, Attempt& attempt) {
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

    void judgeBinary(const PlannedCell& cell, const std::string& path, const protocol::FileFacts& before,
                     const protocol::FileFacts& after, Attempt& attempt) {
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

    std::pair<Group, Row> rowOf(const PlannedCell& cell, const Attempt& attempt,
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
        if (const std::string reason = contradiction(spec_, cell, result.others); !reason.empty()) {
            row.status = Status::staleBuild;
            facts.reason = reason;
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

    void store(std::size_t index, Attempt attempt) {
        const PlannedCell& cell = session_.plan.cells()[index];
        bool anyOk = false;
        if (attempt.status == Status::ok || attempt.status == Status::staleBuild) {
            std::vector<std::pair<Group, Row>> rows;
            for (const auto& result : attempt.results)
                rows.push_back(rowOf(cell, attempt, result));
            printed_.clear();
            for (const auto& [group, row] : rows) {
                printed_.push_back(group);
                anyOk = anyOk || row.status == Status::ok;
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
        if (counted_.insert(index).second)
            session_.count(!anyOk);
    }

    /// A cell that failed as a whole names no kernel. It gets a row for each that the command prints when it
    /// works, so it waits until that has happened once.
    void storeFailures(bool atEnd) {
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

    Session& session_;
    const Spec& spec_;
    OutputReader reader_;
    /// What all groups have in common.
    Group blank_;
    std::optional<WorkerClient> worker_;
    BinaryLedger ledger_;
    bool binarySeen_ = false;
    std::deque<std::size_t> queue_;
    std::set<std::size_t> counted_;
    std::set<std::size_t> failed_;
    /// The groups of the lines that the command printed last.
    std::vector<Group> printed_;
    std::vector<Row> failures_;
};

} // namespace

void runCommandSweep(Session& session) {
    if (session.request.compileOnly)
        throw Error("--compile-only fills Plateau's own cache, which a command does not use");
    CommandSweep(session).run();
}

} // namespace plateau
