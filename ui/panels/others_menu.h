#pragma once

#include "ui/models/view_target.h"

class QMenu;

namespace plateau::ui {

/// The ways to collapse the sweep's `hidden` axes, and the values to pin each of them at.
void fillOthersMenu(QMenu& menu, ViewTarget& model, const std::vector<std::string>& hidden);

} // namespace plateau::ui
