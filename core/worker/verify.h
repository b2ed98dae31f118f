#pragma once

// The data that kernels get, and the rule that their results must meet. All of it runs on the host.

#include "core/worker/device.h"

namespace plateau {

/// The argument's initial contents. Random ones depend only on its name, so every run gets the same.
std::string initialContents(const Argument& argument);
/// Its contents in the second input: other random values, or else its floating values halved.
std::string secondContents(const Argument& argument);

/// Written over an output before it is checked: NaN for floating types, and an unlikely number for others.
unsigned char poisonByte(ElementType type);

/// The argument's tolerance, given its right values. Throws Error where those could show nothing.
Tolerance toleranceFor(const Argument& argument, std::string_view right);

struct Mismatch {
    std::size_t wrong = 0;
    /// Of the wrong ones, those that still hold the poison.
    std::size_t unwritten = 0;
    /// The element that uses up most of its tolerance, which may still pass.
    std::size_t worst = 0;
    double got = 0;
    double want = 0;
    double allowed = 0;
};

/// NaN never passes. Without `want`, only floating elements that still hold the poison are wrong.
Mismatch compareElements(const void* got, const void* want, ElementType type, std::size_t count,
                         Tolerance tolerance);

/// "C[17] is 1.5, expected 1.25 ± 0.002".
std::string describeWorst(const std::string& name, const Mismatch& mismatch);

} // namespace plateau
