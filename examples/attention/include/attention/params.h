#pragma once

// Host headers like these are why this project needs nvcc rather than NVRTC.
#include <cmath>
#include <stdexcept>

namespace attention {

struct Params {
    // Each is [head][position][width].
    const float* q;
    const float* k;
    const float* v;
    float* out;
    // [split][head][position]: the weighted sum, then its greatest score and its total weight.
    float* partials;
    int heads;
    int length;
    int splits;
    float scale;
};

inline float softmaxScale(int width) {
    if (width <= 0)
        throw std::invalid_argument("the head width must be positive");
    return 1 / std::sqrt(static_cast<float>(width));
}

} // namespace attention
