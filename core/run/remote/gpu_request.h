#pragma once

#include "core/spec/plan.h"

namespace plateau {

/// Whether a Slurm task must ask for a GPU: a CUDA kernel, a script that would use one, or a command that is
/// given a `device`.
bool wantsGpu(const Plan& plan, const SweepRequest& request);

/// The user's options for sbatch, with a request for one GPU unless they already speak of GPUs. `inherited`
/// is $SBATCH_GRES, which an option would replace.
std::vector<std::string> withGpuRequest(std::vector<std::string> options, const std::string& inherited);

} // namespace plateau
