#pragma once

#include "core/run/execute/binary_ledger.h"
#include "core/run/execute/command_output.h"
#include "core/run/execute/worker_client.h"
#include "core/run/session.h"
#include "core/run/undecided_cells.h"

namespace plateau {

/// Builds and runs the command of one lane, a cell at a time, and stores what it prints. Cells are indices
/// into the plan's.
class CommandLane {
public:
    /// Lanes that build in one folder share a ledger.
    CommandLane(Session& session, std::size_t position, const Build& build, BinaryLedger& ledger,
                UndecidedCells& doubts);

    /// Plateau cannot see all of a command's sources, but it can see whether a finished tile still builds the
    /// same. Throws if it does not.
    void checkSameProgram();
    /// Reads the earlier run's rows. Returns how often each cell ran in it.
    std::vector<std::size_t> takeStock();
    /// Whether running the cell again could give a time.
    bool wants(std::size_t cell) const { return !failed_.contains(cell); }
    void prune(std::size_t cell);
    /// False, with nothing stored, if `mayWait` and only a later try can tell whether the binary was the
    /// cell's.
    bool run(std::size_t cell, bool mayWait);
    void finish() { storeFailures(true); }

private:
    /// What came of running one cell.
    struct Attempt {
        Status status = Status::ok;
        Facts facts;
        std::vector<PrintedResult> results;
        /// Whether only a later try can tell if the binary was this tile's.
        bool undecided = false;
    };

    void checkSameFiles(const Build& build);
    WorkerClient& worker();
    Finished execute(const PlannedCell& cell, const std::vector<std::string>& words);
    Attempt tryCell(const PlannedCell& cell);
    void buildAndRun(const PlannedCell& cell, Attempt& attempt);
    void judgeBinary(const PlannedCell& cell, const std::string& path, const protocol::FileFacts& before,
                     const protocol::FileFacts& after, Attempt& attempt);
    std::pair<Group, Row> rowOf(const PlannedCell& cell, const Attempt& attempt,
                                const PrintedResult& result) const;
    void store(std::size_t index, Attempt attempt);
    void storeFailures(bool atEnd);
    void noteTimes(std::size_t cell, const Group& group, const Row& row);

    Session& session_;
    std::size_t position_;
    const BuildVariant& lane_;
    const Spec& spec_;
    BinaryLedger& ledger_;
    UndecidedCells& doubts_;
    OutputReader reader_;
    /// What all groups have in common.
    Group blank_;
    std::optional<WorkerClient> worker_;
    bool binarySeen_ = false;
    std::set<std::size_t> failed_;
    /// The groups of the lines that the command printed last.
    std::vector<Group> printed_;
    std::vector<Row> failures_;
};

} // namespace plateau
