#include "core/analysis/explain/resources.h"

#include "core/analysis/data/axis_roles.h"
#include "core/model/shape.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// Of every NVIDIA card so far.
constexpr double usualWarpSize = 32;

std::optional<std::size_t> numericAxisNamed(const Sweep& sweep,
                                            std::initializer_list<std::string_view> names) {
    for (const auto name : names)
        for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
            if (plainName(sweep.axes[axis].name) == name &&
                std::ranges::all_of(sweep.axes[axis].values, &Value::isNumber))
                return axis;
    return std::nullopt;
}

/// A block's extents along x, y and z, as far as the sweep has them.
std::vector<std::size_t> blockExtents(const Sweep& sweep) {
    std::vector<std::size_t> axes;
    for (const std::string side : {"x", "y", "z"})
        if (const auto axis =
                numericAxisNamed(sweep, {"blocksize" + side, "blockdim" + side, "workgroupsize" + side}))
            axes.push_back(*axis);
    return axes;
}

bool ranOnCuda(const Terrain& terrain) {
    const std::string device = toLower(terrain.group().device);
    return std::ranges::any_of(std::array{"nvidia", "geforce", "quadro", "tesla"},
                               [&](const char* brand) { return device.find(brand) != std::string::npos; }) ||
           (device.empty() && threadsAxis(terrain.sweep()) && blocksAxis(terrain.sweep()));
}

} // namespace

std::string formatFact(CellFact fact, double value) {
    switch (fact) {
    case CellFact::spills:
    case CellFact::sharedMemory:
    case CellFact::workingSet: return formatBytes(value);
    case CellFact::occupancy:
    case CellFact::warpFill:
    case CellFact::waveFill: return formatFixed(100 * value, 0) + " %";
    default:
        return isWhole(value) && value >= 0 ? formatCount(static_cast<std::size_t>(value))
                                            : formatSignificant(value);
    }
}

std::vector<CellFact> availableFacts(const Grid& grid) {
    // Rows of one group have the same facts, so a large grid is only sampled.
    constexpr std::size_t cellsLookedAt = 256;
    std::vector<const Configuration*> sample;
    for (const CellState state : {CellState::measured, CellState::failed})
        for (std::size_t cell = 0; cell < grid.size() && sample.size() < cellsLookedAt; ++cell)
            if (grid[cell].state == state)
                sample.push_back(grid[cell].configuration);
    const Resources resources(grid.terrain());
    std::vector<CellFact> facts;
    for (std::size_t index = 0; index < cellFactName.names.size(); ++index) {
        const auto fact = static_cast<CellFact>(index);
        if (std::ranges::any_of(sample,
                                [&](const auto* one) { return resources.fact(fact, *one).has_value(); }))
            facts.push_back(fact);
    }
    return facts;
}

std::vector<std::optional<double>> factValues(const Grid& grid, CellFact fact) {
    const Resources resources(grid.terrain());
    std::vector<std::optional<double>> values(grid.size());
    for (std::size_t cell = 0; cell < grid.size(); ++cell)
        if (grid[cell].configuration != nullptr)
            values[cell] = resources.fact(fact, *grid[cell].configuration);
    return values;
}

std::optional<std::size_t> threadsAxis(const Sweep& sweep) {
    auto extents = blockExtents(sweep);
    std::erase_if(extents, [&](auto axis) { return sweep.axes[axis].values == std::vector{Value(1)}; });
    const auto named =
        numericAxisNamed(sweep, {"threads", "threadsperblock", "blockthreads", "tpb", "numthreads",
                                 "nthreads", "blocksize", "blockdim", "workgroupsize"});
    return !named && extents.size() == 1 ? extents.front() : named;
}

std::optional<std::size_t> blocksAxis(const Sweep& sweep) {
    return numericAxisNamed(sweep, {"blocks", "numblocks", "nblocks", "blockcount", "blockspergrid",
                                    "gridsize", "griddim", "grid"});
}

std::array<std::optional<double>, 3> matrixSizes(const Group& group) {
    std::array<std::optional<double>, 3> sizes;
    const auto dimensions = parseShape(group.shape);
    const auto names = split(group.dimensions, ',');
    for (std::size_t i = 0; i < dimensions.size(); ++i) {
        const std::string name =
            toLower(dimensions[i].name.empty() && i < names.size() ? names[i] : dimensions[i].name);
        if (dimensions.size() == 1 && (name.empty() || name == "n"))
            sizes.fill(dimensions[i].size);
        else if (name == "m" || name == "n" || name == "k")
            sizes.at(std::string_view("mnk").find(name)) = dimensions[i].size;
        else if (name.empty() && dimensions.size() <= sizes.size())
            sizes.at(i) = dimensions[i].size;
    }
    return sizes;
}

Resources::Resources(const Terrain& terrain)
    : terrain_(terrain), properties_(deviceProperties(terrain.sweep())),
      threadAxes_(blockExtents(terrain.sweep())), warpSize_(property("warp_size")),
      sizes_(matrixSizes(terrain.group())) {
    const Sweep& sweep = terrain.sweep();
    if (!warpSize_ && ranOnCuda(terrain))
        warpSize_ = usualWarpSize;
    if (const auto axis = threadsAxis(sweep))
        threadAxes_ = {*axis};
    if (warpSize_)
        blocksAxis_ = blocksAxis(sweep);
    for (auto axis = sweep.axes.size(); axis-- > 0;)
        if (const auto dimension = tileDimension(sweep.axes[axis].name))
            tileAxes_.at(static_cast<std::size_t>(*dimension)) = axis;
}

std::optional<double> Resources::property(const std::string& name) const {
    const auto found = properties_.find(name);
    return found == properties_.end() || found->second <= 0 ? std::nullopt : std::optional(found->second);
}

std::optional<double> Resources::number(std::optional<std::size_t> axis,
                                        const Configuration& configuration) const {
    const std::uint32_t index = axis ? terrain_.table().row(configuration).at[*axis] : noValue;
    const double value = index == noValue ? 0 : terrain_.sweep().axes[*axis].values[index].number();
    return value > 0 ? std::optional(value) : std::nullopt;
}

std::optional<double> Resources::threads(const Configuration& configuration) const {
    if (const auto stored = terrain_.table().row(configuration).facts().measured(fact::threadsPerBlock);
        stored > 0)
        return stored;
    double product = threadAxes_.empty() ? 0 : 1;
    for (const auto axis : threadAxes_)
        product *= number(axis, configuration).value_or(0);
    return product > 0 ? std::optional(product) : std::nullopt;
}

std::optional<double> Resources::blocks(const Configuration& configuration) const {
    const auto stored = terrain_.table().row(configuration).facts().measured(fact::blocksInGrid);
    return stored > 0 ? stored : number(blocksAxis_, configuration);
}

std::optional<double> Resources::waves(const Configuration& configuration) const {
    const auto launched = blocks(configuration);
    const double resident =
        terrain_.table().row(configuration).facts().measured(fact::blocksPerSm).value_or(0) *
        property("sm_count").value_or(0);
    return launched && resident > 0 ? std::optional(*launched / resident) : std::nullopt;
}

std::optional<double> Resources::tilesAlong(int dimension, const Configuration& configuration) const {
    const auto tile = number(tileAxes_.at(static_cast<std::size_t>(dimension)), configuration);
    const auto size = sizes_.at(static_cast<std::size_t>(dimension));
    return tile && size ? std::optional(std::ceil(*size / *tile)) : std::nullopt;
}

std::optional<double> Resources::fact(CellFact fact, const Configuration& configuration) const {
    const Facts& facts = terrain_.table().row(configuration).facts();
    switch (fact) {
    case CellFact::registers: return facts.measured(fact::registers);
    case CellFact::spills: return facts.measured(fact::localBytes);
    case CellFact::sharedMemory: return facts.measured(fact::sharedBytes);
    case CellFact::blocksPerSm: return facts.measured(fact::blocksPerSm);
    case CellFact::occupancy: return facts.measured(fact::occupancy);
    case CellFact::workingSet: return facts.measured(fact::workingSet);
    case CellFact::warpFill:
        if (const auto count = threads(configuration); count && warpSize_)
            return *count / (std::ceil(*count / *warpSize_) * *warpSize_);
        break;
    case CellFact::waveFill:
        if (const auto count = waves(configuration))
            return *count - std::ceil(*count) + 1;
        break;
    case CellFact::tiles:
        if (const auto launched = blocks(configuration))
            return launched;
        if (const auto down = tilesAlong(0, configuration), across = tilesAlong(1, configuration);
            down && across)
            return *down * *across;
        break;
    }
    return std::nullopt;
}

} // namespace plateau
