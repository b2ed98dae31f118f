#pragma once

// What a configuration asks of the machine, as far as its row and its sweep tell.

#include "core/analysis/data/grid.h"
#include "core/model/known_facts.h"

namespace plateau {

enum class CellFact : std::uint8_t {
    registers,
    /// Bytes of local memory.
    spills,
    sharedMemory,
    blocksPerSm,
    occupancy,
    workingSet,
    /// A block's threads over the lanes of its warps.
    warpFill,
    /// The blocks of the last wave over those that the device holds at once.
    waveFill,
    /// The blocks launched, or else the tiles that cover the shape's M and N.
    tiles
};
/// For flags and JSON.
inline constexpr EnumNames<CellFact, 9> cellFactName{{"registers", "spills", "shared-memory", "blocks-per-sm",
                                                      "occupancy", "working-set", "warp-fill", "wave-fill",
                                                      "tiles"}};
/// For menus and legends.
inline constexpr EnumNames<CellFact, 9> cellFactLabel{{"registers", "spills", "shared memory",
                                                       "blocks per SM", "occupancy", "working set",
                                                       "warp fill", "last-wave fill", "tiles launched"}};

/// "128", "16 KiB", "75 %".
std::string formatFact(CellFact fact, double value);
/// The facts that at least one cell of the grid has.
std::vector<CellFact> availableFacts(const Grid& grid);
/// One for each cell of the grid; empty where it is unknown.
std::vector<std::optional<double>> factValues(const Grid& grid, CellFact fact);

/// The sweep's axis of threads per block, and that of the number of blocks, by their usual names.
std::optional<std::size_t> threadsAxis(const Sweep& sweep);
std::optional<std::size_t> blocksAxis(const Sweep& sweep);

/// M, N and K by name, or else by position. A lone size is that of square matrices.
std::array<std::optional<double>, 3> matrixSizes(const Group& group);

/// Reads facts from the configurations of one terrain, which must outlive it.
class Resources {
public:
    explicit Resources(const Terrain& terrain);

    std::optional<double> fact(CellFact fact, const Configuration& configuration) const;
    std::optional<double> property(const std::string& name) const;
    std::optional<double> threads(const Configuration& configuration) const;
    std::optional<double> blocks(const Configuration& configuration) const;
    /// The blocks launched over those that the device holds at once.
    std::optional<double> waves(const Configuration& configuration) const;
    /// How many tiles cover the shape along M, N or K (0, 1 or 2).
    std::optional<double> tilesAlong(int dimension, const Configuration& configuration) const;

private:
    std::optional<double> number(std::optional<std::size_t> axis, const Configuration& configuration) const;

    const Terrain& terrain_;
    DeviceProperties properties_;
    /// Their product is the threads of a block.
    std::vector<std::size_t> threadAxes_;
    std::optional<std::size_t> blocksAxis_;
    std::optional<double> warpSize_;
    std::array<std::optional<std::size_t>, 3> tileAxes_;
    std::array<std::optional<double>, 3> sizes_;
};

} // namespace plateau
