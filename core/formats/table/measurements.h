#pragma once

#include "core/formats/table/figures.h"

namespace plateau::formats {

/// Gives each row of a table its samples or its summary, or else its status and the reason.
class Measurements {
public:
    /// Frees the text of the metric and spread columns. Throws a Question where their unit is in doubt.
    Measurements(Table& table, const ImportOptions& options);

    const Metric& metric() const { return metric_; }
    /// Fills `status`, `samples` and `given`, and returns why the row is not ok.
    std::string read(std::size_t index, Row& row);
    /// After the last row: warns of cells that could not be read, and throws Error if no other could be.
    void report();

private:
    Unit settleUnit(const std::vector<Column*>& columns, const ImportOptions& options);
    void settleMetric(const Column& first, const Unit& unit, const ImportOptions& options);
    void addSpreads(const Unit& unit);
    std::string readStatus(std::size_t index, Row& row) const;
    std::string readSamples(const std::vector<Figures>& columns, std::size_t index, Row& row);
    std::optional<double> spreadOf(std::size_t index, double figure) const;
    void summarise(std::size_t index, Row& row) const;

    struct Verdict {
        Status status = Status::ok;
        std::string reason;
    };
    struct StatusColumn {
        const Column* column;
        /// For each of the column's entries, an index into `verdicts`.
        std::vector<std::uint32_t> ofEntry;
        std::vector<Verdict> verdicts;
    };
    static Verdict judge(const Column& column, std::string_view cell);

    Table& table_;
    Metric metric_;
    std::vector<Figures> samples_;
    std::vector<Figures> fallbacks_;
    std::vector<Figures> spreads_;
    std::vector<StatusColumn> statuses_;
    std::vector<Column*> reasons_;
    const Column* reps_ = nullptr;
    const Column* spreadKinds_ = nullptr;
    std::optional<SpreadKind> chosenKind_;
    /// What the row being read had after a "±".
    std::optional<double> inlineSpread_;
    std::size_t measured_ = 0;
    std::size_t unreadable_ = 0;
    std::string firstUnreadable_;
};

} // namespace plateau::formats
