#include "core/model/search_terms.h"

#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <charconv>

namespace plateau {

Budget Budget::parse(std::string_view text) {
    text = trim(text);
    const double unit = text.ends_with('s') ? 1 : text.ends_with('m') ? 60 : text.ends_with('h') ? 3600 : 0;
    const double amount = parseNumber(trim(text.substr(0, text.size() - (unit > 0 ? 1 : 0)))).value_or(0);
    if (!(amount > 0 && amount <= 1e12) || (unit == 0 && !isWhole(amount)))
        throw Error(
            "a budget is a number of configurations, as in 200, or a time, as in 30s, 5m or 2h; not '{}'",
            oneLine(text));
    return unit > 0 ? Budget{.seconds = amount * unit} : Budget{.cells = static_cast<std::size_t>(amount)};
}

std::string Budget::text() const {
    return cells ? std::to_string(*cells) : seconds ? formatExact(*seconds) + "s" : "";
}

std::uint64_t parseSeed(std::string_view text) {
    std::uint64_t seed = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), seed);
    if (problem != std::errc() || end != text.data() + text.size())
        throw Error("a seed is a whole number from 0 on, not '{}'", oneLine(text));
    return seed;
}

} // namespace plateau
