#include "core/model/row_summary.h"

namespace plateau {

std::optional<Summary> summaryOf(const Row& row) {
    auto samples = row.samples;
    return samples.empty() ? row.given : summarise(samples);
}

} // namespace plateau
