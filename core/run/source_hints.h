#pragma once

#include "core/model/sweep.h"
#include "core/search/search.h"

namespace plateau {

class ConfigurationTable;

/// A SOURCE that names the same rows from any folder, whatever is added to its database. Throws Error where
/// it cannot be read, or has nothing to say of these axes.
std::string pinnedHintSource(const std::string& source, const std::vector<Axis>& axes);

/// The rows of a SOURCE, read once for all shapes.
class HintSource {
public:
    explicit HintSource(const std::string& source);

    /// What it measured, at the nearest values of these axes: on that shape if it has it, else on a few.
    std::vector<Hints> hints(const std::vector<Axis>& axes, const std::string& shape) const;
    const Sweep& sweep() const;

private:
    std::shared_ptr<const ConfigurationTable> table_;
};

} // namespace plateau
