#pragma once

#include "core/support/enum_names.h"

#include <cstdint>

namespace plateau {

/// gpu/helpers.cu relies on this order.
enum class ElementType : std::uint8_t {
    float16,
    bfloat16,
    float32,
    float64,
    int8,
    uint8,
    int32,
    uint32,
    int64,
    uint64
};
inline constexpr EnumNames<ElementType, 10> elementTypeName{
    {"float16", "bfloat16", "float32", "float64", "int8", "uint8", "int32", "uint32", "int64", "uint64"}};

std::size_t elementSize(ElementType type);
bool isFloating(ElementType type);
/// Whether `value` is in the type's range, and whole if the type is.
bool fitsElement(ElementType type, double value);
/// A relative tolerance that passes sums done in another order. Integers must match exactly.
double defaultRtol(ElementType type);

double loadElement(ElementType type, const void* elements, std::size_t index);
/// Rounds to nearest, ties to even. Integers must fit.
void storeElement(ElementType type, void* elements, std::size_t index, double value);

} // namespace plateau
