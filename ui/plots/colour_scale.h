#pragma once

#include "core/analysis/reading.h"

#include <QColor>
#include <QString>

namespace plateau::ui {

enum class Colouring : std::uint8_t { slowdown, spread, bands };
inline constexpr EnumNames<Colouring, 3> colouringName{{"slowdown", "spread", "bands"}};

enum class Band : std::uint8_t { tied, level, tenth, quarter, beyond };
Band bandOf(const Grid& grid, const Reading& reading, std::size_t cell);
QColor bandColour(Band band);
QString bandLabel(Band band, const Reading& reading);

/// "1.05", "12.3", "140": a cost over the yardstick's.
QString ratioText(double loss);

/// Gives every measured cell of a grid its colour. Lightness changes monotonically along each ramp, so the
/// order survives colour blindness and greyscale.
class ColourScale {
public:
    struct Tick {
        double position = 0;
        QString label;
    };

    ColourScale(const Grid& grid, const Reading& reading, Colouring colouring);

    Colouring colouring() const { return colouring_; }
    /// Invalid where the cell has no such value, as when its spread is unknown.
    QColor colour(const Grid& grid, const Reading& reading, std::size_t cell) const;
    /// What is written in a measured cell.
    QString label(const Grid& grid, const Reading& reading, std::size_t cell) const;

    /// Where a loss or a relative spread lies on the bar, from 0 to 1.
    double position(double value) const;
    QColor colourAt(double position) const;
    std::vector<Tick> ticks() const;

private:
    Colouring colouring_;
    /// The value at the end of the bar, and whether any cell lies past it.
    double top_ = 0;
    bool exceeded_ = false;
};

} // namespace plateau::ui
