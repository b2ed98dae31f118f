#pragma once

// What the window remembers between runs, in the user's settings.

#include "ui/models/choices.h"
#include "ui/models/origin.h"

#include <QStringList>

namespace plateau::ui {

/// The latest first.
QStringList recentFiles();
void noteRecentFile(const std::filesystem::path& file);
void clearRecentFiles();

/// How the sweep was last looked at, if it is among the latest hundred.
std::optional<Choices> recallChoices(const Origin& origin);
void rememberChoices(const Origin& origin, const Choices& choices);

} // namespace plateau::ui
