#pragma once

// How large an exported figure is: on paper, in pixels, and in the lengths that drawing code uses.

#include "core/support/enum_names.h"

#include <QSizeF>

#include <cstdint>
#include <functional>

namespace plateau::ui {

enum class Preset : std::uint8_t { screen, column, page, slide };
inline constexpr EnumNames<Preset, 4> presetName{{"screen", "column", "page", "slide"}};
inline constexpr EnumNames<Preset, 4> presetTitle{
    {"Screen, 1600 pixels wide", "Paper column, 85 mm wide", "Full page, 178 mm wide", "Slide, 16:9"}};

inline constexpr int leastPixels = 200;
inline constexpr int mostPixels = 10'000;
inline constexpr int leastDpi = 36;
inline constexpr int mostDpi = 1200;

struct PageOptions {
    /// Sets the size of the text, and the width and the resolution unless they are given.
    Preset preset = Preset::screen;
    /// In pixels; empty for the preset's width and a height that suits the figure.
    QSize size;
    /// In place of `size`. A height of zero suits the figure.
    QSizeF millimetres;
    /// Of a PNG. Zero for the preset's: 96 on screen, 300 on paper, and 144 on a slide.
    int dpi = 0;
    /// In place of the figure's headline.
    std::string title;
    /// For a report, whose text says what the headline and the detail would.
    bool inReport = false;

    bool operator==(const PageOptions&) const = default;
};

/// Reads "1600x900", "85x60mm", "7x4in" or a width alone, as "85mm", into `options`. Throws Error.
void parsePageSize(const std::string& text, PageOptions& options);

/// The `em()` of every export, and the least height of its letters, in drawing units.
inline constexpr int exportEm = 12;
inline constexpr int exportLeastText = 10;

struct Page {
    /// In drawing units.
    QSize canvas;
    QSizeF points;
    QSize pixels;
    int margin = 0;
};

/// `heightFor` gives the height that suits a width, up to the tallest, both within the margins. Throws Error
/// where the page is too small for legible text or too large for an image.
Page choosePage(const PageOptions& options, const std::function<int(int width, int tallest)>& heightFor);

} // namespace plateau::ui
