#pragma once

#include "core/analysis/analysis.h"

#include <QColor>
#include <QString>

#include <functional>

namespace plateau::ui {

/// The colourings that every sweep has. Its stored facts add others: see `colourNames`.
enum class Colouring : std::uint8_t { slowdown, spread, bands };
inline constexpr EnumNames<Colouring, 3> colouringName{{"slowdown", "spread", "bands"}};

enum class CellKind : std::uint8_t { measured, untried, hole, pruned, wrongShape, notBuilt, failed };

using Ramp = std::array<QRgb, 7>;
QColor colourAlong(const Ramp& ramp, double position);

struct ColourBar {
    struct Tick {
        /// From 0 to 1.
        double position = 0;
        QString label;
    };

    QString title;
    std::function<QColor(double position)> colourAt;
    /// In order. Those that would touch are left out.
    std::vector<Tick> ticks;
};

struct Swatch {
    QString label;
    QColor colour;
};

/// The colour and the label of each measured cell of one grid, and their key. Lightness changes monotonically
/// along each of the built-in ramps, so the order survives colour blindness and greyscale.
struct ColourScale {
    /// One of `colourNames`.
    std::string name;
    /// Invalid where the cell has no such value.
    std::function<QColor(std::size_t cell)> colour;
    /// Asked only for cells with a colour. A `brief` label is for a cell too narrow for four digits.
    std::function<QString(std::size_t cell, bool brief)> label;
    /// Optional: the value in words, where the cell's figures do not give it.
    std::function<QString(std::size_t cell)> describe;
    /// Optional: by default the firm cells' labels are bold.
    std::function<bool(std::size_t cell)> bold;
    /// Optional: by default a cell's kind is that of its status.
    std::function<CellKind(std::size_t cell)> kind;
    /// Optional: by default a cell's role is that of its configuration.
    std::function<Role(std::size_t cell)> role;
    std::optional<ColourBar> bar;
    std::vector<Swatch> swatches;
    /// The legend's words for a measured cell with no colour.
    QString unknown;
    /// On a scale of slowdowns: the colour of any loss.
    std::function<QColor(double loss)> ofLoss;
};

/// What colours can show for this grid: the names of `Colouring`, then its stored facts.
std::vector<std::string> colourNames(const Grid& grid);
/// For a menu: "shared memory".
std::string colourTitle(std::string_view name);
/// The slowdown scale where `name` is none of `colourNames`.
ColourScale colourScale(const GroupAnalysis& analysis, std::string_view name);
/// Slowdown against a cost that need not be the grid's own, so that several grids can share one scale.
ColourScale slowdownScale(std::shared_ptr<const Grid> grid, double yardstickCost, double greatestLoss,
                          const QString& title);
/// The same for any losses. One that is not a number has no colour.
ColourScale lossScale(const std::function<double(std::size_t cell)>& lossOf, double greatestLoss,
                      const QString& title);
/// The colour of the fastest cell.
QColor fastestColour();
/// That of a cell outside the brush.
QColor dimmedColour();
/// A scale for losses that is about linear up to a tenth and logarithmic past it, so that a plateau and a
/// cliff of several times both show. Zero is zero.
double lossHeight(double loss);
double lossAtHeight(double height);

/// "1.05", "12.3", "140": a cost over the yardstick's. A brief one has a digit less.
QString ratioText(double loss, bool brief = false);

} // namespace plateau::ui
