#pragma once

#include "core/analysis/data/view.h"
#include "core/compare/verdict.h"
#include "core/support/error.h"

namespace plateau {

struct ImportOptions;

/// One for the first build, and one for the second.
template <typename T>
using Both = std::array<T, 2>;
inline constexpr Both<std::size_t> bothBuilds{0, 1};
inline constexpr Both<std::string_view> ordinalOf{"first", "second"};

struct CompareOptions {
    /// Its pins choose the cells that are judged. The rest of it only shapes the maps and the plateaus.
    View view;
    VerdictRule rule;
    /// Axes, or keys of a group such as "kernel", that take no part in pairing.
    std::vector<std::string> ignored;
    /// Two names for one axis, where their spelling does not show it.
    std::vector<Both<std::string>> aliases;
    /// Whether different shapes and timing scopes are compared.
    bool force = false;

    bool operator==(const CompareOptions&) const = default;
};

/// The words after `plateau compare`: the SOURCEs, and the flags that differ from their defaults.
std::vector<std::string> compareCommandWords(const std::vector<std::string>& sources,
                                             const ImportOptions& importOptions,
                                             const CompareOptions& options);

/// Two sweeps cannot be compared fairly, or at all. The message ends with the remedy in flags.
class Refusal : public Error {
public:
    struct Remedies {
        bool force = false;
        /// To be ignored together.
        std::vector<std::string> ignore;
        /// Any one of these settles it.
        std::vector<Pin> pins;
    };

    Refusal(const std::string& reason, Remedies remedies);
    explicit Refusal(const std::string& reason);

    /// The message without the flags, for a window that has buttons instead.
    const std::string& reason() const { return details_->first; }
    const Remedies& remedies() const { return details_->second; }

private:
    std::shared_ptr<const std::pair<std::string, Remedies>> details_;
};

} // namespace plateau
