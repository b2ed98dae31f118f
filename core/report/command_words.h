#pragma once

// Options as the command line spells them, for commands that a user can run again. `shellLine` quotes them.

#include "core/analysis/plateau/next_steps.h"

namespace plateau {

struct ImportOptions;

using Words = std::vector<std::string>;

/// SOURCE and the flags that differ from an import's defaults, but for --metric.
Words sourceWords(const std::string& source, const ImportOptions& options);
/// The flags that differ from the default view.
Words viewWords(const View& view);
/// The view with the pins that leave only this group, as far as pins can.
View narrowedTo(const ConfigurationTable& table, std::size_t group, View view);

/// `plateau next SOURCE [VIEW] --do KIND`, for a step of one of the analysis's groups.
std::string nextCommand(const Analysis& analysis, const GroupAnalysis& group, const Step& step);
/// `plateau report SOURCE [VIEW]`.
std::string reportCommand(const Analysis& analysis);
/// The arguments of `plateau run` that make this request.
Words requestWords(const SweepRequest& request);

/// The `plateau run` that measures the same grid anew; empty for an imported sweep.
std::string runCommand(const Sweep& sweep);

/// Has Nsight Compute profile one launch of the cell. Empty unless Plateau timed it on a card.
std::string ncuCommand(const Terrain& terrain, const Configuration& configuration);

std::string pickCommand(const Analysis& analysis, const Words& last = {});
/// Measures what `pickCommand` is unsure of. Empty where Plateau cannot run the sweep.
std::string beSureCommand(const Analysis& analysis);

} // namespace plateau
