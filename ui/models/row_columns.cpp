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
/// The median, the spread and the loss.
constexpr std::ptrdiff_t leadingFigures = 3;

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

RowColumn standingColumn() {
    RowColumn column{.name = "standing", .followsReading = true};
    column.text = [](const Scene& scene, const Configuration& row) {
        return standingOf(scene.reading(), row);
    };
    column.rank = [](const Scene& scene, const Configuration& row) -> double {
        constexpr std::array order{Role::firm, Role::borderline, Role::spike, Role::stray, Role::outside};
        if (row.status != Status::ok)
            return static_cast<double>(order.size()) + 1 + static_cast<int>(row.status);
        return &row == scene.reading().pick
                   ? -1
                   : static_cast<double>(std::ranges::find(order, scene.reading().role(row)) - order.begin());
    };
    return column;
}

/// Those on which the fastest configurations differ come first, since those rows are in view.
std::vector<std::size_t> hiddenByTelling(const Grid& grid) {
    const Terrain& terrain = grid.terrain();
    const auto fastest =
        std::span(terrain.ranking()).first(std::min<std::size_t>(terrain.ranking().size(), 12));
    auto axes = terrain.varyingAxes();
    std::erase_if(axes, [&](auto axis) { return grid.placeOfAxis(axis).has_value(); });
    std::stable_partition(axes.begin(), axes.end(),
                          [&](auto axis) { return !terrain.agreeOn(fastest, axis); });
    return axes;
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
                                       return scale.convert(scene.terrain().summary(row).median);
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
    columns.push_back(
        numberColumn("loss", "%", whereOk([](const Scene& scene, const Configuration& row) -> double {
                         return scene.reading().yardstick != nullptr ? 100 * scene.reading().loss(row) : NAN;
                     }),
                     [](double percent) { return (percent > 0 ? "+" : "") + formatFixed(percent, 1); }));
    columns.back().followsReading = true;
    columns.push_back(numberColumn("samples", "",
                                   whereOk([](const Scene&, const Configuration& row) -> double {
                                       return row.summary.reps > 0 ? row.summary.reps : NAN;
                                   }),
                                   formatExact));
}

RowColumn measurementColumn(const Metric& metric) {
    const bool share = metric.unit == fractionUnit;
    const auto read = [name = metric.name, share](const Scene& scene, const Configuration& row) {
        return factsOfRow(scene, row).measured(name).value_or(NAN) * (share ? 100 : 1);
    };
    // The table is narrow, and the unit says that these two are memory.
    const std::string_view label = metric.name == fact::sharedBytes  ? "shared"
                                   : metric.name == fact::localBytes ? "local"
                                                                     : knownAs(metric.name).label;
    return numberColumn(std::string(label),
                        share                        ? "%"
                        : metric.unit == metric.name ? ""
                                                     : metric.unit,
                        read, [share](double number) {
                            return share             ? formatFixed(number, 1)
                                   : isWhole(number) ? formatExact(number)
                                                     : formatSignificant(number, 5);
                        });
}

RowColumn noteColumn(const std::string& name) {
    return {.name = name, .text = [name](const Scene& scene, const Configuration& row) {
                const auto& notes = factsOfRow(scene, row).notes;
                const auto found =
                    std::ranges::find(notes, name, &std::pair<std::string, std::string>::first);
                return found == notes.end() ? "" : found->second;
            }};
}

void addFactColumns(const Grid& grid, std::vector<RowColumn>& columns) {
    std::vector<Metric> metrics;
    std::vector<std::string> notes;
    bool reasons = false;
    for (const Configuration* one : grid.terrain().all()) {
        const Configuration& row = *one;
        const Facts& facts = grid.table().row(row).facts();
        reasons = reasons || !facts.reason.empty() || row.status == Status::wrongShape;
        for (const auto& [metric, value, samples] : facts.measurements) {
            // How long compiling and copying took has a figure of its own.
            const KnownMeasurement known = knownAs(metric.name);
            if ((known.hasColumn ? known.unit != "ms" : metrics.size() < mostExtraColumns) &&
                std::ranges::count(metrics, metric.name, &Metric::name) == 0)
                metrics.push_back(metric);
        }
        for (const auto& note : std::span(facts.notes).first(std::min(facts.notes.size(), mostExtraColumns)))
            if (notes.size() < mostExtraColumns && std::ranges::count(notes, note.first) == 0)
                notes.push_back(note.first);
    }
    std::ranges::transform(metrics, std::back_inserter(columns), measurementColumn);
    std::ranges::transform(notes, std::back_inserter(columns), noteColumn);
    if (reasons)
        columns.push_back({.name = "reason", .text = [](const Scene& scene, const Configuration& row) {
                               return scene.grid().table().reason(row);
                           }});
}

} // namespace

std::vector<RowColumn> rowColumns(const Grid& grid) {
    std::vector<RowColumn> columns;
    const auto& axes = grid.sweep().axes;
    for (const GridAxis& shown : grid.axes())
        columns.push_back(axisColumn(axes[shown.source], shown.source));
    const auto first = std::ssize(columns);
    addMeasurementColumns(grid, columns);
    columns.insert(columns.begin() + first + (grid.hiddenAxes().empty() ? 0 : leadingFigures),
                   standingColumn());
    // A tuner's twenty parameters must not push the measurement out of sight, nor the lesser figures them.
    auto place = first + leadingFigures + (grid.hiddenAxes().empty() ? 2 : 0);
    for (const auto axis : hiddenByTelling(grid))
        columns.insert(columns.begin() + place++, axisColumn(axes[axis], axis));
    addFactColumns(grid, columns);
    return columns;
}

} // namespace plateau::ui
