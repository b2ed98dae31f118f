#pragma once

#include "core/analysis/data/terrain.h"
#include "core/space/space.h"

namespace plateau {

enum class Gap : std::uint8_t {
    /// A missing row in a grid that is otherwise at least nine tenths present. It counts as failed.
    hole,
    /// An allowed point that was not tried.
    unknown,
    /// A constraint rules it out. In a file, what is not listed is not allowed.
    forbidden
};

/// What a point without a row means. One thread may use it at a time.
class Gaps {
public:
    explicit Gaps(const Terrain& terrain);

    /// That of every such point, where it is the same for all.
    std::optional<Gap> common() const { return space_ ? std::nullopt : std::optional(usual_); }
    Gap at(const Point& point) const;
    /// Null where the rows alone say what is allowed.
    const Space* space() const { return space_ ? &*space_ : nullptr; }
    bool mayBeUnknown() const { return usual_ == Gap::unknown; }
    /// Whether a step may pass over unknown points, as on a map that was left with gaps by a shard or a stop.
    bool passesUnknown() const { return passesUnknown_; }
    /// With or without a row.
    bool anyForbidden() const { return anyForbidden_; }

private:
    Gap usual_ = Gap::forbidden;
    bool passesUnknown_ = false;
    bool anyForbidden_ = false;
    /// Where pruned configurations have no rows, and others were not tried.
    std::optional<Space> space_;
};

} // namespace plateau
