#include "core/spec/load.h"

#include "core/spec/overrides.h"
#include "core/spec/parse.h"
#include "core/support/embedded.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {

namespace fs = std::filesystem;

std::vector<Spec> builtinSpecs() {
    std::vector<Spec> specs;
    for (const auto& file : embeddedFiles()) {
        const fs::path path(file.path);
        if (path.parent_path() != "resources/builtins" || path.extension() != ".toml")
            continue;
        Spec spec = parseSpec(file.text, path.filename());
        spec.origin = spec.name;
        spec.folder = "/" / path.parent_path();
        spec.builtin = true;
        specs.push_back(std::move(spec));
    }
    std::ranges::sort(specs, {}, &Spec::name);
    return specs;
}

Spec loadSpec(const std::string& fileOrBuiltin) {
    std::error_code ignored;
    // A program that happens to be called gemm must not hide the built-in.
    const bool looksLikeFile = fileOrBuiltin.find_first_of("./") != std::string::npos;
    if (!looksLikeFile) {
        std::vector<std::string> names;
        for (auto& spec : builtinSpecs()) {
            if (spec.name == fileOrBuiltin)
                return std::move(spec);
            names.push_back(spec.name);
        }
        if (!fs::exists(fileOrBuiltin, ignored))
            throw Error("'{}' is neither a spec file nor a built-in; the built-ins are {}", fileOrBuiltin,
                        joinAsList(names));
    }
    if (const std::string type = fs::path(fileOrBuiltin).extension();
        type == ".cu" || type == ".cpp" || type == ".c")
        throw Error("{} is a kernel's source; a .toml spec says how to run it, and `plateau init` writes one "
                    "to start from",
                    fileOrBuiltin);
    Spec spec = parseSpec(readFile(fileOrBuiltin), fileOrBuiltin);
    const fs::path file = fs::absolute(fileOrBuiltin);
    spec.folder = fs::weakly_canonical(file.parent_path());
    spec.origin = spec.folder / file.filename();
    return spec;
}

Spec commandSpec(std::vector<std::string> command, std::vector<Axis> axes) {
    if (command.empty())
        throw Error("there is no command to run");
    if (axes.empty())
        throw Error("a command needs at least one axis, such as --axis bm=32,64,128");
    Spec spec{.folder = fs::current_path(),
              .name = fs::path(command.front()).filename(),
              .backend = Backend::command};
    for (auto& axis : axes) {
        checkAxis(axis);
        if (findAxis(spec.axes, axis.name))
            throw Error("the axis {} is given twice", axis.name);
        spec.overridden.insert(axis.name);
        spec.axes.push_back(std::move(axis));
    }
    spec.command.run = std::move(command);
    spec.timing.timeout = defaultCommandTimeout;
    return spec;
}

std::optional<std::string> readSpecFile(const Spec& spec, const fs::path& file) {
    if (const auto text = spec.builtin ? embeddedFile(file.relative_path().string()) : std::nullopt)
        return std::string(*text);
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) ? std::optional(readFile(file)) : std::nullopt;
}

} // namespace plateau
