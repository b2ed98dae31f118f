#include "core/run/execute/command_lane.h"
#include "core/run/identity.h"

#include <algorithm>
#include <deque>
#include <random>

namespace plateau {
namespace {

/// Runs the cells one at a time, since they share a build folder. Each runs in every lane, in a random order,
/// before the next does.
class CommandSweep {
public:
    explicit CommandSweep(Session& session) : session_(session) {
        std::vector<Build> builds;
        for (const BuildVariant& lane : session.lanes) {
            builds.push_back(makeBuild(lane.plan->spec(), buildParts(*lane.plan), lane.label));
            lanes_.emplace_back(session, lanes_.size(), builds.back(), ledgers_[lane.plan.get()], doubts_);
        }
        const Sweep header = session.makeHeader(builds);
        planRounds();
        for (std::size_t lane = 0; lane < std::min<std::size_t>(lanes_.size(), 2) && !queue_.empty(); ++lane)
            lanes_[lane].checkSameProgram();
        session.begin(header);
    }

    void run() {
        for (std::size_t cell = 0; cell < session_.duties.size(); ++cell) {
            if (session_.duties[cell] != Duty::complete)
                continue;
            for (CommandLane& lane : lanes_)
                lane.prune(cell);
            if (failed(cell) || done_.contains(cell))
                count(cell);
        }
        const Stopwatch stopwatch;
        session_.reporter.estimate = [&] {
            return runs_ > 0 ? std::optional(stopwatch.seconds() / runs_ * static_cast<double>(queue_.size()))
                             : std::nullopt;
        };
        runQueue();
        // The unclear cells of two builds get more rounds, two at a time.
        for (std::size_t extra = 0; session_.paired() && runs_ > 0 && extra < 3 * rounds_; extra += 2) {
            auto cells = doubts_.unclear(4 * rounds_);
            for (int round = 0; round < 2; ++round)
                queueRound(cells, true);
            runQueue();
        }
        session_.reporter.estimate = nullptr;
        for (CommandLane& lane : lanes_)
            lane.finish();
    }

private:
    void planRounds() {
        const auto asked = static_cast<std::size_t>(session_.plan().spec().command.rounds);
        // One process says nothing of how much the next would differ.
        const bool again = !session_.request.again.empty();
        rounds_ = session_.paired() || again ? std::max<std::size_t>(asked, 3) : asked;
        std::vector<std::size_t> ran(session_.plan().cells().size(), rounds_);
        for (CommandLane& lane : lanes_) {
            const auto counts = lane.takeStock();
            for (std::size_t cell = 0; cell < ran.size(); ++cell)
                if (lane.wants(cell))
                    ran[cell] = std::min(ran[cell], counts[cell]);
        }
        for (std::size_t round = 0; round < rounds_; ++round) {
            std::vector<std::size_t> cells;
            for (std::size_t cell = 0; cell < ran.size(); ++cell) {
                if (const Duty duty = session_.duties[cell];
                    duty == Duty::afresh || (duty == Duty::complete && ran[cell] <= round))
                    cells.push_back(cell);
                else
                    done_.insert(cell);
            }
            queueRound(cells, rounds_ > 1);
        }
    }

    void queueRound(std::vector<std::size_t> cells, bool shuffled) {
        if (shuffled)
            std::shuffle(cells.begin(), cells.end(), random_);
        for (const auto cell : cells) {
            const auto start = std::ssize(queue_);
            for (CommandLane& lane : lanes_)
                queue_.emplace_back(cell, &lane);
            std::shuffle(queue_.begin() + start, queue_.end(), random_);
        }
    }

    void runQueue() {
        for (; !queue_.empty(); queue_.pop_front()) {
            const auto [cell, lane] = queue_.front();
            if (!lane->wants(cell))
                continue;
            // If the build works, the tiles in between will change the binary, and this one will then be
            // rebuilt.
            firstCell_ = firstCell_.value_or(cell);
            const bool mayWait = runs_ < static_cast<double>(lanes_.size()) && cell == firstCell_ &&
                                 queue_.back().first != cell;
            if (lane->run(cell, mayWait))
                count(cell);
            else
                queue_.emplace_back(cell, lane);
            ++runs_;
            doubts_.settle(cell, failed(cell));
        }
    }

    bool failed(std::size_t cell) const {
        return !std::ranges::all_of(lanes_, [&](const CommandLane& lane) { return lane.wants(cell); });
    }

    void count(std::size_t cell) {
        if (counted_.insert(cell).second)
            session_.count(failed(cell));
    }

    Session& session_;
    std::map<const Plan*, BinaryLedger> ledgers_;
    UndecidedCells doubts_;
    std::deque<CommandLane> lanes_;
    std::mt19937_64 random_{std::random_device()()};
    std::size_t rounds_ = 1;
    std::deque<std::pair<std::size_t, CommandLane*>> queue_;
    std::optional<std::size_t> firstCell_;
    double runs_ = 0;
    /// Cells that an earlier run has a row for.
    std::set<std::size_t> done_;
    std::set<std::size_t> counted_;
};

} // namespace

void runCommandSweep(Session& session) {
    if (session.request.compileOnly)
        throw Error("--compile-only fills Plateau's own cache, which a command does not use");
    CommandSweep(session).run();
}

} // namespace plateau
