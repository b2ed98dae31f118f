#pragma once

class QStyle;

namespace plateau::ui {

/// Fusion with flat, rounded controls. A style rather than a style sheet, so that it follows the palette.
/// A push button whose property "primary" is true is filled with the accent.
QStyle* makeFlatStyle();

} // namespace plateau::ui
