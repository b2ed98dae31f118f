#include "core/spec/elements.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace plateau {
namespace {

struct ElementTraits {
    std::size_t size;
    double least;
    double greatest;
    double rtol;
};

// 64-bit integers stop at 2^53, beyond which a double cannot tell neighbours apart.
constexpr std::array<ElementTraits, 10> elementTraits{{{2, -65504, 65504, 5e-3},
                                                       {2, -3.38e38, 3.38e38, 2e-2},
                                                       {4, -3.4e38, 3.4e38, 1e-4},
                                                       {8, -1.79e308, 1.79e308, 1e-10},
                                                       {1, -128, 127, 0},
                                                       {1, 0, 255, 0},
                                                       {4, -0x1p31, 0x1p31 - 1, 0},
                                                       {4, 0, 0x1p32 - 1, 0},
                                                       {8, -0x1p53, 0x1p53, 0},
                                                       {8, 0, 0x1p53, 0}}};

const ElementTraits& traitsOf(ElementType type) {
    return elementTraits.at(static_cast<std::size_t>(type));
}

// Elements are copied rather than cast, since the bytes of a file need not be aligned.
template <typename T>
T fetch(const void* elements, std::size_t index) {
    T value;
    std::memcpy(&value, static_cast<const char*>(elements) + index * sizeof(T), sizeof(T));
    return value;
}

template <typename T>
void put(void* elements, std::size_t index, T value) {
    std::memcpy(static_cast<char*>(elements) + index * sizeof(T), &value, sizeof(T));
}

double fromHalf(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return (bits & 0x8000) != 0 ? -size : size;
}

std::uint16_t toHalf(double value) {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    const double size = std::abs(value);
    if (!(size < 65520))
        return static_cast<std::uint16_t>(sign | (std::isnan(size) ? 0x7e00 : 0x7c00));
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    // The implicit leading one, and any carry out of the fraction, add into the exponent's field.
    return static_cast<std::uint16_t>(
        sign | (((exponent + 14) << 10) + std::lrint(std::ldexp(size, 10 - exponent))));
}

std::uint16_t toBfloat(double value) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return static_cast<std::uint16_t>(std::isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

} // namespace

std::size_t elementSize(ElementType type) {
    return traitsOf(type).size;
}

bool isFloating(ElementType type) {
    return type <= ElementType::float64;
}

bool fitsElement(ElementType type, double value) {
    return value >= traitsOf(type).least && value <= traitsOf(type).greatest &&
           (isFloating(type) || value == std::floor(value));
}

double defaultRtol(ElementType type) {
    return traitsOf(type).rtol;
}

double loadElement(ElementType type, const void* elements, std::size_t index) {
    switch (type) {
    case ElementType::float16: return fromHalf(fetch<std::uint16_t>(elements, index));
    case ElementType::bfloat16:
        return std::bit_cast<float>(std::uint32_t{fetch<std::uint16_t>(elements, index)} << 16);
    case ElementType::float32: return fetch<float>(elements, index);
    case ElementType::float64: return fetch<double>(elements, index);
    case ElementType::int8: return fetch<std::int8_t>(elements, index);
    case ElementType::uint8: return fetch<std::uint8_t>(elements, index);
    case ElementType::int32: return fetch<std::int32_t>(elements, index);
    case ElementType::uint32: return fetch<std::uint32_t>(elements, index);
    case ElementType::int64: return static_cast<double>(fetch<std::int64_t>(elements, index));
    case ElementType::uint64: return static_cast<double>(fetch<std::uint64_t>(elements, index));
    }
    return NAN;
}

void storeElement(ElementType type, void* elements, std::size_t index, double value) {
    switch (type) {
    case ElementType::float16: return put(elements, index, toHalf(value));
    case ElementType::bfloat16: return put(elements, index, toBfloat(value));
    case ElementType::float32: return put(elements, index, static_cast<float>(value));
    case ElementType::float64: return put(elements, index, value);
    case ElementType::int8:
    case ElementType::uint8: return put(elements, index, static_cast<std::uint8_t>(std::llrint(value)));
    case ElementType::int32:
    case ElementType::uint32: return put(elements, index, static_cast<std::uint32_t>(std::llrint(value)));
    case ElementType::int64:
    case ElementType::uint64: return put(elements, index, static_cast<std::uint64_t>(std::llrint(value)));
    }
}

} // namespace plateau
