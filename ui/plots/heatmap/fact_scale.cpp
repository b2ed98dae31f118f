// Colouring by what is stored beside the measurements: registers, occupancy, a column of a file.

#include "ui/plots/heatmap/fact_scale.h"

#include "core/analysis/explain/resources.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/ruler.h"

#include <set>

namespace plateau::ui {
namespace {

/// It stops short of dark, since the plateau's outline can lie on any of it.
constexpr Ramp factRamp{0xf3f8fc, 0xd8e8f5, 0xb7d5ed, 0x93bee2, 0x6fa3d6, 0x5186c6, 0x3d68b2};
constexpr std::string_view compileTimeName = "compile-time";

struct FactColumn {
    QString title;
    /// In the unit that the title names.
    std::vector<std::optional<double>> values;
    std::string unit;
};

const Facts* measuredFacts(const Grid& grid, std::size_t cell) {
    return grid[cell].state == CellState::measured ? &grid.table().row(*grid[cell].configuration).facts()
                                                   : nullptr;
}

void rescale(FactColumn& column, double factor, const std::string& unit) {
    for (auto& value : column.values)
        if (value)
            *value *= factor;
    column.unit = unit;
}

FactColumn factColumn(const Grid& grid, std::string_view name) {
    FactColumn column{qs(oneLine(colourTitle(name), 60))};
    const auto known = cellFactName.parse(name);
    if (known)
        column.values = factValues(grid, *known);
    column.values.resize(grid.size());
    double greatest = 0;
    for (std::size_t cell = 0; cell < grid.size(); ++cell) {
        const Facts* facts = measuredFacts(grid, cell);
        if (facts == nullptr)
            column.values[cell].reset();
        else if (!known)
            column.values[cell] =
                name == compileTimeName ? facts->measured(fact::compileMs) : facts->measured(name);
        if (const Measurement* energy =
                facts != nullptr && name == energyName ? facts->measurement(name) : nullptr)
            column.unit = energy->metric.unit;
        greatest = std::max(greatest, column.values[cell].value_or(0));
    }
    if (known == CellFact::spills || known == CellFact::sharedMemory || known == CellFact::workingSet ||
        (isCounter(name) && knownAs(name).unit == "B")) {
        constexpr std::array units{"bytes", "KiB", "MiB", "GiB"};
        const double power = std::clamp(std::floor(std::log2(std::max(greatest, 8.0) / 8) / 10), 0.0, 3.0);
        rescale(column, std::pow(1024, -power), units.at(static_cast<std::size_t>(power)));
    } else if (known == CellFact::occupancy || known == CellFact::warpFill || known == CellFact::waveFill ||
               (isCounter(name) && knownAs(name).unit == fractionUnit)) {
        rescale(column, 100, "%");
    } else if (name == compileTimeName) {
        rescale(column, 1e-3, "s");
    }
    return column;
}

/// At most four characters, or three where it is `brief`.
QString shortNumber(double value, bool brief) {
    constexpr std::array prefixes{"", "k", "M", "G", "T"};
    std::size_t prefix = 0;
    while (prefix + 1 < prefixes.size() && std::abs(value) >= (prefix == 0 && !brief ? 9999.5 : 999.5)) {
        value /= 1000;
        ++prefix;
    }
    const int digits = (brief ? 2 : 3) - (prefix > 0 ? 1 : 0);
    const int decimals = isWhole(value) ? 0 : std::min(decimalsFor(value, digits), digits - 1);
    return qs(formatFixed(value, decimals)) + prefixes.at(prefix);
}

} // namespace

std::vector<std::string> factNames(const Grid& grid) {
    std::vector<std::string> names;
    for (const CellFact known : availableFacts(grid))
        names.emplace_back(cellFactName(known));
    // Rows of one source have the same columns, so a few of them tell. Only some cells have counters or
    // energy.
    constexpr int enough = 64;
    int seen = 0;
    for (std::size_t cell = 0; cell < grid.size() && (seen < enough || grid.sweep().planned); ++cell) {
        const Facts* facts = measuredFacts(grid, cell);
        if (facts == nullptr || (++seen > enough && !facts->isProfiled() && !facts->measured(energyName)))
            continue;
        const auto add = [&](std::string_view name) {
            if (std::ranges::count(names, name) == 0 && !colouringName.parse(name) &&
                name != fact::workingSet)
                names.emplace_back(name);
        };
        if (facts->measured(fact::compileMs))
            add(compileTimeName);
        for (const auto& [metric, value, samples] : facts->measurements)
            if (!knownAs(metric.name).hasColumn && !cellFactName.parse(metric.name))
                add(metric.name);
    }
    return names;
}

std::string colourTitle(std::string_view name) {
    if (const auto known = cellFactName.parse(name))
        return std::string(cellFactLabel(*known));
    return name == compileTimeName ? "compile time"
                                   : std::string(isCounter(name) ? knownAs(name).label : name);
}

ColourScale factScale(const Grid& grid, std::string_view name) {
    const auto column = std::make_shared<const FactColumn>(factColumn(grid, name));
    std::set<double> distinct;
    for (const auto& value : column->values)
        if (value)
            distinct.insert(*value);
    const Span range = distinct.empty() ? Span() : Span{*distinct.begin(), *distinct.rbegin()};
    // Zero gets the ramp's first step to itself, so that the least spill shows.
    const bool zero = range.low == 0 && distinct.size() > 1;
    const double least = zero ? *std::next(distinct.begin()) : range.low;
    const Ruler ruler({least, range.high}, range.high > 6 * least, 0);
    const auto position = [=](double value) {
        if (zero && value == 0)
            return 0.0;
        const double share =
            ruler.span().size() > 0 ? (ruler.at(value) - ruler.span().low) / ruler.span().size() : 0.4;
        return zero ? 0.25 + 0.75 * share : share;
    };

    QString title = column->title + (column->unit.empty() ? "" : ", in " + qs(column->unit));
    if (cellFactName.parse(name) || name == compileTimeName)
        title[0] = title[0].toUpper();
    ColourBar bar{title, [](double at) { return colourAlong(factRamp, at); }};
    std::set<double> marked = distinct;
    if (distinct.size() > 9) {
        marked = {range.low, least, range.high};
        const auto round = ruler.ticks(12.0 * em());
        for (auto tick = round.begin(); tick != round.end(); ++tick)
            marked.insert(parseNumber(tick.value().toStdString()).value_or(least));
    }
    for (const double value : marked)
        bar.ticks.push_back({position(value), shortNumber(value, false)});
    return {
        .name = std::string(name),
        .colour =
            [=](std::size_t cell) {
                const auto& value = column->values[cell];
                return value ? colourAlong(factRamp, position(*value)) : QColor();
            },
        .label = [column](std::size_t cell, bool brief) { return shortNumber(*column->values[cell], brief); },
        .describe =
            [column](std::size_t cell) {
                const double value = *column->values[cell];
                return column->title + " " +
                       qs(isWhole(value) ? formatExact(value) : formatSignificant(value)) +
                       (column->unit.empty() ? "" : " " + qs(column->unit));
            },
        .bar = bar,
        .unknown = "not recorded"};
}

} // namespace plateau::ui
