#pragma once

// What a grid shows. docs/reading.md states the rules.

#include "core/analysis/plateau/terrain.h"

namespace plateau {

/// A loss from here on is a cliff. It also bounds spikes, narrow plateaus and the steadiest pick.
inline constexpr double cliffLoss = 0.25;
/// Keeps a loss that is on a threshold, but for rounding, on its intended side.
inline constexpr double roundingSlack = 1e-9;

enum class Verdict : std::uint8_t { flat, plateau, narrow, none };
inline constexpr EnumNames<Verdict, 4> verdictName{{"flat", "plateau", "narrow", "none"}};

enum class EdgeKind : std::uint8_t { open, wall, slope, cliff };
inline constexpr EnumNames<EdgeKind, 4> edgeKindName{{"open", "wall", "slope", "cliff"}};

struct Edge {
    std::size_t axis = 0;
    Side side = Side::low;
    EdgeKind kind = EdgeKind::open;
    /// The median loss just outside a slope or a cliff; around a spike, against the spike.
    std::optional<double> loss;
    /// The cells just outside that decided its kind, one for each such walk; none for an open edge.
    std::vector<std::size_t> outside;
    /// For each of those, the last cell inside.
    std::vector<std::size_t> inside;
    /// On an open edge: the grid goes on, but its further cells were pruned or not tried.
    bool skippedBeyond = false;
    /// On an open edge: its largest tile already covers the shape, so no larger one can differ.
    bool spansProblem = false;
};

enum class Role : std::uint8_t {
    /// Not measured, or slower than any plateau.
    outside,
    firm,
    borderline,
    /// Within the level, but on no plateau.
    stray,
    spike,
    hole,
    /// Between the multiples of a sawtooth.
    unread
};

struct Spike {
    std::size_t cell = 0;
    /// It was measured more than once and led every time: a real, fragile peak.
    bool confirmed = false;
    /// It was measured again and did not hold up, though its pooled samples still lead.
    bool luck = false;
};

/// A cell that was a spike until it was measured again.
struct Luck {
    std::size_t cell = 0;
    /// How much less time its first attempt took than the fastest other cell's.
    double firstLead = 0;
    /// The loss of its slowest later attempt.
    double laterLoss = 0;
};

struct Reading {
    Verdict verdict = Verdict::none;
    double tolerance = 0;
    double noise = 0;
    double level = 0;
    double margin = 0;
    std::optional<Sawtooth> sawtooth;
    /// The fastest cell, spike or not.
    std::optional<std::size_t> best;
    /// The fastest cell that is no spike. Losses are against it.
    std::optional<std::size_t> yardstick;
    std::vector<Spike> spikes;
    std::vector<Luck> lucky;
    /// Ordered by their fastest cells; the cells of each are in grid order.
    std::vector<std::vector<std::size_t>> plateaus;
    /// The steadiest cell of the first plateau that never failed.
    std::optional<std::size_t> pick;
    /// Of the first plateau, or around the fastest cell where there is none.
    std::vector<Edge> edges;
    /// One for each cell of the grid.
    std::vector<Role> roles;

    bool onPlateau(std::size_t cell) const {
        return roles[cell] == Role::firm || roles[cell] == Role::borderline;
    }
    std::vector<std::size_t> cellsWith(Role role) const;
    /// For a measured cell.
    double loss(const Grid& grid, std::size_t cell) const {
        return grid[cell].cost / grid[*yardstick].cost - 1;
    }
    double loss(const Grid& grid, const Configuration& configuration) const {
        return grid.cost(configuration) / grid[*yardstick].cost - 1;
    }
    /// Whether a measured cell differs from the yardstick by less than either's spread. False with no spread.
    bool tiesWithFastest(const Grid& grid, std::size_t cell) const;
    /// Whether a measured cell's relative spread is over 2 % and over three times the noise.
    bool isNoisy(const Grid& grid, std::size_t cell) const;
};

Reading readGrid(const Grid& grid, double tolerance);

/// Whether two medians differ by no more than the larger spread. False unless both spreads are known.
bool ties(const Summary& one, const Summary& other);

} // namespace plateau
