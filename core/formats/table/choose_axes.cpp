#include "core/formats/table/choose_axes.h"

#include "core/formats/table/levels.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace plateau::formats {
namespace {

/// A column that may tell rows apart, with a random-looking number for each of its values.
struct Factor {
    Column* column = nullptr;
    Contents contents;
    std::vector<std::uint64_t> marks;
    std::size_t distinct = 0;
    /// Whether it stands after the metric, where results usually are.
    bool late = false;
    /// Whether it currently counts among the columns that tell rows apart.
    bool active = true;

    std::uint64_t markAt(std::size_t row) const { return marks[column->cells.code(row)]; }
};

std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

std::size_t countDistinct(const std::vector<std::uint64_t>& keys) {
    std::vector<std::uint64_t> seen(std::bit_ceil(keys.size() * 2 + 1));
    std::size_t count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        __builtin_prefetch(&seen[keys[std::min(i + 16, keys.size() - 1)] >> 1 & (seen.size() - 1)]);
        const std::uint64_t key = keys[i];
        std::size_t at = key >> 1 & (seen.size() - 1);
        while (seen[at] != 0 && seen[at] != (key | 1))
            at = (at + 1) & (seen.size() - 1);
        count += seen[at] == 0 ? 1 : 0;
        seen[at] = key | 1;
    }
    return count;
}

/// Counts configurations by the sum of their factors' marks, which makes leaving one out a subtraction.
class Design {
public:
    explicit Design(Table& table) : table_(table) {
        const Column* baselines = table.withDetail(Detail::baseline);
        for (std::uint32_t row = 0; row < table.rows(); ++row)
            if (baselines == nullptr || baselines->cells.code(row) == 0)
                rows_.push_back(row);
    }

    std::size_t rows() const { return rows_.size(); }
    std::deque<Factor>& factors() { return factors_; }

    Factor& add(Column& column, bool late) {
        Factor& factor = factors_.emplace_back(Factor{.column = &column, .late = late, .active = false});
        factor.contents = contentsOf(column, table_.decimalMark);
        factor.marks.resize(column.cells.entries());
        const Levels levels(column, table_.decimalMark);
        std::vector<bool> used(levels.values().size());
        std::size_t unseen = factor.marks.size() - 1;
        for (std::size_t i = 0; i < rows_.size() && unseen > 0; ++i) {
            const std::uint32_t row = rows_[i];
            const std::uint32_t level = levels.at(row);
            if (std::uint64_t& mark = factor.marks[column.cells.code(row)]; mark == 0 && level != noValue) {
                mark = scramble(factors_.size() << 32 | level);
                used[level] = true;
                --unseen;
            }
        }
        factor.distinct = static_cast<std::size_t>(std::ranges::count(used, true));
        return factor;
    }

    void setActive(Factor& factor, bool active) {
        factor.active = active;
        sums_.clear();
        configurations_.reset();
    }

    std::size_t configurations() {
        if (!configurations_)
            configurations_ = countDistinct(sums());
        return *configurations_;
    }

    /// The count of configurations if the factor were switched the other way.
    std::size_t configurationsToggling(const Factor& factor) {
        auto toggled = sums();
        for (std::size_t i = 0; i < rows_.size(); ++i)
            toggled[i] += factor.active ? -factor.markAt(rows_[i]) : factor.markAt(rows_[i]);
        return countDistinct(toggled);
    }

    /// Whether rows that agree on the other active factors agree on this one. Most fail within a few rows.
    bool follows(const Factor& factor) const {
        std::unordered_map<std::uint64_t, std::uint64_t> seen;
        return std::ranges::all_of(rows_, [&](auto row) {
            std::uint64_t key = 0;
            for (const Factor& other : factors_)
                key += other.active && &other != &factor ? other.markAt(row) : 0;
            return seen.try_emplace(key, factor.markAt(row)).first->second == factor.markAt(row);
        });
    }

    /// The size of the full grid of the other active factors.
    double gridWithout(const Factor& factor) const {
        double cells = 1;
        for (const Factor& other : factors_)
            cells *= other.active && &other != &factor
                         ? static_cast<double>(std::max<std::size_t>(other.distinct, 1))
                         : 1;
        return cells;
    }

    std::size_t varyingAxesBeside(const Factor& factor) const {
        return static_cast<std::size_t>(std::ranges::count_if(factors_, [&](const Factor& other) {
            return other.active && &other != &factor && other.distinct > 1 &&
                   (other.column->role == ColumnRole::axis || other.column->role == ColumnRole::kernel);
        }));
    }

private:
    /// Only worked out when asked for, which a table of plain axes rarely needs.
    const std::vector<std::uint64_t>& sums() {
        if (sums_.empty()) {
            sums_.resize(rows_.size());
            for (const Factor& factor : factors_)
                for (std::size_t i = 0; i < rows_.size() && factor.active; ++i)
                    sums_[i] += factor.markAt(rows_[i]);
        }
        return sums_;
    }

    Table& table_;
    std::vector<std::uint32_t> rows_;
    std::vector<std::uint64_t> sums_;
    std::deque<Factor> factors_;
    std::optional<std::size_t> configurations_;
};

bool isUndecided(const Factor& factor) {
    return factor.active && factor.column->role == ColumnRole::axis && !factor.column->corrected &&
           factor.column->heading.meaning != Meaning::tile;
}

void demote(Design& design, Factor& factor) {
    design.setActive(factor, false);
    factor.column->assign(ColumnRole::result);
}

/// A column with another value in nearly every row is a measurement, a label or a row number, unless it is
/// all that the table has.
void dropRowLabels(Design& design) {
    for (auto factor = design.factors().rbegin(); factor != design.factors().rend(); ++factor) {
        const std::size_t others = design.varyingAxesBeside(*factor);
        if (!isUndecided(*factor) || factor->distinct * 2 <= design.rows() || others == 0)
            continue;
        const std::size_t without = design.configurationsToggling(*factor);
        const bool numbersRepeats = others > 1 && factor->distinct == design.rows() &&
                                    design.rows() % without == 0 &&
                                    static_cast<double>(without) == design.gridWithout(*factor);
        const bool noSize = factor->contents.fractions > 0 || !factor->contents.isNumeric();
        if (without == design.configurations() || numbersRepeats || (noSize && factor->distinct > 12))
            demote(design, *factor);
    }
}

/// In a sparse sample every column follows from the rest, so only a well-filled grid or a name is evidence.
void dropDerived(Design& design) {
    std::vector<Factor*> order;
    for (auto factor = design.factors().rbegin(); factor != design.factors().rend(); ++factor)
        if (isUndecided(*factor) && factor->distinct > 1)
            order.push_back(&*factor);
    const auto isSuspect = [](const Factor* factor) {
        return containsAny(factor->column->heading.stem, "thread blocks grid bytes label config descr");
    };
    std::ranges::stable_sort(order, std::greater(),
                             [&](auto* factor) { return std::pair(isSuspect(factor), factor->distinct); });
    for (Factor* factor : order) {
        const auto numbersRows = [&](const Factor& other) {
            return other.active && other.distinct == design.rows();
        };
        const auto isFilledBy = [&](std::size_t count) {
            return isSuspect(factor) || design.gridWithout(*factor) <= 2 * static_cast<double>(count);
        };
        // Everything follows from a column that numbers the rows.
        if (design.varyingAxesBeside(*factor) == 0 ||
            (!numbersRows(*factor) && std::ranges::any_of(design.factors(), numbersRows)))
            continue;
        if (isFilledBy(design.rows()) && design.follows(*factor) && isFilledBy(design.configurations()))
            demote(design, *factor);
    }
}

/// A doubtful column was swept if most configurations of the others occur with several of its values.
void admitSwept(Design& design) {
    for (Factor& factor : design.factors()) {
        if (factor.active || factor.distinct < 2)
            continue;
        const auto with = static_cast<double>(design.configurationsToggling(factor));
        const auto without = static_cast<double>(design.configurations());
        const auto values = static_cast<double>(factor.distinct);
        const bool isNamed = factor.column->heading.meaning != Meaning::unknown;
        const bool isAllThereIs = design.varyingAxesBeside(factor) == 0 && !factor.late;
        const bool crosses = without > 1 && factor.distinct * 2 <= design.rows() &&
                             with >= without * (isNamed ? 0.75 * values : std::max(1.25, 0.3 * values));
        if (crosses || (isAllThereIs && with > without && without == 1)) {
            factor.column->assign(ColumnRole::axis);
            design.setActive(factor, true);
        }
    }
}

bool tellsRowsApart(ColumnRole role) {
    return role == ColumnRole::axis || role == ColumnRole::kernel || role == ColumnRole::shape ||
           role == ColumnRole::device || role == ColumnRole::group;
}

} // namespace

void chooseAxes(Table& table) {
    const auto isMetric = [](const Column& column) { return column.role == ColumnRole::metric; };
    const auto metric = std::ranges::find_if(table.columns, isMetric);
    const bool axesComeFirst = std::any_of(table.columns.begin(), metric, [](auto& column) {
        return column.role == ColumnRole::axis && column.varies();
    });
    const bool anyRoomyAxis = std::ranges::any_of(table.withRole(ColumnRole::axis), [](auto* column) {
        return column->varies() && !column->cells.crowded();
    });

    Design design(table);
    for (auto column = table.columns.begin(); column != table.columns.end(); ++column) {
        const bool late = column > metric;
        const Meaning meaning = column->heading.meaning;
        const bool isGuess =
            column->role == ColumnRole::axis && !column->corrected && meaning != Meaning::tile;
        const Contents contents = contentsOf(*column, table.decimalMark);
        const bool isWhole = contents.isNumeric() && contents.fractions == 0;
        if (isGuess && ((!column->varies() && (!isWhole || (late && axesComeFirst))) ||
                        (column->cells.crowded() && anyRoomyAxis && (!isWhole || late)))) {
            column->assign(ColumnRole::result);
        } else if (isGuess && late && axesComeFirst) {
            design.add(column->assign(ColumnRole::result), late);
        } else if (tellsRowsApart(column->role)) {
            design.setActive(design.add(*column, late), true);
        } else if ((column->role == ColumnRole::result || column->role == ColumnRole::reps) &&
                   !column->corrected && !late && column->varies() && !column->cells.crowded() &&
                   (isWhole || contents.words > 0) && column->detail != Detail::takenAt) {
            design.add(*column, late);
        }
    }
    admitSwept(design);
    dropRowLabels(design);
    dropDerived(design);
}

void ensureAxis(Table& table) {
    const Column* baselines = table.withDetail(Detail::baseline);
    const auto isSwept = [&](const Column* column) {
        std::optional<std::string_view> first;
        for (std::size_t row = 0; row < table.rows(); ++row) {
            if (baselines != nullptr && baselines->cells.code(row) != 0)
                continue;
            if (first && first != column->cells[row])
                return true;
            first = column->cells[row];
        }
        return false;
    };
    auto axes = table.withRole(ColumnRole::axis);
    const bool anyAxis = std::ranges::any_of(axes, isSwept);
    for (Column* kernel : table.withRole(ColumnRole::kernel)) {
        // A script may put the tile in the kernel's name, which then only labels the row.
        const auto followsFromName = [&](const Column* axis) { return followsFrom(table, *axis, {kernel}); };
        if (!anyAxis && isSwept(kernel))
            kernel->assign(ColumnRole::axis);
        else if (anyAxis && kernel->cells.entries() > 4 && std::ranges::all_of(axes, followsFromName))
            kernel->assign(followsFrom(table, *kernel, axes) ? ColumnRole::result : ColumnRole::axis);
    }
    if (std::ranges::none_of(table.withRole(ColumnRole::axis), isSwept))
        for (Column* size : table.withRole(ColumnRole::shape))
            if (isSwept(size) && size->heading.stem != "shape" &&
                contentsOf(*size, table.decimalMark).isNumeric())
                size->assign(ColumnRole::axis);
}

bool followsFrom(const Table& table, const Column& column, const std::vector<Column*>& others) {
    std::map<std::vector<std::string_view>, std::string_view> seen;
    std::vector<std::string_view> key(others.size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        std::ranges::transform(others, key.begin(), [&](const Column* other) { return other->cells[row]; });
        if (seen.try_emplace(key, column.cells[row]).first->second != column.cells[row])
            return false;
    }
    return true;
}

} // namespace plateau::formats
