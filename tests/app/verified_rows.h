#pragma once

#include "core/model/sweep.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace plateau::test {

/// The sweep has this many rows besides its baselines, and every output agreed with the reference.
inline void expectEveryRowVerified(const Sweep& sweep, std::ptrdiff_t rows) {
    EXPECT_EQ(std::ranges::count_if(sweep.rows, [](const Row& row) { return row.facts().baseline.empty(); }),
              rows);
    for (const Row& row : sweep.rows)
        EXPECT_TRUE(row.status == Status::ok && row.facts().outputVerified)
            << row.facts().reason << row.facts().log;
}

} // namespace plateau::test
