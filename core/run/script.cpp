#include "core/run/script.h"

#include "core/support/embedded.h"
#include "core/support/error.h"

namespace plateau {

Invocation scriptWorker(const Plan& plan, const std::filesystem::path& folder) {
    const std::string chosen = environment("PLATEAU_PYTHON");
    const auto python = findProgram(chosen.empty() ? "python3" : chosen);
    if (!python)
        throw Error("there is no {} to run {}; install Python, or set PLATEAU_PYTHON to an interpreter",
                    chosen.empty() ? "python3 on PATH" : chosen, plan.spec().kernel.source.text);
    std::filesystem::create_directories(folder / "python/plateau");
    for (const auto& file : embeddedFiles())
        if (file.path.starts_with("python/plateau/"))
            writeFile(folder / file.path, file.text);
    const Spec& spec = plan.spec();
    // Without -B, a cached module could hide an edit that was made within the same second.
    return {{std::filesystem::absolute(*python), "-B", "-c",
             "import sys; sys.path[0] = sys.argv[1]; from plateau._server import main; main(*sys.argv[2:])",
             folder / "python", spec.folder / spec.kernel.source.text, plan.kernelSources().file},
            spec.folder};
}

} // namespace plateau
