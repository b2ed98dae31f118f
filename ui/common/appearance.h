#pragma once

#include "core/support/enum_names.h"

#include <QIcon>

#include <cstdint>

namespace plateau::ui {

enum class Appearance : std::uint8_t { system, light, dark };
inline constexpr EnumNames<Appearance, 3> appearanceName{{"system", "light", "dark"}};

/// Gives the application its style, icon and remembered palette. Call it once, before any widget is made.
void dressApplication();

/// Widgets take their colours from the palette: `PlaceholderText` is the theme's muted ink, `BrightText` its
/// danger, and `Mid` its line.
void setAppearance(Appearance appearance);
Appearance savedAppearance();

/// What the desktop has asked for; `system` leaves it to Qt's platform palette.
void setDesktopAppearance(Appearance appearance);
/// After the platform's palette has changed.
void refreshAppearance();

} // namespace plateau::ui
