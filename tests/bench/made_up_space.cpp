#include "tests/bench/made_up_space.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace plateau::bench {

Sweep madeUpSpace(std::size_t count, MadeUpForm form, bool flat) {
    constexpr std::size_t axes = 14;
    // Of all points, a constraint allows about half, and a scattered space holds one in a thousand.
    const double points = static_cast<double>(count) * (form == MadeUpForm::full          ? 1
                                                        : form == MadeUpForm::constrained ? 2
                                                                                          : 1000);
    std::vector<std::uint32_t> lengths(axes, 2);
    double total = std::pow(2, axes);
    for (std::size_t axis = 0; total < 0.99 * points; axis = (axis + 1) % axes)
        total *= 1 + 1.0 / lengths[axis]++;
    Sweep sweep{.name = "made up", .groups = {Group{}}};
    for (std::size_t axis = 0; axis < axes; ++axis) {
        sweep.axes.push_back(
            {axis < 3 ? std::array{"bm", "bn", "bk"}.at(axis) : fmt::format("knob{}", axis)});
        for (std::uint32_t value = 0; value < lengths[axis]; ++value)
            sweep.axes.back().values.emplace_back(8U << value);
    }
    std::mt19937_64 random(1);
    std::normal_distribution noise(1.0, 0.002);
    const auto size = static_cast<std::uint64_t>(std::llround(total));
    for (std::uint64_t number = 0; number < (form == MadeUpForm::scattered ? count : size); ++number) {
        Row row;
        double time = noise(random);
        std::uint64_t rest = form == MadeUpForm::scattered ? random() % size : number;
        for (std::size_t axis = 0; axis < axes; rest /= lengths[axis++]) {
            const double off = row.at.emplace_back(rest % lengths[axis]) - 1.0;
            time *= 1 + (flat ? 0.0002 : 0.5 / static_cast<double>(1 + axis * axis)) * off * off;
        }
        row.samples = {time * noise(random), time * noise(random), time * noise(random)};
        if (form != MadeUpForm::constrained || (row.at[0] + row.at[3] + row.at[7]) % 2 == 1)
            sweep.rows.push_back(std::move(row));
    }
    return sweep;
}

} // namespace plateau::bench
