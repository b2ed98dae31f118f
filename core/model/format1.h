#pragma once

#include "core/model/sweep.h"

namespace plateau {

/// Format 1, of the database and of the JSON export, spread a sweep's request and shapes over entries of
/// `about`. This moves them to `request` and `space`. The sweep needs its axes.
void liftRequestFromAbout(Sweep& sweep);

} // namespace plateau
