#pragma once

#include "core/space/space.h"

namespace plateau {

/// Describes points as rows of numbers from 0 to 1, in the terms in which a kernel's time tends to change.
class Features {
public:
    explicit Features(const Space& space);

    std::size_t width() const { return columns_.size(); }
    void append(const Point& at, std::vector<float>& rows) const;

private:
    /// An axis, and the number for each of its values.
    std::vector<std::pair<std::size_t, std::vector<float>>> columns_;
};

} // namespace plateau
