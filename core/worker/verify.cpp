#include "core/worker/verify.h"

#include "core/spec/npy.h"
#include "core/support/hash.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace plateau {
namespace {

/// SplitMix64's output for `state`, as a fraction in [0, 1). The standard engines take several times as long.
double randomFraction(std::uint64_t state) {
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
    return static_cast<double>(static_cast<std::int64_t>((state ^ (state >> 31)) >> 11)) * 0x1p-53;
}

} // namespace

std::string initialContents(const Argument& argument) {
    const Fill& fill = argument.fill;
    if (fill.kind == FillKind::file)
        return readNpy(fill.file, argument.type, argument.count);
    std::string bytes(argument.count * elementSize(argument.type), '\0');
    const bool whole = !isFloating(argument.type);
    const double width = fill.high - fill.low + (whole ? 1 : 0);
    std::uint64_t state = hash64(argument.name);
    for (std::size_t i = 0; i < argument.count; ++i) {
        double value = fill.kind == FillKind::index ? static_cast<double>(i) : fill.low;
        if (fill.kind == FillKind::random)
            value += width * randomFraction(state += 0x9e3779b97f4a7c15);
        storeElement(argument.type, bytes.data(), i, whole ? std::floor(value) : value);
    }
    return bytes;
}

unsigned char poisonByte(ElementType type) {
    return isFloating(type) ? 0xff : 0x5a;
}

Tolerance toleranceFor(const Argument& argument, std::string_view right) {
    double squares = 0;
    for (std::size_t i = 0; i < argument.count; ++i) {
        const double value = loadElement(argument.type, right.data(), i);
        if (std::isnan(value))
            throw Error("the reference leaves {}[{}] unwritten or NaN, so nothing can be checked against it",
                        argument.name, i);
        squares += std::isinf(value) ? 0 : value * value;
    }
    // A sum that cancels to nearly zero still carries the rounding of its large terms.
    return {argument.rtol,
            argument.atol.value_or(argument.rtol * std::sqrt(squares / static_cast<double>(argument.count)))};
}

Mismatch compareElements(const void* got, const void* want, ElementType type, std::size_t count,
                         Tolerance tolerance) {
    const std::size_t size = elementSize(type);
    const std::string poison(size, static_cast<char>(poisonByte(type)));
    const auto bytesOf = [&](const void* elements, std::size_t i) {
        return std::string_view(static_cast<const char*>(elements) + i * size, size);
    };
    const bool exact = !isFloating(type) && tolerance.rtol == 0 && tolerance.atol == 0;
    Mismatch result;
    double worstShare = -1;
    for (std::size_t i = 0; i < count; ++i) {
        const double value = loadElement(type, got, i);
        const double right = want != nullptr ? loadElement(type, want, i) : 0;
        const double allowed = tolerance.atol + (std::isinf(right) ? 0 : tolerance.rtol * std::abs(right));
        const double error = value == right ? 0 : std::abs(value - right);
        // Bytes, because a double cannot tell large 64-bit integers apart.
        const bool wrong = want == nullptr ? std::isnan(value) && bytesOf(got, i) == poison
                           : exact         ? bytesOf(got, i) != bytesOf(want, i)
                                           : !(error <= allowed);
        result.wrong += wrong ? 1 : 0;
        result.unwritten += wrong && bytesOf(got, i) == poison ? 1 : 0;
        const double share = std::isnan(error) ? HUGE_VAL
                             : allowed > 0     ? error / allowed
                                               : std::max(error, wrong ? 1.0 : 0.0);
        if (share > worstShare && (want != nullptr || wrong)) {
            worstShare = share;
            result = {result.wrong, result.unwritten, i, value, right, allowed};
        }
    }
    return result;
}

std::string describeWorst(const std::string& name, const Mismatch& mismatch) {
    return fmt::format("{}[{}] is {:.8g}, expected {:.8g} ± {:.2g}", name, mismatch.worst, mismatch.got,
                       mismatch.want, mismatch.allowed);
}

} // namespace plateau
