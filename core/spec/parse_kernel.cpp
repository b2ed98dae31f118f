#include "core/spec/parse_kernel.h"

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

void parseLaunch(const TomlValue& table, KernelSpec& kernel) {
    kernel.grid = parseGeometry(table.require("grid"));
    kernel.block = parseGeometry(table.require("block"));
    if (const auto shared = table.find("shared"))
        kernel.sharedBytes = shared->expression();
}

KernelSpec parseCode(const TomlValue& table, Backend backend) {
    KernelSpec kernel{.source = table.require("source").located(), .entry = table.require("entry").located()};
    kernel.compiler = backend == Backend::cuda ? CompilerKind::nvrtc : CompilerKind::host;
    if (const auto compiler = table.find("compiler")) {
        kernel.compiler = compiler->choice(compilerKindName);
        if ((kernel.compiler == CompilerKind::host) != (backend == Backend::cpu))
            throw compiler->error("must be nvrtc or nvcc on the cuda backend, and host on the cpu backend");
    }
    if (const auto folders = table.find("include"))
        for (const auto& folder : folders->list())
            kernel.includeFolders.push_back(folder.located());
    if (const auto flags = table.find("flags")) {
        kernel.flags = flags->texts();
        // Headers that came in this way would be missing from the build's hash.
        for (const auto& flag : kernel.flags)
            if (flag.starts_with("-I") || flag.starts_with("--include") || flag.starts_with("-include") ||
                flag.starts_with("--pre-include") || flag.starts_with("-iquote"))
                throw flags->error(fmt::format("'{}' hides headers from Plateau; list folders under "
                                               "'include', and #include files in the source",
                                               flag));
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

void parseFill(const TomlValue& table, ArgumentSpec& argument) {
    const auto fill = table.find("fill");
    if (fill && fill->node().is_number()) {
        argument.fill = FillKind::constant;
        argument.low = fill->expression();
    } else if (fill && fill->text().ends_with(".npy")) {
        argument.fill = FillKind::file;
        argument.file = fill->located();
    } else if (fill && fill->text() == "index") {
        argument.fill = FillKind::index;
    } else if (fill && fill->text() != "random") {
        throw fill->error("must be \"random\", \"index\", a number or the name of a .npy file");
    }
    if (const auto range = table.find("range")) {
        const auto ends = range->list();
        if (ends.size() != 2 || argument.fill != FillKind::random)
            throw range->error("must be [least, greatest], and only fits a random fill");
        argument.low = ends[0].expression();
        argument.high = ends[1].expression();
    }
}

ArgumentSpec parseArgument(const TomlValue& table) {
    ArgumentSpec argument{.name = table.require("name").text(),
                          .type = table.require("type").choice(elementTypeName)};
    if (const auto value = table.find("value")) {
        table.allowOnly({"name", "type", "value"});
        argument.value = value->expression();
        return argument;
    }
    table.allowOnly({"name", "type", "role", "size", "fill", "range", "value"});
    if (!table.find("size"))
        throw table.error(fmt::format(
            "{} needs a 'value' to be a scalar, or a 'size' and a 'role' to be a buffer", argument.name));
    argument.value = table.require("size").expression();
    constexpr EnumNames<ArgumentRole, 4> bufferRoleName{{"in", "out", "inout", "scratch"}};
    argument.role = table.require("role").choice(bufferRoleName);
    if (argument.role == ArgumentRole::in || argument.role == ArgumentRole::inout)
        parseFill(table, argument);
    else
        table.allowOnly({"name", "type", "role", "size"});
    return argument;
}

bool isOutput(const ArgumentSpec& argument) {
    return argument.role == ArgumentRole::out || argument.role == ArgumentRole::inout;
}

std::size_t findBuffer(const Spec& spec, const std::string& name, const TomlValue& place, bool output) {
    const auto found = std::ranges::find(spec.arguments, name, &ArgumentSpec::name);
    if (found == spec.arguments.end() || (output ? !isOutput(*found) : found->role != ArgumentRole::in))
        throw place.error(
            fmt::format("'{}' is not the name of an {} argument", name, output ? "out or inout" : "in"));
    return static_cast<std::size_t>(found - spec.arguments.begin());
}

void parseCublas(const TomlValue& table, Spec& spec) {
    table.allowOnly({"kind", "rtol", "atol", "a", "b", "c", "m", "n", "k", "alpha", "beta", "layout",
                     "transpose_a", "transpose_b"});
    if (spec.backend != Backend::cuda)
        throw table.require("kind").error(
            "cublas needs the cuda backend; use a reference kernel or .npy files");
    const auto buffer = [&](const char* key, bool output) {
        return findBuffer(spec, table.require(key).text(), table.require(key), output);
    };
    const auto flag = [&](const char* key) { return table.find(key) && table.find(key)->flag(); };
    const auto scalar = [&](const char* key, const char* otherwise) {
        return table.find(key) ? table.find(key)->expression() : Expression{otherwise, table.where()};
    };
    constexpr EnumNames<bool, 2> layoutName{{"column", "row"}};
    Gemm& gemm = spec.reference.gemm;
    gemm = {.a = buffer("a", false),
            .b = buffer("b", false),
            .c = buffer("c", true),
            .rowMajor = !table.find("layout") || table.find("layout")->choice(layoutName),
            .transposeA = flag("transpose_a"),
            .transposeB = flag("transpose_b")};
    spec.reference.gemmValues = {table.require("m").expression(), table.require("n").expression(),
                                 table.require("k").expression(), scalar("alpha", "1"), scalar("beta", "0")};

    const ElementType in = spec.arguments[gemm.a].type;
    const ElementType out = spec.arguments[gemm.c].type;
    if (!isFloating(in) || spec.arguments[gemm.b].type != in ||
        (out != in && (out != ElementType::float32 || elementSize(in) != 2)))
        throw table.error("cuBLAS needs a, b and c of one floating type, or 16-bit a and b with a float32 c");
    if (std::ranges::count_if(spec.arguments, isOutput) > 1)
        throw table.error("cuBLAS checks only c, but the kernel has other outputs; use a reference kernel");
}

void parseReference(const TomlValue& table, Spec& spec) {
    ReferenceSpec& reference = spec.reference;
    reference.kind = table.require("kind").choice(referenceKindName);
    reference.where = table.where();
    if (const auto rtol = table.find("rtol"))
        reference.rtol = rtol->number(0, 1);
    if (const auto atol = table.find("atol"))
        reference.atol = atol->number(0, 1e30);
    if (reference.kind != ReferenceKind::none && std::ranges::none_of(spec.arguments, isOutput))
        throw table.error("has nothing to check, since no argument is out or inout");

    if (reference.kind == ReferenceKind::cublas) {
        parseCublas(table, spec);
    } else if (reference.kind == ReferenceKind::kernel) {
        table.allowOnly({"kind", "rtol", "atol", "source", "entry", "compiler", "include", "flags", "defines",
                         "grid", "block", "shared"});
        reference.kernel = parseCode(table, spec.backend);
        if (!reference.kernel.defines)
            reference.kernel.defines.emplace();
        if (reference.kernel.compiler == CompilerKind::nvrtc)
            parseLaunch(table, reference.kernel);
    } else if (reference.kind == ReferenceKind::npy) {
        table.allowOnly({"kind", "rtol", "atol", "files"});
        for (const auto& [name, file] : table.require("files").entries())
            spec.arguments[findBuffer(spec, name, file, true)].expected = file.located();
        for (const auto& argument : spec.arguments)
            if (isOutput(argument) && !argument.expected)
                throw table.require("files").error(
                    fmt::format("has no file for the output {}", argument.name));
    } else {
        table.allowOnly({"kind"});
    }
}

} // namespace

void parseKernelTables(const TomlValue& root, Spec& spec) {
    const TomlValue kernel = root.require("kernel");
    kernel.allowOnly(
        {"source", "entry", "compiler", "target", "include", "flags", "defines", "remainders", "tiles"});
    spec.kernel = parseCode(kernel, spec.backend);
    parseTiles(kernel, spec);
    if (const auto target = kernel.find("target")) {
        spec.target = target->text();
        if (spec.backend != Backend::cuda || !spec.target.starts_with("sm_") || !isIdentifier(spec.target))
            throw target->error(
                "names a CUDA architecture such as sm_80 or sm_90a; on the CPU, put -march in 'flags'");
    }
    if (spec.kernel.compiler == CompilerKind::nvrtc) {
        if (!root.find("launch"))
            throw kernel.error("a CUDA kernel needs a [launch] table; a function for the CPU needs backend = "
                               "\"cpu\" at the top");
        root.require("launch").allowOnly({"grid", "block", "shared"});
        parseLaunch(root.require("launch"), spec.kernel);
    } else if (const auto launch = root.find("launch")) {
        throw launch->error("only applies to a __global__ function compiled with NVRTC; a host function does "
                            "its own launching");
    }

    for (const auto& table : root.require("argument").list()) {
        ArgumentSpec argument = parseArgument(table);
        if (std::ranges::count(spec.arguments, argument.name, &ArgumentSpec::name) > 0)
            throw table.error(fmt::format("there is already an argument called {}", argument.name));
        spec.arguments.push_back(std::move(argument));
    }
    if (const auto work = root.find("work")) {
        work->allowOnly({"flops", "bytes"});
        for (const auto& [key, value] : work->entries())
            (key == "flops" ? spec.flops : spec.bytes) = value.expression();
    }
    if (const auto reference = root.find("reference"))
        parseReference(*reference, spec);
}

} // namespace plateau
