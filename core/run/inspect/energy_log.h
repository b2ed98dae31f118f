#pragma once

#include "core/worker/protocol.h"

namespace plateau {

/// A burst of this length spans at least 0.4 s of whole steps of a counter that steps every 0.1 s. A step's
/// moment wavers by about 2 ms, which is 0.5 % of that.
inline constexpr double burstSeconds = 0.6;

/// The card's mean power over the whole steps within a burst; empty where they span too little of it. `steps`
/// may begin long before.
std::optional<double> wattsDuring(const std::vector<protocol::EnergyStep>& steps, double began, double ended);

} // namespace plateau
