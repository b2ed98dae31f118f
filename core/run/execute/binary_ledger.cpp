#include "core/run/execute/binary_ledger.h"

namespace plateau {

BinaryLedger::Finding BinaryLedger::judge(const std::string& path, const std::string& tile,
                                          const protocol::FileFacts& before,
                                          const protocol::FileFacts& after) {
    if (before.stamp != after.stamp) {
        tiles_[path] = tile;
        hashes_[tile] = after.codeHash;
        return Finding::fresh;
    }
    if (const auto known = hashes_.find(tile); known != hashes_.end() && known->second == after.codeHash)
        return Finding::fresh;
    return tiles_.contains(path) ? Finding::stale : Finding::unknown;
}

} // namespace plateau
