#pragma once

#include "core/analysis/data/gaps.h"
#include "core/analysis/plateau/nearest.h"
#include "core/analysis/plateau/sawtooth.h"

#include <unordered_map>

namespace plateau {

/// `other` is towards another word.
enum class Side : std::uint8_t { low, high, other };
inline constexpr EnumNames<Side, 3> sideName{{"low", "high", "other"}};
inline constexpr std::array bothSides{Side::low, Side::high};

/// What lies one step away.
enum class Beyond : std::uint8_t {
    /// A configuration that was measured or failed.
    tried,
    /// These three are as a `Gap`. Nothing stands in for a step that stays forbidden.
    hole,
    unknown,
    forbidden,
    /// The axis has no further value.
    end
};

struct Neighbour {
    /// Among the sweep's axes.
    std::size_t axis = 0;
    Side side = Side::low;
    Beyond beyond = Beyond::end;
    /// On that axis.
    std::uint32_t coordinate = 0;
    /// Null unless it was tried.
    const Configuration* configuration = nullptr;
    /// Whether other axes had to move too.
    bool standsIn = false;

    bool measured() const { return configuration != nullptr && configuration->status == Status::ok; }
    bool failed() const { return beyond == Beyond::hole || (configuration != nullptr && !measured()); }
};

/// Which configurations of a terrain count in a reading, and which lie next to which. The terrain must
/// outlive it, and one thread may use it at a time.
class Neighbours {
public:
    Neighbours(const Terrain& terrain, const std::optional<Sawtooth>& sawtooth);

    const Terrain& terrain() const { return terrain_; }
    /// The measured configurations, fastest first, but for those between a sawtooth's multiples.
    const Configurations& ranking() const { return sawtooth_ ? toothed_ : terrain_.ranking(); }
    const Gaps& gaps() const { return gaps_; }
    /// How many of the fastest configurations are worth a look at all their neighbours: a stand-in takes a
    /// pass over every configuration to find.
    std::size_t reach() const;
    /// The next coordinate that is read, or `noValue`.
    std::uint32_t next(std::size_t axis, std::uint32_t coordinate, Side side) const;

    /// Along a free numeric axis with all else fixed, past what is ruled out.
    Neighbour onLine(const Configuration& from, std::size_t axis, Side side) const {
        return onLine(terrain_.pointOf(from), terrain_.key(from), axis, side);
    }
    /// Along a numeric axis, with a stand-in where the line has nothing.
    Neighbour step(const Configuration& from, std::size_t axis, Side side);
    /// Both of those; or every other word.
    std::vector<Neighbour> along(const Configuration& from, std::size_t axis);
    /// Along every free axis, from any point.
    std::vector<Neighbour> around(const Point& from);
    /// One for each coordinate of a free axis, the point's own included.
    std::vector<Neighbour> line(const Point& through, std::size_t axis);

private:
    /// What is at this very coordinate. `key` is that of `from`.
    Neighbour look(const Point& from, std::uint64_t key, std::size_t axis, std::uint32_t to, Side side) const;
    Neighbour onLine(const Point& from, std::uint64_t key, std::size_t axis, Side side) const;
    void addSteps(const Point& from, std::size_t axis, std::vector<Neighbour>& steps);
    /// Its steps along every varying axis, kept because they share one pass.
    const std::vector<Neighbour>& allSteps(const Configuration& from);
    /// Replaces a forbidden step with the nearest configuration that has a coordinate in the range.
    void seek(const Point& from, Neighbour& step, std::uint32_t low, std::uint32_t high);
    /// The same in a search, where the nearest that is allowed may not have been tried.
    void seekAllowed(const Point& from, Neighbour& step, std::uint32_t low, std::uint32_t high) const;
    bool isRead(const Configuration& configuration) const;

    const Terrain& terrain_;
    std::optional<Sawtooth> sawtooth_;
    Configurations toothed_;
    Gaps gaps_;
    std::optional<Nearest> nearest_;
    Point lookedFrom_;
    std::unordered_map<const Configuration*, std::vector<Neighbour>> steps_;
};

} // namespace plateau
