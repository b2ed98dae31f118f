#include "core/model/request.h"

namespace plateau {

bool SweepRequest::isSameSweep(const SweepRequest& other) const {
    return spec == other.spec && command == other.command && folder == other.folder && shard == other.shard &&
           against.any() == other.against.any();
}

} // namespace plateau
