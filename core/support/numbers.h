#pragma once

// The one place that reads and spells numbers. Nothing here follows the locale.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace plateau {

/// The finite number that the whole of `text` spells, if any.
std::optional<double> parseNumber(std::string_view text);
bool isWhole(double number);

/// The shortest spelling that reads back exactly; whole numbers have no exponent or point.
std::string formatExact(double number);
/// Decimals that give `number` so many significant digits.
int decimalsFor(double number, int digits = 4);
std::string formatFixed(double number, int decimals);
std::string formatSignificant(double number, int digits = 4);
/// 0.05 is "5 %", 0.108 is "10.8 %", 0.0042 is "0.42 %".
std::string formatPercent(double fraction);
/// As formatPercent, with a sign.
std::string formatLoss(double fraction);
/// 11130 is "11,130".
std::string formatCount(std::size_t count);
/// "1 cell", "2 cells".
std::string formatCount(std::size_t count, std::string_view noun);
std::string formatBytes(double bytes);
/// "12 s", "3 min 20 s".
std::string formatDuration(double seconds);

/// Spells a column of measurements in one unit. Milliseconds become µs or s where `typical` reads better so.
class Scale {
public:
    Scale() = default;
    Scale(double typical, std::string_view unit);

    const std::string& unit() const { return unit_; }
    double convert(double value) const { return value * factor_; }
    std::string bare(double value) const;
    std::string withUnit(double value) const;
    /// A spread gets the column's decimals, and more where those would round it to zero.
    std::string bareSpread(double spread) const;
    std::string spreadWithUnit(double spread) const;

private:
    std::string suffix() const;

    std::string unit_;
    double factor_ = 1;
    int decimals_ = 3;
};

} // namespace plateau
