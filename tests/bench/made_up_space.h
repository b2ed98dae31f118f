#pragma once

#include "core/model/sweep.h"

namespace plateau::bench {

enum class MadeUpForm : std::uint8_t { full, constrained, scattered };

/// About `count` configurations of 14 axes around one optimum, each with three samples. A flat one has every
/// configuration within a few per cent, which makes all of them the plateau.
Sweep madeUpSpace(std::size_t count, MadeUpForm form, bool flat);

} // namespace plateau::bench
