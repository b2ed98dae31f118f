#pragma once

#include "core/analysis/data/configuration_table.h"

#include <string_view>

namespace plateau {

/// 0, 1 or 2 where `name` is a usual name for the tile size along M, N or K.
std::optional<int> tileDimension(std::string_view name);

/// Whether `name` is a usual name for the size of the problem.
bool isSizeName(std::string_view name);

/// In lower case, without separators: "blocksizex".
std::string plainName(std::string_view name);

/// The sweep's axes as they vary over some configurations of one group. All three must outlive it.
class AxisRoles {
public:
    AxisRoles(const ConfigurationTable& table, const GroupConfigurations& group,
              std::span<const std::uint32_t> configurations);

    /// Indices of the axis's values that occur, `noValue` included. For a planned sweep, all of them.
    const std::vector<std::uint32_t>& values(std::size_t axis) const { return values_[axis]; }
    /// The axis's value in the nth of the configurations.
    std::uint32_t value(std::size_t axis, std::size_t nth) const {
        return group_.columns[axis][configurations_[nth]];
    }
    /// Whether the axis takes a single value.
    bool isConstant(std::size_t axis) const { return values_[axis].size() <= 1; }
    /// Whether every configuration has a value of its own, as it has a name.
    bool numbersRows(std::size_t axis) const { return values_[axis].size() == configurations_.size(); }
    /// The axes without those whose value follows from another's, or from a well-filled map's cell.
    std::vector<std::size_t> withoutFollowers(std::vector<std::size_t> axes) const;
    /// Up to three of `candidates`: the tile sizes, else those with most effect, switches last.
    std::vector<std::size_t> choose(std::vector<std::size_t> candidates) const;

private:
    /// The share of the variance of log time that the axis explains on its own.
    double effect(std::size_t axis) const;
    bool follows(std::size_t axis, std::size_t other) const;
    bool fillsOneToACell(const std::vector<std::size_t>& axes) const;

    bool isSwitch(std::size_t axis) const;
    const std::vector<double>& logMedians() const;

    const Sweep& sweep_;
    const GroupConfigurations& group_;
    std::span<const std::uint32_t> configurations_;
    std::vector<std::vector<std::uint32_t>> values_;
    /// NaN for a failure. Worked out when first needed.
    mutable std::vector<double> logMedians_;
};

} // namespace plateau
