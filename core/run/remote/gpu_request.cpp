#include "core/run/remote/gpu_request.h"

#include "core/support/text.h"

#include <algorithm>

namespace plateau {

bool wantsGpu(const Plan& plan, const SweepRequest& request) {
    const Abilities can = plan.spec().can();
    if (can.compiles)
        return can.needsGpu;
    // The machine that submits the job often cannot run the script, so its text must tell.
    SourceFiles files = plan.kernelSources().files;
    for (const auto& module : files.empty() ? files : modulesBeside(plan.kernelSources().paths.front()))
        if (mentions(plan.kernelSources().files, module.first.substr(0, module.first.find_first_of("/."))))
            files.insert(module);
    const bool keptOnCpu = std::ranges::any_of(files, [](const auto& file) {
        const std::string text = replaceAll(replaceAll(file.second, " ", ""), "'", "\"");
        return text.find("device=\"cpu\"", text.find("serve(")) != std::string::npos;
    });
    return request.device || (!keptOnCpu && (mentions(files, "triton") || mentions(files, "torch")));
}

std::vector<std::string> withGpuRequest(std::vector<std::string> options, const std::string& inherited) {
    // Of several --gres options, sbatch heeds only the last.
    std::string resources = inherited;
    for (auto word = options.begin(); word != options.end(); ++word) {
        const std::string value = word->find('=') != std::string::npos ? word->substr(word->find('=') + 1)
                                  : word + 1 != options.end()          ? word[1]
                                                                       : "";
        const std::string name = word->substr(0, word->find('='));
        if (name.starts_with("--gpus") || name.starts_with("-G") ||
            (name == "--tres-per-task" && value.find("gpu") != std::string::npos))
            return options;
        if (name == "--gres")
            resources = value;
    }
    for (const std::string& resource : split(resources, ','))
        if (const std::string kind =
                split(replaceAll(replaceAll(resource, "gres/", ""), "gres:", ""), ':').front();
            kind == "gpu" || kind == "shard" || kind == "mps" || kind == "none")
            return options;
    options.push_back("--gres=" + resources + (resources.empty() ? "" : ",") + "gpu:1");
    return options;
}

} // namespace plateau
