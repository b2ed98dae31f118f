#pragma once

#include "core/model/sweep.h"

#include <gtest/gtest.h>

namespace plateau::test {

/// The sweep has this many rows, and the output of each agreed with the reference.
inline void expectEveryRowVerified(const Sweep& sweep, std::size_t rows) {
    EXPECT_EQ(sweep.rows.size(), rows);
    for (const Row& row : sweep.rows)
        EXPECT_TRUE(row.status == Status::ok && row.facts().outputVerified)
            << row.facts().reason << row.facts().log;
}

} // namespace plateau::test
