#include "core/spec/parse_kernel.h"

#include "core/spec/architecture.h"
#include "core/spec/overrides.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

std::vector<Expression> parseGeometry(const TomlValue& value) {
    std::vector<Expression> sizes;
    for (const auto& size : value.list())
        sizes.push_back(size.expression());
    if (sizes.empty() || sizes.size() > 3)
        throw value.error("takes one to three sizes, as x, y and z");
    return sizes;
}

void parseTiles(const TomlValue& kernel, Spec& spec) {
    const auto remainders = kernel.find("remainders");
    const auto tiles = kernel.find("tiles");
    if (!remainders || remainders->flag()) {
        if (tiles)
            throw tiles->error("only applies with remainders = false");
        return;
    }
    if (!tiles)
        throw remainders->error(
            "needs 'tiles' beside it, to say what must divide what: tiles = { m = \"bm\", n = \"bn\" }");
    for (const auto& [name, sizes] : tiles->entries()) {
        const auto dimension = std::ranges::find(spec.dimensions, name);
        if (dimension == spec.dimensions.end())
            throw sizes.error("is not a dimension of the [shape]");
        for (const auto& size : sizes.list())
            spec.tiles.emplace_back(dimension - spec.dimensions.begin(), size.expression());
    }
}

} // namespace

void parseLaunch(const TomlValue& table, KernelSpec& kernel) {
    kernel.grid = parseGeometry(table.require("grid"));
    kernel.block = parseGeometry(table.require("block"));
    if (const auto cluster = table.find("cluster"))
        kernel.cluster = parseGeometry(*cluster);
    if (const auto shared = table.find("shared"))
        kernel.sharedBytes = shared->expression();
}

KernelSpec parseCode(const TomlValue& table, Backend backend) {
    KernelSpec kernel{.source = table.require("source").located(), .entry = table.require("entry").located()};
    kernel.compiler = abilitiesOf(backend).needsGpu ? CompilerKind::nvrtc : CompilerKind::host;
    if (const auto compiler = table.find("compiler")) {
        constexpr EnumNames<CompilerKind, 3> realCompilerName{{"nvrtc", "nvcc", "host"}};
        kernel.compiler = compiler->choice(realCompilerName);
        if ((kernel.compiler == CompilerKind::host) == abilitiesOf(backend).needsGpu)
            throw compiler->error("must be nvrtc or nvcc on the cuda backend, and host on the cpu backend");
    }
    if (const auto folders = table.find("include"))
        for (const auto& folder : folders->list())
            kernel.includeFolders.push_back(folder.located());
    if (const auto flags = table.find("flags")) {
        kernel.flags = flags->texts();
        try {
            std::ranges::for_each(kernel.flags, checkFlag);
        } catch (const Error& problem) {
            throw flags->error(problem.what());
        }
    }
    if (const auto defines = table.find("defines")) {
        kernel.defines.emplace();
        for (const auto& [name, value] : defines->entries()) {
            if (!isIdentifier(name))
                throw value.error("is not a valid macro name");
            kernel.defines->emplace_back(name, value.expression());
        }
    }
    return kernel;
}

void parseKernelTables(const TomlValue& root, Spec& spec) {
    const TomlValue kernel = root.require("kernel");
    kernel.allowOnly(
        {"source", "entry", "compiler", "target", "include", "flags", "defines", "remainders", "tiles"});
    spec.kernel = parseCode(kernel, spec.backend);
    parseTiles(kernel, spec);
    if (const auto target = kernel.find("target")) {
        spec.target = target->text();
        if (!spec.can().needsGpu || !spec.target.starts_with("sm_") || !isIdentifier(spec.target))
            throw target->error(
                "names a CUDA architecture such as sm_80 or sm_90a; on the CPU, put -march in 'flags'");
    }
    if (spec.kernel.compiler == CompilerKind::nvrtc) {
        if (!root.find("launch"))
            throw kernel.error("a CUDA kernel needs a [launch] table; a function for the CPU needs backend = "
                               "\"cpu\" at the top");
        root.require("launch").allowOnly({"grid", "block", "cluster", "shared"});
        parseLaunch(root.require("launch"), spec.kernel);
    } else if (const auto launch = root.find("launch")) {
        throw launch->error("only applies to a __global__ function compiled with NVRTC; a host function does "
                            "its own launching");
    }

    if (const auto needs = root.find("requires")) {
        spec.needs = needs->located();
        if (!spec.can().needsGpu || !architectureNumber(spec.needs.text))
            throw needs->error(
                "names a CUDA architecture: sm_80 for that or later, or sm_90a for exactly that");
    }
    parseArguments(root.require("argument"), spec);
    if (const auto reference = root.find("reference"))
        parseReference(*reference, spec);
    if (const auto baselines = root.find("baseline"))
        for (const auto& table : baselines->list())
            parseBaseline(table, spec);
}

} // namespace plateau
