#pragma once

#include "core/worker/protocol.h"

namespace plateau {

/// Remembers which tile a command's binary was built for, to tell when one was not rebuilt.
class BinaryLedger {
public:
    enum class Finding : std::uint8_t {
        fresh,
        stale,
        /// It was there before the sweep and was not rewritten, so it may be for this tile or for any other.
        unknown
    };

    /// From an earlier run of the same sweep.
    void remember(const std::string& tile, const std::string& codeHash) { hashes_[tile] = codeHash; }
    /// Judges the file as it was before and after the command ran for `tile`.
    Finding judge(const std::string& path, const std::string& tile, const protocol::FileFacts& before,
                  const protocol::FileFacts& after);
    /// The tile for which the file was last written; empty if that was before the sweep.
    std::string builtFor(const std::string& path) const {
        return tiles_.contains(path) ? tiles_.at(path) : "";
    }

private:
    std::map<std::string, std::string> tiles_;
    std::map<std::string, std::string> hashes_;
};

} // namespace plateau
