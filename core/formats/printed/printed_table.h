#pragma once

#include "core/model/sweep.h"
#include "core/support/error.h"

#include <set>

namespace plateau::formats {

class Table;
struct Column;

/// One line of results.
struct PrintedRow {
    /// With the kernel, the shape and whatever else the line says of itself.
    Group group;
    /// Without its place.
    Row row;
    /// Its `tile` column and those named after an axis, by lower-case name.
    std::map<std::string, std::string> echoes;
};

/// A table's header cannot be read, so no other cell's can be either.
struct HeaderError : Error {
    using Error::Error;
};

/// Reads what the runs of one command print, by the rules of an imported table.
class PrintedTableReader {
public:
    /// `unit` is that of times which name none, or "".
    PrintedTableReader(std::vector<std::string> axes, std::string unit)
        : axes_(std::move(axes)), unit_(std::move(unit)) {}

    /// One of TableFinder's tables. Throws HeaderError, or Error where its cells cannot be read.
    std::vector<PrintedRow> read(std::string_view text);
    /// A column that told an earlier run's lines apart goes on doing so.
    void keepApart(const std::string& column) { apart_.insert(column); }

private:
    void settleLabels(Table& table);
    void settleStatus(Column& column);

    std::vector<std::string> axes_;
    std::string unit_;
    std::set<std::string> apart_;
    /// Whether a numeric status was first seen to be other than zero.
    std::optional<bool> firstStatus_;
};

} // namespace plateau::formats
