#pragma once

#include "ui/models/workspace.h"
#include "ui/panels/banners.h"

namespace plateau::ui {

/// The banners for the sweep on show, each with a button where the window can carry out its remedy.
std::vector<Notice> noticesOf(Workspace& workspace);

} // namespace plateau::ui
