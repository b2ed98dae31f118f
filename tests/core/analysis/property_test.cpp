// Seeded properties of the reading. A failure prints the shrunk case.

#include "core/report/findings.h"
#include "tests/core/analysis/brute_force.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"

#include <fmt/core.h>
#include <rapidcheck.h>

#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <sstream>

namespace plateau::test {
namespace {

/// Runs a property on the same cases every time.
void expectProperty(const std::function<void()>& property) {
    rc::detail::TestParams parameters;
    parameters.seed = 20240229;
    parameters.maxSuccess = 150;

    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
    std::ostringstream account;
    rc::detail::printResultMessage(result, account);
    const bool holds = result.is<rc::detail::SuccessResult>();
    EXPECT_TRUE(holds) << account.str();
}

int anyFrom(int least, int greatest) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, greatest + 1));
}

class Jitter {
public:
    /// A factor within `amount` of one.
    double operator()(double amount) { return 1 + std::uniform_real_distribution(-amount, amount)(engine); }

    std::mt19937 engine{static_cast<unsigned>(anyFrom(0, 1 << 30))};
};

/// Gives each row five samples around its time, and the cell itself an error of the same size.
Sweep withSamples(Sweep sweep, Jitter& jitter, double noise) {
    for (Row& row : sweep.rows) {
        const double centre = row.given ? row.given->median * jitter(noise / 2) : 0;
        for (int sample = 0; sample < 5 && row.given; ++sample)
            row.samples.push_back(centre * jitter(noise / 2));
        row.given.reset();
    }
    return sweep;
}

/// A rough bowl on up to four axes, with failures, gaps and repeats.
Sweep roughSweep(Jitter& jitter) {
    std::vector<Axis> axes;
    for (int count = anyFrom(1, 4); count > 0; --count)
        axes.push_back(countingAxis("axis" + std::to_string(count), 1, anyFrom(2, 5)));
    const double steepness = anyFrom(0, 10) / 100.0;
    Sweep sweep = madeUpSweep(axes, [&](const std::vector<double>& at) {
        double time = jitter(0.04);
        for (const double value : at)
            time *= 1 + steepness * (value - 3) * (value - 3);
        const std::array fates{failedCell, missingCell, prunedCell, time / 2};
        const auto fate = jitter.engine() % 40;
        return fate < fates.size() ? fates.at(fate) : time;
    });
    const auto once = sweep.rows;
    std::ranges::copy_if(once, std::back_inserter(sweep.rows),
                         [&](const Row&) { return jitter.engine() % 4 == 0; });
    return withSamples(sweep, jitter, 0.02);
}

/// All that a reading decides, without its times.
std::vector<std::string> decisionsOf(const Sweep& sweep) {
    const GroupAnalysis group = analyse(sweep).groups.at(0);
    const Reading& reading = group.reading;
    auto decisions = edgesOf(group);
    decisions.push_back(fmt::format("{} {:.6f}", verdictName(reading.verdict), reading.level));
    for (const GridAxis& axis : group.grid->axes())
        decisions.push_back(axis.name);
    for (std::size_t cell = 0; cell < group.grid->size(); ++cell)
        decisions.push_back(fmt::format("{} {} {} {}", joinValues(group.grid->at(cell), ","),
                                        static_cast<int>(reading.role(group.grid->pointAt(cell))),
                                        cell == group.grid->cellShowing(reading.pick),
                                        cell == group.grid->cellShowing(reading.best)));
    return decisions;
}

TEST(ReadingProperty, IgnoresTheOrderOfRowsAndOfAnAxissValues) {
    expectProperty([] {
        Jitter jitter;
        const Sweep sweep = roughSweep(jitter);
        Sweep shuffled = sweep;
        std::shuffle(shuffled.rows.begin(), shuffled.rows.end(), jitter.engine);
        std::ranges::reverse(shuffled.axes.front().values);
        for (Row& row : shuffled.rows)
            row.at.front() =
                static_cast<std::uint32_t>(sweep.axes.front().values.size()) - 1 - row.at.front();
        RC_ASSERT(decisionsOf(shuffled) == decisionsOf(sweep));
    });
}

/// Four to six axes of numbers, switches and words, of which a constraint forbids some and others fail.
Sweep constrainedSweep(Jitter& jitter) {
    std::vector<Axis> axes;
    for (int count = anyFrom(4, 6); count > 0; --count) {
        axes.push_back(countingAxis("axis" + std::to_string(count), 0, anyFrom(1, 3)));
        if (anyFrom(0, 3) == 0)
            for (Value& value : axes.back().values)
                value = Value::word("w" + value.text());
    }
    const double steepness = anyFrom(0, 12) / 100.0;
    const int most = anyFrom(3, 7);
    return withSamples(madeUpSweep(axes,
                                   [&](const std::vector<double>& at) {
                                       double time = jitter(0.04);
                                       for (const double value : at)
                                           time *= 1 + steepness * (value - 1) * (value - 1);
                                       return at[0] + at[1] + at[2] > most || jitter.engine() % 8 == 0
                                                  ? missingCell
                                              : jitter.engine() % 30 == 0 ? failedCell
                                                                          : time;
                                   }),
                       jitter, 0.02);
}

/// All that a reading decides, by the configurations' times and by the axes' names without `prefix`.
std::multiset<std::string> wholeDecisionsOf(const Sweep& sweep, const std::string& prefix = "") {
    const Reading reading = analyse(sweep).groups.at(0).reading;
    const Terrain& terrain = *reading.terrain;
    const auto name = [&](std::size_t axis) { return terrain.axis(axis).name.substr(prefix.size()); };
    std::multiset<std::string> decisions{fmt::format("{} {:.9f} {}", verdictName(reading.verdict),
                                                     reading.level, terrain.cost(*reading.focus()))};
    for (const Configuration* one : terrain.ranking())
        decisions.insert(fmt::format("{} {}", terrain.cost(*one), static_cast<int>(reading.role(*one))));
    for (const Edge& edge : reading.edges)
        decisions.insert(fmt::format("{} {} {} {}", name(edge.axis), sideName(edge.side),
                                     edgeKindName(edge.kind), edge.loss.value_or(-1)));
    for (const Neighbour& step : reading.steps)
        decisions.insert(
            fmt::format("{} {} {}", name(step.axis), sideName(step.side), dangerOf(terrain, step)));
    for (const AxisEffect& effect : rankAxes(terrain))
        decisions.insert(fmt::format("{} {:.4f}", name(effect.axis), effect.total));
    return decisions;
}

TEST(ReadingProperty, IgnoresTheNamesAndOrderOfAxesAndAConstantOne) {
    expectProperty([] {
        Jitter jitter;
        const Sweep sweep = constrainedSweep(jitter);
        Sweep changed = sweep;
        changed.axes.push_back({"constant", {Value(7)}});
        std::vector<std::size_t> order(changed.axes.size());
        std::iota(order.begin(), order.end(), 0U);
        std::shuffle(order.begin(), order.end(), jitter.engine);
        const auto reordered = [&](const auto& items) {
            auto result = items;
            std::ranges::transform(order, result.begin(), [&](auto from) { return items[from]; });
            return result;
        };
        changed.axes = reordered(changed.axes);
        for (Axis& axis : changed.axes)
            axis.name.insert(0, "renamed ");
        for (Row& row : changed.rows) {
            row.at.push_back(0);
            row.at = reordered(row.at);
        }
        RC_ASSERT(wholeDecisionsOf(changed, "renamed ") == wholeDecisionsOf(sweep));
    });
}

TEST(ReadingProperty, AgreesWithBruteForceUnderConstraints) {
    expectProperty([] {
        Jitter jitter;
        const Reading reading = analyse(constrainedSweep(jitter)).groups.at(0).reading;
        RC_PRE(!reading.hasHoles && !reading.terrain->fitsOneMap());
        RC_ASSERT(disagreementsWithBruteForce(reading) == std::vector<std::string>());
    });
}

TEST(ReadingProperty, IgnoresTheUnit) {
    expectProperty([] {
        Jitter jitter;
        const Sweep sweep = roughSweep(jitter);
        const double factor = std::pow(10, anyFrom(-9, 9)) * jitter(0.5);
        Sweep scaled = sweep;
        scaled.groups.front().metric.unit.clear();
        for (Row& row : scaled.rows)
            for (double& sample : row.samples)
                sample *= factor;
        RC_ASSERT(decisionsOf(scaled) == decisionsOf(sweep));
    });
}

/// A box of fast cells in the first columns of a 9 × 7 grid.
struct PlantedBox {
    int left = anyFrom(1, 3);
    int right = left + anyFrom(1, 3);
    int bottom = anyFrom(1, 4);
    int top = bottom + anyFrom(1, 3);

    bool holds(const std::vector<double>& at) const {
        return at[0] >= left && at[0] <= right && at[1] >= bottom && at[1] <= top;
    }

    GroupAnalysis read(const std::function<double(const std::vector<double>&)>& outside,
                       Jitter& jitter) const {
        const Sweep sweep = madeUpSweep({countingAxis("bm", 1, 9), countingAxis("bn", 1, 7)},
                                        [&](const auto& at) { return holds(at) ? 1 : outside(at); });
        return analyse(withSamples(sweep, jitter, anyFrom(0, 20) / 1000.0)).groups.at(0);
    }

    void expectAsPlateau(const GroupAnalysis& group) const {
        RC_ASSERT(group.reading.plateaus.size() == 1U);
        for (std::size_t cell = 0; cell < group.grid->size(); ++cell)
            RC_ASSERT(group.reading.onPlateau(*(*group.grid)[cell].configuration) ==
                      holds({group.grid->at(cell)[0].number(), group.grid->at(cell)[1].number()}));
    }
};

TEST(ReadingProperty, RecoversAPlantedPlateauAndItsEdges) {
    expectProperty([] {
        Jitter jitter;
        const PlantedBox box;
        const bool steep = anyFrom(0, 1) == 1;
        const GroupAnalysis group =
            box.read([&](const auto&) { return steep ? 1.6 * jitter(0.1) : 1.15; }, jitter);
        box.expectAsPlateau(group);
        const std::string edge = steep ? "cliff" : "slope";
        const std::vector<std::string> edges{"bm low " + (box.left == 1 ? "open" : edge), "bm high " + edge,
                                             "bn low " + (box.bottom == 1 ? "open" : edge),
                                             "bn high " + (box.top == 7 ? "open" : edge)};
        RC_ASSERT(edgesOf(group) == edges);
    });
}

TEST(ReadingProperty, RecoversAPlantedSpikeBesideThePlateau) {
    expectProperty([] {
        Jitter jitter;
        const PlantedBox box;
        const std::vector<double> spike{static_cast<double>(anyFrom(8, 9)),
                                        static_cast<double>(anyFrom(1, 7))};
        const double time = anyFrom(30, 85) / 100.0;
        const GroupAnalysis group =
            box.read([&](const auto& at) { return at == spike ? time : 1.5 * jitter(0.1); }, jitter);
        box.expectAsPlateau(group);
        RC_ASSERT(placesOf(*group.grid, group.reading.withRole(Role::spike)) ==
                  std::vector{fmt::format("{},{}", spike[0], spike[1])});
    });
}

int periodUnderNoise(const std::function<double(double)>& time, int last, double noise) {
    Jitter jitter;
    const Sweep sweep = madeUpSweep({countingAxis("threads", 1, last), countingAxis("blocks", 1, 2)},
                                    [&](const auto& at) { return time(at[0]) * (1 + 0.1 * at[1]); });
    const auto sawtooth =
        blockCurve(analyse(withSamples(sweep, jitter, noise)).groups.at(0)).value().reading.sawtooth;
    return sawtooth ? sawtooth->period : 0;
}

TEST(ReadingProperty, RecoversAPlantedPeriod) {
    expectProperty([] {
        const int period = 4 << anyFrom(0, 3);
        const auto idleLanes = [=](double threads) { return std::ceil(threads / period) * period / threads; };
        RC_ASSERT(periodUnderNoise(idleLanes, period * anyFrom(4, 6), anyFrom(0, 20) / 1000.0) == period);
    });
}

TEST(ReadingProperty, FindsNoPeriodInASmoothOrMerelyNoisyCurve) {
    expectProperty([] {
        const double power = anyFrom(-10, 20) / 10.0;
        const auto smooth = [=](double threads) { return 1 + std::pow(threads / 20, power); };
        RC_ASSERT(periodUnderNoise(smooth, anyFrom(40, 260), anyFrom(0, 300) / 1000.0) == 0);
    });
}

} // namespace
} // namespace plateau::test
