#pragma once

#include "core/store/records.h"

namespace plateau {

/// Follows one stored sweep, live or not. It reads in short batches, so that it never holds a writer up for
/// long. One thread may use it at a time.
class SweepReader {
public:
    /// Sweep `id`, or the latest for zero.
    SweepReader(const std::filesystem::path& database, std::int64_t id);

    /// Fetches what was stored since the last call, and says whether anything changed.
    bool refresh();
    /// A copy that later refreshes leave alone.
    std::shared_ptr<const Sweep> snapshot() const {
        return std::make_shared<const Sweep>(withProbes(sweep_));
    }
    /// Fetches all but the rows.
    const Sweep& header();
    Sweep take() && { return withProbes(std::move(sweep_)); }

private:
    bool refreshHeader();
    void addSample(sql::Query& query);
    /// They become measurements of the row that speaks for their cell: its last good one.
    Sweep withProbes(Sweep sweep) const;

    std::filesystem::file_time_type written_;
    sql::Connection db_;
    Sweep sweep_;
    std::map<std::int64_t, std::uint32_t> groupIndices_;
    /// Ascending, one for each row of `sweep_`.
    std::vector<std::int64_t> rowIds_;
    std::int64_t lastSample_ = 0;
    std::vector<records::Probe> probes_;
};

} // namespace plateau
