#pragma once

#include "core/run/execute/executor.h"
#include "core/store/writer.h"

namespace plateau {

/// Stores what comes of one shape's trials, at once.
class RowRecorder {
public:
    /// One group for each variant.
    RowRecorder(SweepWriter& writer, std::vector<Group> groups)
        : writer_(writer), groups_(std::move(groups)) {}

    /// A failure gets a row of its own. A trial's launches share one row, and each run of a command brings
    /// new ones. A sentinel's sample goes with the trial's earlier row, and is in no median.
    void record(Trial& trial, TrialResult result, bool sentinel = false);

    SweepWriter& writer() { return writer_; }

private:
    void addFailure(const Trial& trial, const TrialResult& failure);

    SweepWriter& writer_;
    std::vector<Group> groups_;
    /// Each trial's latest row that is ok.
    std::map<const Trial*, SweepWriter::RowHandle> rows_;
};

} // namespace plateau
