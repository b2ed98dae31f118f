#include "core/search/shard_share.h"

#include "core/space/space.h"
#include "core/support/hash.h"

#include <algorithm>

namespace plateau {

Share dealShare(const std::vector<Axis>& axes, const std::vector<Point>& allowed, std::size_t shape,
                Shard shard, const std::function<bool(const Point&)>& launched) {
    // One could fail, and leave nothing to compare the cards by.
    constexpr std::size_t commonPoints = 2;
    std::size_t before = shape;
    for (const Axis& axis : axes)
        before *= axis.values.size();

    // Dealt like cards, those that are launched first.
    std::vector<std::tuple<bool, std::uint64_t, std::size_t>> deck;
    std::vector<std::pair<double, Point>> central;
    for (const Point& at : allowed) {
        const std::size_t position = before + static_cast<std::size_t>(positionOf(axes, at));
        deck.emplace_back(!launched(at), hash64(std::to_string(position)), deck.size());
        if (!std::get<0>(deck.back())) {
            central.emplace_back(remoteness(axes, at), at);
            std::ranges::sort(central);
            central.resize(std::min(central.size(), commonPoints));
        }
    }
    std::ranges::sort(deck);

    Share share;
    for (const auto& one : central)
        share.common.push_back(one.second);
    share.points = share.common;
    for (std::size_t turn = 0; turn < deck.size(); ++turn)
        if ((before + turn) % static_cast<std::size_t>(shard.count) + 1 ==
            static_cast<std::size_t>(shard.index))
            share.points.push_back(allowed[std::get<2>(deck[turn])]);
    return share;
}

} // namespace plateau
