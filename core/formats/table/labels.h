#pragma once

// What a row of a table is, rather than how fast it was.

#include "core/formats/table/table.h"

namespace plateau::formats {

/// Sorts rows into the sweep's groups by their kernel, shape, device and other group columns.
class Grouper {
public:
    Grouper(Table& table, Group common, Sweep& sweep);

    /// `baseline` is the row's name as a reference line, or "". Throws Error past the limit on groups.
    std::uint32_t groupOf(std::size_t row, std::string_view baseline);

private:
    Group describe(std::size_t row, std::string_view baseline);
    std::string textOf(const Column& column, std::size_t row);
    void noteWork(std::size_t row, std::uint32_t group, bool isNew);

    const Table& table_;
    Group common_;
    Sweep& sweep_;
    std::vector<const Column*> columns_;
    const Column* flops_;
    const Column* bytes_;
    std::vector<std::uint32_t> codes_;
    std::map<std::vector<std::uint32_t>, std::uint32_t> byCodes_;
    std::map<std::string, std::uint32_t> byText_;
    std::map<std::string, std::string> spellings_;
};

/// Makes the Facts of rows from the result columns. Rows with the same cells share them.
class FactFinder {
public:
    explicit FactFinder(Table& table);

    /// Null where nothing is known.
    std::shared_ptr<const Facts> factsOf(std::size_t row, std::string reason);

private:
    void add(Facts& facts, const Column& column, std::string_view cell) const;

    char decimalMark_;
    std::vector<const Column*> columns_;
    bool shareable_ = true;
    std::map<std::pair<std::vector<std::uint32_t>, std::string>, std::shared_ptr<const Facts>> shared_;
};

/// The fact that a result column of this name holds, if any.
Detail factNamed(const ColumnHeading& heading);

} // namespace plateau::formats
