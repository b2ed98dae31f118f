#include "core/support/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace plateau {

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    double number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem != std::errc() || end != text.data() + text.size() || !std::isfinite(number))
        return std::nullopt;
    return number;
}

bool isWhole(double number) {
    return std::abs(number) <= 0x1p53 && number == std::floor(number);
}

std::string formatExact(double number) {
    return isWhole(number) ? std::to_string(static_cast<long long>(number)) : fmt::format("{}", number);
}

int decimalsFor(double number, int digits) {
    if (number == 0 || !std::isfinite(number))
        return 0;
    return std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(number)))), 0, 12);
}

std::string formatFixed(double number, int decimals) {
    return fmt::format("{:.{}f}", number, decimals);
}

std::string formatSignificant(double number, int digits) {
    return formatFixed(number, decimalsFor(number, digits));
}

std::string formatPercent(double fraction) {
    const double percent = fraction * 100;
    const double size = std::abs(percent);
    std::string text = formatFixed(percent, size >= 25 ? 0 : size >= 1 ? 1 : 2);
    if (text.find('.') != std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        if (text.back() == '.')
            text.pop_back();
    }
    return text + " %";
}

std::string formatLoss(double fraction) {
    return (fraction < 0 ? "−" : "+") + formatPercent(std::abs(fraction));
}

std::string formatCount(std::size_t count) {
    std::string text = std::to_string(count);
    for (auto at = text.size(); at > 3; at -= 3)
        text.insert(at - 3, ",");
    return text;
}

std::string formatCount(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatBytes(double bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit)
        bytes /= 1024;
    return fmt::format("{} {}", formatFixed(bytes, isWhole(bytes) ? 0 : 1), units.at(unit));
}

std::string formatDuration(double seconds) {
    const auto whole = std::lround(seconds);
    if (whole < 60)
        return fmt::format("{} s", whole);
    if (whole < 3600)
        return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

Scale::Scale(double typical, std::string_view unit) : unit_(unit) {
    if (unit == "ms" && typical > 0 && typical < 0.1) {
        unit_ = "µs";
        factor_ = 1e3;
    } else if (unit == "ms" && typical >= 1000) {
        unit_ = "s";
        factor_ = 1e-3;
    }
    decimals_ = decimalsFor(typical * factor_);
}

std::string Scale::bare(double value) const {
    return formatFixed(convert(value), decimals_);
}

std::string Scale::withUnit(double value) const {
    return bare(value) + suffix();
}

std::string Scale::bareSpread(double spread) const {
    return formatFixed(convert(spread), std::max(decimals_, decimalsFor(convert(spread), 1)));
}

std::string Scale::spreadWithUnit(double spread) const {
    return bareSpread(spread) + suffix();
}

std::string Scale::suffix() const {
    return unit_.empty() ? "" : " " + unit_;
}

} // namespace plateau
