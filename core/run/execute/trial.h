#pragma once

#include "core/run/execute/measuring_worker.h"
#include "core/run/session.h"

namespace plateau {

/// A lane on the shape that is being swept.
struct VariantOnShape {
    const BuildVariant* lane = nullptr;
    MeasuringWorker* rig = nullptr;
    /// Among the session's lanes.
    std::size_t position = 0;
    std::size_t shape = 0;
    Group group;
    protocol::Outcome prepared;
};

/// One thing to verify and time: a cell in one lane, or a baseline. It stores its own rows.
class Trial {
public:
    Trial(const VariantOnShape& track, const PlannedCell& cell) : track_(&track), cell_(&cell) {}
    /// The baseline at this place among the spec's, or among those that a script offers.
    Trial(const VariantOnShape& track, std::size_t baseline, std::string name)
        : track_(&track), baseline_(baseline), name_(std::move(name)) {}

    const VariantOnShape& track() const { return *track_; }
    /// Empty for a cell.
    const std::string& baselineName() const { return name_; }
    Launch launch() const;
    /// Whether it has been verified, and has not failed since.
    bool alive() const { return alive_; }
    bool sameCodeAs(const Trial& other) const;

    /// Stores it as pruned.
    void skip(SweepWriter& writer) const;
    /// Takes note of what the compiler made of it.
    void adopt(const protocol::Compiled& compiled, SweepWriter& writer);
    /// Runs it once and checks its outputs. A failure is stored.
    void verify(SweepWriter& writer, bool explain);
    /// The first sample stores the row.
    void addSample(const protocol::Outcome& sample, SweepWriter& writer, bool sentinel);
    void fail(const MeasuringWorker::Measured& failure, SweepWriter& writer);

private:
    Row row(Status status) const;

    const VariantOnShape* track_;
    const PlannedCell* cell_ = nullptr;
    std::size_t baseline_ = 0;
    std::string name_;
    Facts facts_;
    bool compiled_ = true;
    bool alive_ = false;
    /// The writer's handle.
    std::optional<std::size_t> row_;
};

} // namespace plateau
