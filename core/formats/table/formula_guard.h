#pragma once

// A spreadsheet runs a cell that starts with =, +, - or @. An apostrophe in front keeps it text.

#include "core/support/numbers.h"

namespace plateau::formats {

/// Apostrophes already in front are looked past, so that guarding can always be undone.
inline bool startsAsFormula(std::string_view text) {
    const auto first = text.find_first_not_of("' \t\r\n");
    return first != std::string_view::npos && text.find_first_of("=+-@", first) == first;
}

inline std::string guardFormula(std::string_view text) {
    return (startsAsFormula(text) && !parseNumber(text) ? "'" : "") + std::string(text);
}

inline std::string_view unguardFormula(std::string_view text) {
    return !text.empty() && text.front() == '\'' && startsAsFormula(text) ? text.substr(1) : text;
}

} // namespace plateau::formats
