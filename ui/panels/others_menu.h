#pragma once

#include "ui/models/sweep_model.h"

class QMenu;

namespace plateau::ui {

/// The ways to collapse the sweep's `hidden` axes, and the values to pin each of them at.
void fillOthersMenu(QMenu& menu, SweepModel& model, const std::vector<std::size_t>& hidden);

} // namespace plateau::ui
