#pragma once

#include <string>
#include <utility>
#include <vector>

namespace plateau {

/// Text from a spec, with its place for error messages: "gemm.toml:12: launch.grid".
struct Located {
    std::string text;
    std::string where;

    explicit operator bool() const { return !text.empty(); }
    bool operator==(const Located& other) const { return text == other.text; }
};
using Expression = Located;

/// Which configurations a build allows.
struct Constraints {
    /// The names of a shape's sizes.
    std::vector<std::string> dimensions;
    /// Named values that later expressions may use.
    std::vector<std::pair<std::string, Expression>> derived;
    /// All must hold.
    std::vector<Expression> conditions;

    bool operator==(const Constraints&) const = default;
};

} // namespace plateau
