#pragma once

#include "core/run/execute/launch_executor.h"

namespace plateau {

/// Each build is an interpreter of its own, which compiles as it runs.
class ScriptExecutor final : public LaunchExecutor {
public:
    explicit ScriptExecutor(const ExecutorContext& context) : LaunchExecutor(context) {
        for (std::size_t variant = 0; variant < std::min<std::size_t>(context.variants.size(), 2); ++variant)
            addWorker({context.site.placeScript(context.plan(variant)),
                       context.plan(variant).kernelSources().file});
    }

    std::vector<Trial> baselines(std::size_t shape, std::vector<Warning>& /*warnings*/) override {
        std::vector<Trial> trials;
        for (const std::string& name : workerOf(0).device().baselines)
            trials.push_back(baselineTrial(shape, trials.size(), name));
        return trials;
    }

private:
    Launch baselineLaunch(const Trial& trial) override {
        return {.unit = {.compiler = CompilerKind::script, .entry = trial.facts.baseline}};
    }
};

} // namespace plateau
