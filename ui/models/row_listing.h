#pragma once

#include "ui/models/row_columns.h"

namespace plateau::ui {

struct RowQuery {
    /// Terms that must all hold: comparisons such as `bk=32`, `loss<5` or `standing!=pruned`, and words to
    /// find in any column of words. Quotes keep spaces.
    std::string filter;
    /// A column's name. Without one, rows are fastest first.
    std::string sortBy;
    bool descending = false;
};

/// The configurations under the pins and the brush, filtered and sorted. Making one reads every row, so it is
/// for a background thread.
struct RowListing {
    RowListing(const Scene& scene, const RowQuery& query);

    std::vector<RowColumn> columns;
    /// Indices of the group's configurations, as listed.
    std::vector<std::uint32_t> order;
    /// The line of each of the group's configurations, or `noValue`.
    std::vector<std::uint32_t> lines;
    /// Before the brush and the filter.
    std::size_t total = 0;
    /// Why the filter could not be read. It then keeps every row.
    std::string problem;
    /// Whether another tolerance could change the order.
    bool followsReading = false;
};

} // namespace plateau::ui
