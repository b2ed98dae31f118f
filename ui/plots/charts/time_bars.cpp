#include "ui/plots/charts/time_bars.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"

namespace plateau::ui {
namespace {

struct TimedShape {
    const Grid* grid = nullptr;
    std::vector<PhaseTime> phases;
    const Summary* kernel = nullptr;
};

void addTimeSection(std::vector<TimeBar>& bars, QString heading, const std::vector<TimedShape>& shapes,
                    bool named) {
    std::map<Phase, double> greatest;
    for (const TimedShape& shape : shapes)
        for (const PhaseTime& time : shape.phases)
            greatest[time.phase] = std::max(greatest[time.phase], time.ms);
    const auto spell = [&](Phase phase, double ms, int digits) {
        const Scale scale(greatest[phase], "ms");
        return qs(formatSignificant(scale.convert(ms), digits) + " " + scale.unit());
    };
    for (const TimedShape& shape : shapes) {
        double total = 0;
        for (const PhaseTime& time : shape.phases)
            total += time.ms;
        if (total <= 0)
            continue;
        TimeBar bar{std::exchange(heading, {}), named ? qs(oneLine(shapeText(shape.grid->group()), 60)) : "",
                    shape.phases};
        for (PhaseTime& time : bar.phases) {
            time.share = time.ms / total;
            bar.times[time.phase] = spell(time.phase, time.ms, 3);
        }
        if (shape.kernel != nullptr)
            bar.spread = shape.kernel->spread ? spell(Phase::kernel, *shape.kernel->spread, 1) : "unknown";
        bars.push_back(std::move(bar));
    }
}

} // namespace

QString phaseShareText(double share) {
    return share > 0 && share < 1e-4     ? "< 0.01 %"
           : share < 1 && share >= 0.995 ? "> 99 %"
                                         : qs(formatPercent(share));
}

QString phaseText(const TimeBar& bar, Phase phase) {
    return qs(phaseName(phase)) + ' ' + bar.times.at(phase) +
           (phase == Phase::kernel && !bar.spread.isEmpty() ? ", spread " + bar.spread : "");
}

std::vector<TimeBar> timeBars(const Scene& scene, const Configuration& timed,
                              const std::vector<GroupTimes>& groups) {
    std::vector<TimedShape> once;
    std::vector<TimedShape> compiled;
    std::vector<TimedShape> whole;
    bool compiles = false;
    for (const GroupTimes& group : groups) {
        const Grid& grid = *group.analysis.grid;
        whole.push_back({&grid, group.whole});
        const Configuration* same = grid.terrain().find(scene.terrain().pointOf(timed));
        if (stateOf(same) != CellState::measured)
            continue;
        TimedShape shape =
            once.emplace_back(TimedShape{&grid, oneRunTimes(grid.terrain(), *same), &same->summary});
        if (std::erase_if(shape.phases, [](const PhaseTime& time) { return time.phase == Phase::compile; }) ==
            0)
            continue;
        compiles = true;
        if (shape.phases.size() > 1)
            compiled.push_back(std::move(shape));
    }
    const QString run =
        "One run" + (scene.grid().size() > 1 ? " of " + qs(oneLine(wholeName(scene.grid(), timed), 60)) : "");
    std::vector<TimeBar> bars;
    addTimeSection(bars, run + (compiles ? ", from source" : ""), once, groups.size() > 1);
    addTimeSection(bars, run + ", already compiled", compiled, groups.size() > 1);
    addTimeSection(bars, "The whole sweep", whole, groups.size() > 1);
    return bars;
}

} // namespace plateau::ui
