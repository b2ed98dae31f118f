#pragma once

#include "core/run/execute/launch_executor.h"

namespace plateau {

/// Each build is an interpreter of its own, which compiles as it runs.
class ScriptExecutor final : public LaunchExecutor {
public:
    explicit ScriptExecutor(const ExecutorContext& context) : LaunchExecutor(context) {
        for (std::size_t variant = 0; variant < context_.builds.count(); ++variant) {
            const Spec& spec = context.plan(variant).spec();
            addWorker({scripts_.emplace_back(context.site.placeScript(context.plan(variant))),
                       spec.repository, spec.checkout});
        }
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

    std::filesystem::path folderOf(std::size_t variant) const override {
        return scripts_.at(variant).parent_path();
    }

    std::vector<Inputs> firstInputs() override {
        std::vector<Inputs> inputs;
        while (inputs.size() < context_.builds.count())
            inputs.push_back(workerOf(inputs.size()).takeInputs());
        return inputs;
    }

    std::vector<std::filesystem::path> scripts_;
};

} // namespace plateau
