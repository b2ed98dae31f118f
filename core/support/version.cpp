#include "core/support/version.h"

namespace plateau {

std::string_view releaseVersion() {
    return PLATEAU_VERSION;
}

} // namespace plateau
