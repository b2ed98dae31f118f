#include "ui/models/row_columns.h"

#include "core/report/cell_facts.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

/// A file can have hundreds of further results; the details show them all.
constexpr std::size_t mostExtraColumns = 24;

const Facts& factsOfRow(const Scene& scene, const Configuration& row) {
    return scene.grid().table().row(row).facts();
}

RowColumn numberColumn(std::string name, std::string unit, const RowColumn::Reader<double>& number,
                       const std::function<std::string(double)>& spell) {
    const auto text = [number, spell](const Scene& scene, const Configuration& row) {
        const double value = number(scene, row);
        return std::isnan(value) ? "" : spell(value);
    };
    return {.name = std::move(name), .unit = std::move(unit), .text = text, .number = number};
}

RowColumn axisColumn(const Axis& axis, std::size_t source) {
    const auto valueOf = [source](const Scene& scene, const Configuration& row) {
        const auto index = scene.grid().table().row(row).at[source];
        return index == noValue ? nullptr : &scene.grid().sweep().axes[source].values[index];
    };
    RowColumn column{.name = axis.name};
    column.text = [valueOf](const Scene& scene, const Configuration& row) {
        const Value* value = valueOf(scene, row);
        return value == nullptr ? "" : value->text();
    };
    column.rank = [source](const Scene& scene, const Configuration& row) {
        return scene.grid().table().rank(source, scene.grid().table().row(row).at[source]);
    };
    if (std::ranges::all_of(axis.values, &Value::isNumber))
        column.number = [valueOf](const Scene& scene, const Configuration& row) {
            const Value* value = valueOf(scene, row);
            return value == nullptr ? NAN : value->number();
        };
    return column;
}

RowColumn standingColumn(const Grid& grid) {
    const auto finder = std::make_shared<const CellFinder>(grid);
    RowColumn column{.name = "standing", .followsReading = true};
    column.text = [finder](const Scene& scene, const Configuration& row) {
        const std::size_t cell = finder->cellOf(scene.grid(), row);
        if (scene.grid()[cell].configuration == &row)
            return cellStanding(scene.grid(), scene.reading(), cell);
        return std::string(row.status == Status::ok ? hiddenRowStanding : statusName(row.status));
    };
    column.rank = [finder](const Scene& scene, const Configuration& row) -> double {
        constexpr std::array order{Role::firm, Role::borderline, Role::spike, Role::stray, Role::outside};
        const std::size_t cell = finder->cellOf(scene.grid(), row);
        if (row.status != Status::ok || scene.grid()[cell].configuration != &row)
            return static_cast<double>(order.size()) + 1 + static_cast<int>(row.status);
        return cell == scene.reading().pick
                   ? -1
                   : static_cast<double>(std::ranges::find(order, scene.reading().roles[cell]) -
                                         order.begin());
    };
    return column;
}

void addMeasurementColumns(const Grid& grid, std::vector<RowColumn>& columns) {
    const auto whereOk = [](const auto& read) {
        return [read](const Scene& scene, const Configuration& row) -> double {
            return row.status == Status::ok ? read(scene, row) : NAN;
        };
    };
    const Scale scale = scaleOf(grid);
    columns.push_back(numberColumn("median", scale.unit(),
                                   whereOk([scale](const Scene& scene, const Configuration& row) {
                                       return scale.convert(scene.grid().summary(row).median);
                                   }),
                                   [scale](double shown) { return scale.bare(shown / scale.convert(1)); }));
    auto spread = numberColumn("spread", "%", whereOk([](const Scene&, const Configuration& row) {
                                   return 100 * row.summary.relativeSpread().value_or(NAN);
                               }),
                               [](double percent) { return formatFixed(percent, 2); });
    spread.text = [known = spread.text](const Scene& scene, const Configuration& row) {
        return row.status == Status::ok && !row.summary.spread ? "unknown" : known(scene, row);
    };
    columns.push_back(std::move(spread));
    columns.push_back(numberColumn(
        "loss", "%", whereOk([](const Scene& scene, const Configuration& row) -> double {
            return scene.reading().yardstick ? 100 * scene.reading().loss(scene.grid(), row) : NAN;
        }),
        [](double percent) { return (percent > 0 ? "+" : "") + formatFixed(percent, 1); }));
    columns.back().followsReading = true;
    columns.push_back(numberColumn("samples", "",
                                   whereOk([](const Scene&, const Configuration& row) -> double {
                                       return row.summary.reps > 0 ? row.summary.reps : NAN;
                                   }),
                                   formatExact));
}

struct FactField {
    const char* name;
    const char* unit;
    std::optional<double> Facts::*field;
    double factor;
};

constexpr std::array factFields{
    FactField{"registers", "", &Facts::registers, 1}, FactField{"shared", "B", &Facts::sharedBytes, 1},
    FactField{"local", "B", &Facts::localBytes, 1}, FactField{"blocks per SM", "", &Facts::blocksPerSm, 1},
    FactField{"occupancy", "%", &Facts::occupancy, 100}};

RowColumn extraColumn(const std::string& name, bool numeric) {
    const auto valueOf = [name](const Scene& scene, const Configuration& row) -> const Value* {
        for (const auto& extra : factsOfRow(scene, row).extras)
            if (extra.first == name)
                return &extra.second;
        return nullptr;
    };
    if (!numeric)
        return {.name = name, .text = [valueOf](const Scene& scene, const Configuration& row) {
                    const Value* value = valueOf(scene, row);
                    return value == nullptr ? "" : value->text();
                }};
    return numberColumn(
        name, "",
        [valueOf](const Scene& scene, const Configuration& row) {
            const Value* value = valueOf(scene, row);
            return value == nullptr ? NAN : value->number();
        },
        [](double number) { return isWhole(number) ? formatExact(number) : formatSignificant(number, 5); });
}

void addFactColumns(const Grid& grid, std::span<const std::uint32_t> rows, std::vector<RowColumn>& columns) {
    std::array<bool, factFields.size()> known{};
    std::vector<std::pair<std::string, bool>> extras;
    bool reasons = false;
    for (const auto index : rows) {
        const Configuration& row = grid.source().configurations[index];
        const Facts& facts = grid.table().row(row).facts();
        reasons = reasons || !facts.reason.empty() || row.status == Status::wrongShape;
        for (std::size_t i = 0; i < factFields.size(); ++i)
            known.at(i) = known.at(i) || (facts.*factFields.at(i).field).has_value();
        for (const auto& [name, value] :
             std::span(facts.extras).first(std::min(facts.extras.size(), mostExtraColumns))) {
            const auto seen = std::ranges::find(extras, name, &std::pair<std::string, bool>::first);
            if (seen != extras.end())
                seen->second = seen->second && value.isNumber();
            else if (extras.size() < mostExtraColumns)
                extras.emplace_back(name, value.isNumber());
        }
    }
    for (std::size_t i = 0; i < factFields.size(); ++i) {
        const FactField fact = factFields.at(i);
        const auto read = [fact](const Scene& scene, const Configuration& row) {
            return (factsOfRow(scene, row).*fact.field).value_or(NAN) * fact.factor;
        };
        if (known.at(i))
            columns.push_back(numberColumn(fact.name, fact.unit, read, [fact](double number) {
                return formatFixed(number, fact.factor > 1 ? 1 : 0);
            }));
    }
    for (const auto& [name, numeric] : extras)
        columns.push_back(extraColumn(name, numeric));
    if (reasons)
        columns.push_back({.name = "reason", .text = [](const Scene& scene, const Configuration& row) {
                               return scene.grid().table().reason(row);
                           }});
}

} // namespace

CellFinder::CellFinder(const Grid& grid) {
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
        const GridAxis& shown = grid.axes()[axis];
        std::map<Value, std::size_t> offsets;
        for (std::size_t i = 0; i < shown.values.size(); ++i)
            offsets.emplace(shown.values[i], grid.moved(0, axis, i));
        auto& byValue = offsets_.emplace_back();
        for (const Value& value : grid.sweep().axes[shown.source].values) {
            const auto found = offsets.find(value);
            byValue.push_back(found == offsets.end() ? 0 : found->second);
        }
        // Rows without a value on the axis have its last place.
        byValue.push_back(grid.moved(0, axis, shown.values.size() - 1));
    }
}

std::size_t CellFinder::cellOf(const Grid& grid, const Configuration& configuration) const {
    const auto& at = grid.table().row(configuration).at;
    std::size_t cell = 0;
    for (std::size_t axis = 0; axis < offsets_.size(); ++axis)
        cell +=
            offsets_[axis][std::min<std::size_t>(at[grid.axes()[axis].source], offsets_[axis].size() - 1)];
    return cell;
}

std::vector<RowColumn> rowColumns(const Grid& grid, std::span<const std::uint32_t> rows) {
    std::vector<RowColumn> columns;
    const auto& axes = grid.sweep().axes;
    for (const GridAxis& shown : grid.axes())
        columns.push_back(axisColumn(axes[shown.source], shown.source));
    // The measurement must not be pushed out of sight by a tuner's twenty parameters.
    columns.push_back(standingColumn(grid));
    addMeasurementColumns(grid, columns);
    for (const auto axis : grid.varyingAxes())
        if (std::ranges::count(grid.axes(), axis, &GridAxis::source) == 0)
            columns.push_back(axisColumn(axes[axis], axis));
    addFactColumns(grid, rows, columns);
    return columns;
}

} // namespace plateau::ui
