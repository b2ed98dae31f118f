#pragma once

#include "core/analysis/data/configuration_table.h"

namespace plateau {

/// What tells groups apart, by name, in the order shown: kernel, shape, device, build, scope, cache and
/// others.
KeyEntries groupKey(const Group& group);

/// "4096×4096×4096", or "n = 3072" for a single named dimension.
std::string shapeText(const Group& group);
/// "build fast", "build 3fa91c02", or "".
std::string buildText(const Sweep& sweep, const Group& group);
/// "kernel time, cold cache", or "".
std::string timingText(const Group& group);
/// What all of these have in their keys.
KeyEntries sharedKey(const std::vector<const Group*>& groups);
/// The group's kernel and whatever else it does not share with the others; it may be empty.
std::string titleAmong(const Sweep& sweep, const Group& own, const KeyEntries& shared);
/// The least that tells one of a sweep's groups from the others; its kernel or the sweep's name if it is
/// alone.
std::string groupTitle(const ConfigurationTable& table, std::size_t group);
/// The pieces that are not empty, joined by " · ".
std::string joinKnown(std::vector<std::string> pieces);

} // namespace plateau
