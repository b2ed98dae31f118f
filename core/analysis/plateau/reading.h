#pragma once

// What the whole configurations of a group show. docs/methods.md states the rules.

#include "core/analysis/plateau/neighbours.h"

namespace plateau {

/// A loss from here on is a cliff. It also bounds spikes and narrow plateaus.
inline constexpr double cliffLoss = 0.25;
/// Keeps a loss that is on a threshold, but for rounding, on its intended side.
inline constexpr double roundingSlack = 1e-9;
inline constexpr std::size_t leastPlateau = 3;

enum class Verdict : std::uint8_t { flat, plateau, narrow, none };
inline constexpr EnumNames<Verdict, 4> verdictName{{"flat", "plateau", "narrow", "none"}};

enum class EdgeKind : std::uint8_t { open, wall, slope, cliff };
inline constexpr EnumNames<EdgeKind, 4> edgeKindName{{"open", "wall", "slope", "cliff"}};

/// One walk's step from the last configuration inside an edge to the first outside.
struct Crossing {
    const Configuration* inside = nullptr;
    Neighbour outside;
};

struct Edge {
    /// Among the sweep's axes.
    std::size_t axis = 0;
    Side side = Side::low;
    EdgeKind kind = EdgeKind::open;
    /// The median loss just outside a slope or a cliff; around a spike, against the spike.
    std::optional<double> loss;
    /// Those that decided its kind; none for an open edge.
    std::vector<Crossing> crossings;
    /// Whether the two sides of most crossings differ by no more than their spreads.
    bool tie = false;
    /// On an open edge: the axis goes on, but its further values were pruned or not tried.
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
    /// Only a point without a row has this one.
    hole,
    /// Between the multiples of a sawtooth.
    unread
};

inline bool isOnPlateau(Role role) {
    return role == Role::firm || role == Role::borderline;
}

struct Spike {
    const Configuration* configuration = nullptr;
    /// It was measured more than once and led every time: a real, fragile peak.
    bool confirmed = false;
    /// It was measured again and did not hold up, though its pooled samples still lead.
    bool luck = false;
};

/// A configuration that was a spike until it was measured again.
struct Luck {
    const Configuration* configuration = nullptr;
    /// How much less time its first attempt took than the fastest other one's.
    double firstLead = 0;
    /// The loss of its slowest later attempt.
    double laterLoss = 0;
};

struct Reading {
    std::shared_ptr<const Terrain> terrain;
    Verdict verdict = Verdict::none;
    double tolerance = 0;
    double noise = 0;
    double level = 0;
    double margin = 0;
    std::optional<Sawtooth> sawtooth;
    /// The fastest, spike or not. It and the next are null where nothing was measured.
    const Configuration* best = nullptr;
    /// The fastest that is no spike. Losses are against it.
    const Configuration* yardstick = nullptr;
    /// How many are within the tolerance of it, or within the noise if that is larger.
    std::size_t nearBest = 0;
    std::vector<Spike> spikes;
    std::vector<Luck> lucky;
    /// Fastest first, and so are the configurations of each.
    std::vector<Configurations> plateaus;
    /// The steadiest that never failed; null where there is none to recommend.
    const Configuration* pick = nullptr;
    /// What lies one step from `focus()` along each free axis, the most dangerous first.
    std::vector<Neighbour> steps;
    /// Of the first plateau, or around `focus()` where there is none. Every varying axis has some.
    std::vector<Edge> edges;
    /// Whether a point without a row is a hole.
    bool hasHoles = false;
    /// One for each configuration of the group.
    std::vector<Role> roles;

    const Configuration* focus() const { return pick != nullptr ? pick : best; }
    /// What the edges are of: the first plateau, or else the focus alone. Something must have been measured.
    std::span<const Configuration* const> enclosed() const;
    Role role(const Configuration& configuration) const { return roles[terrain->indexOf(configuration)]; }
    /// Of any point, with a row or without.
    Role role(const Point& at) const;
    bool onPlateau(const Configuration& configuration) const { return isOnPlateau(role(configuration)); }
    /// Those measured, fastest first.
    Configurations withRole(Role wanted) const;
    /// These three are for a measured configuration.
    double loss(const Configuration& configuration) const {
        return terrain->cost(configuration) / terrain->cost(*yardstick) - 1;
    }
    /// Whether it differs from the yardstick by less than either's spread. False with no spread.
    bool tiesWithFastest(const Configuration& configuration) const;
    /// Whether its relative spread is over 2 % and over three times the noise.
    bool isNoisy(const Configuration& configuration) const;
};

Reading readTerrain(std::shared_ptr<const Terrain> shared, double tolerance);

/// Whether two medians differ by no more than the larger spread. False unless both spreads are known.
bool ties(const Summary& one, const Summary& other);
/// For ordering steps: a failure is worst, then the slower, and last what is not known.
double dangerOf(const Terrain& terrain, const Neighbour& step);
/// Whether the step is a cliff or a failure.
bool isGrave(const Terrain& terrain, const Configuration& from, const Neighbour& step);

} // namespace plateau
