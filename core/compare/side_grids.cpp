#include "core/compare/side_grids.h"

#include "core/analysis/data/baselines.h"
#include "core/model/known_facts.h"

#include <algorithm>

namespace plateau {
namespace {

/// The axes with only the values that are asked about, and the asked matches' places on them.
struct CommonFrame {
    std::vector<Axis> axes;
    std::vector<const Match*> matches;
    std::vector<std::vector<std::uint32_t>> places;
};

CommonFrame frameOf(const MatchedCells& matched) {
    CommonFrame frame;
    for (const Match& match : matched.matches) {
        if (match.asked) {
            frame.matches.push_back(&match);
            frame.places.push_back(match.at);
        }
    }
    for (std::size_t axis = 0; axis < matched.axes.size(); ++axis) {
        std::map<std::uint32_t, std::uint32_t> kept;
        for (const auto& place : frame.places)
            kept[place[axis]] = 0;
        Axis& own = frame.axes.emplace_back(Axis{matched.axes[axis].name, {}});
        for (auto& [before, after] : kept) {
            after = static_cast<std::uint32_t>(own.values.size());
            own.values.push_back(matched.axes[axis].values[before]);
        }
        for (auto& place : frame.places)
            place[axis] = kept[place[axis]];
    }
    return frame;
}

Group groupOfSide(const GroupPair& pair, std::size_t side) {
    Group group = pair.sides.at(pair.sides.at(side) ? side : 1 - side).group->group;
    if (const GroupSource& other = pair.sides.at(1 - side)) {
        group.flops = group.flops ? group.flops : other.group->group.flops;
        group.bytes = group.bytes ? group.bytes : other.group->group.bytes;
    }
    group.askedShape = group.shape;
    group.metric = pair.metric;
    group.other.erase(side::key);
    return group;
}

void copyRows(const GroupSource& source, const Configuration& configuration,
              const std::vector<std::uint32_t>& place, Sweep& sweep) {
    const ConfigurationTable& table = *source.table;
    if (configuration.status != Status::ok) {
        // A wrong shape shows only beside the sweep's other rows, so the finding is carried over.
        auto facts = std::make_shared<Facts>(table.row(configuration).facts());
        facts->reason = table.reason(configuration);
        sweep.rows.push_back({.at = place, .status = configuration.status, .details = facts});
        return;
    }
    std::vector<std::uint32_t> rows(configuration.failedOnce() ? 1 : 0, configuration.earlierFailure);
    std::ranges::copy(table.repeats(configuration), std::back_inserter(rows));
    for (const auto index : rows) {
        Row& row = sweep.rows.emplace_back(table.sweep().rows[index]);
        row.at = place;
        row.group = 0;
        for (double& sample : row.samples)
            sample = source.convert(sample);
        if (row.given)
            row.given = source.convert(*row.given);
    }
}

/// One build's rows as a sweep of their own. It is planned on the values of both, so both grids come out
/// alike.
std::shared_ptr<const ConfigurationTable> tableOfSide(const GroupPair& pair, const CommonFrame& frame,
                                                      std::size_t side,
                                                      std::vector<std::uint32_t>& cellOfRow) {
    const GroupSource& source = pair.sides.at(side);
    const Sweep& whole = source.table->sweep();
    Sweep sweep{.id = whole.id,
                .name = whole.name,
                .createdAt = whole.createdAt,
                .state = whole.state,
                .axes = frame.axes,
                .planned = true,
                .builds = whole.builds,
                .groups = {groupOfSide(pair, side)},
                .about = whole.about};
    if (source && whole.drift.contains(source.group->group.askedShape))
        sweep.drift[sweep.groups.front().askedShape] = whole.drift.at(source.group->group.askedShape);
    for (std::uint32_t cell = 0; cell < frame.matches.size(); ++cell) {
        if (const Configuration* configuration = frame.matches[cell]->sides.at(side))
            copyRows(source, *configuration, frame.places[cell], sweep);
        cellOfRow.resize(sweep.rows.size(), cell);
    }
    if (const GroupSource& owner = source ? source : pair.sides.at(1 - side); owner)
        for (const Configuration* baseline : baselinesUnder(*owner.table, *owner.group, {}))
            copyRows(owner, *baseline, std::vector(frame.axes.size(), noValue), sweep);
    return std::make_shared<const ConfigurationTable>(std::make_shared<const Sweep>(std::move(sweep)));
}

/// The configurations of both as one grid, only to choose the axes as a single sweep's would be chosen.
Grid gridOfBoth(const GroupPair& pair, const CommonFrame& frame, const View& view) {
    Sweep sweep{.axes = frame.axes, .groups = {groupOfSide(pair, 0)}};
    for (std::size_t cell = 0; cell < frame.matches.size(); ++cell) {
        const auto& sides = frame.matches[cell]->sides;
        const std::size_t side = sides[0] != nullptr ? 0 : 1;
        Row& row = sweep.rows.emplace_back(Row{.at = frame.places[cell], .status = sides.at(side)->status});
        if (row.status == Status::ok)
            row.given = pair.sides.at(side).convert(sides.at(side)->summary);
    }
    return {std::make_shared<const ConfigurationTable>(std::make_shared<const Sweep>(std::move(sweep))),
            0,
            {.axes = view.axes}};
}

} // namespace

GroupComparison layOutSides(const GroupPair& pair, const MatchedCells& matched,
                            const CompareOptions& options) {
    const CommonFrame frame = frameOf(matched);
    GroupComparison group{.axes = axisNames(frame.axes)};
    for (const auto& place : frame.places) {
        ComparedCell& cell = group.cells.emplace_back();
        for (std::size_t axis = 0; axis < place.size(); ++axis)
            cell.at.push_back(frame.axes[axis].values[place[axis]]);
    }

    View view = options.view;
    view.pins.clear();
    for (auto& name : view.axes)
        if (const auto axis = findAxisAlike(frame.axes, name, options))
            name = frame.axes[*axis].name;
    const Grid both = gridOfBoth(pair, frame, view);
    view.axes.clear();
    for (const GridAxis& axis : both.axes())
        view.axes.push_back(axis.name);
    for (const auto axis : both.collapsedAxes())
        group.collapsed.push_back(frame.axes[axis].name);

    for (const auto side : bothBuilds) {
        auto& cellOfRow = group.cellOfRow.at(side);
        const auto grid = std::make_shared<const Grid>(tableOfSide(pair, frame, side, cellOfRow), 0, view);
        group.sides.at(side) = {.grid = grid, .reading = readGrid(*grid, view.tolerance)};
        for (const Configuration& configuration : grid->source().configurations) {
            ComparedCell& cell = group.cells[cellOfRow[configuration.row]];
            cell.configurations.at(side) = &configuration;
            cell.place = grid->cellOf(configuration).value_or(0);
        }
    }
    return group;
}

const Facts& GroupComparison::factsOf(const ComparedCell& cell, std::size_t side) const {
    const Configuration* configuration = cell.configurations.at(side);
    return configuration == nullptr ? Row().facts() : grid(side).table().row(*configuration).facts();
}

const ComparedCell* GroupComparison::cellAt(std::size_t place, std::size_t side) const {
    const Configuration* configuration = grid(side)[place].configuration;
    return configuration == nullptr ? nullptr : &cells[cellOfRow.at(side)[configuration->row]];
}

const ComparedCell* GroupComparison::cellAt(std::size_t place) const {
    const bool second =
        grid(0)[place].state == CellState::untried ||
        (grid(0)[place].state != CellState::measured && grid(1)[place].state == CellState::measured);
    return cellAt(place, second ? 1 : 0);
}

std::optional<std::size_t> GroupComparison::pickOf(std::size_t side) const {
    return reading(side).pick ? reading(side).pick : reading(side).best;
}

bool GroupComparison::onFirstPlateau(const ComparedCell& cell) const {
    const Reading& first = reading(0);
    if (!cell.measured(0))
        return false;
    if (first.plateaus.empty())
        return &cell == cellAt(*first.best, 0);
    // A cell of the plateau also hides configurations that are far slower.
    return first.onPlateau(cell.place) &&
           grid(0).cost(*cell.configurations[0]) / grid(0)[*first.yardstick].cost - 1 <=
               first.level + first.margin + roundingSlack;
}

} // namespace plateau
