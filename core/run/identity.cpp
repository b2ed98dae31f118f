#include "core/run/identity.h"

#include "core/model/known_facts.h"
#include "core/model/shape.h"
#include "core/run/git.h"
#include "core/spec/load.h"
#include "core/support/error.h"
#include "core/support/hash.h"
#include "core/support/numbers.h"
#include "core/support/system.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

namespace fs = std::filesystem;
using Parts = std::map<std::string, std::string>;

std::string expressionList(const std::vector<Expression>& expressions) {
    std::vector<std::string> texts;
    texts.reserve(expressions.size());
    for (const auto& expression : expressions)
        texts.push_back(expression.text);
    return join(texts, ", ");
}

std::string definitionList(const std::vector<std::pair<std::string, Expression>>& definitions) {
    std::vector<std::string> texts;
    texts.reserve(definitions.size());
    for (const auto& [name, expression] : definitions)
        texts.push_back(name + " = " + expression.text);
    return join(texts, ", ");
}

/// The scripts and makefiles that a command line plainly runs. Its other arguments may well be its outputs.
void addScripts(const Spec& spec, const std::vector<std::string>& command, Parts& parts) {
    if (command.empty())
        return;
    const std::string program = fs::path(command.front()).filename();
    std::vector<std::string> names{command.front()};
    if (command.size() > 1 && (program.ends_with("sh") || program.starts_with("python")))
        names.push_back(command[1]);
    if (program == "make")
        names.insert(names.end(), {"GNUmakefile", "makefile", "Makefile"});
    for (const auto& name : names)
        if (const auto text = readSpecFile(spec, spec.folder / name);
            text && text->find('\0') == std::string::npos)
            parts["file " + (spec.checkout.empty() ? name : replaceAll(name, spec.checkout, "REVISION"))] =
                hashOf(*text);
}

Parts commandParts(const Spec& spec) {
    const CommandSpec& command = spec.command;
    // A revision's temporary folder has another name each time.
    const auto line = [&](const std::vector<std::string>& words) {
        return spec.checkout.empty() ? shellLine(words)
                                     : replaceAll(shellLine(words), spec.checkout, "REVISION");
    };
    Parts parts{{"command", line(command.run)},
                {"build command", line(command.build)},
                {"pattern", command.pattern.text},
                {"unit", command.unit}};
    // The command's other sources are out of Plateau's sight, but the revision vouches for them all.
    if (!spec.checkout.empty())
        parts["revision"] = gitSays(spec.folder, {"rev-parse", "HEAD^{tree}"});
    addScripts(spec, command.run, parts);
    addScripts(spec, command.build, parts);
    for (const auto& source : command.sources) {
        const auto text = readSpecFile(spec, spec.folder / source.text);
        if (!text)
            throw Error("{}: there is no file {}", source.where, (spec.folder / source.text).string());
        parts["file " + source.text] = hashOf(*text);
    }
    return parts;
}

void storePlacement(Sweep& header, const RunRequest& request) {
    if (request.shard.count > 0)
        header.about["shard"] = request.shard.text();
    const Placement& place = request.place;
    if (!place.any())
        return;
    std::vector<std::string> devices;
    devices.reserve(place.devices.size());
    for (const int device : place.devices)
        devices.push_back(std::to_string(device));
    header.about.insert({{"place host", place.host},
                         {"place program", place.program},
                         {"place devices", join(devices, " ")},
                         {"place sbatch", shellLine(place.sbatch)},
                         {"place tasks", place.slurm ? std::to_string(place.tasks) : ""}});
}

std::string describeReference(const Plan& plan) {
    const ReferenceSpec& reference = plan.spec().reference;
    std::string text(referenceKindName(reference.kind));
    if (reference.kind == ReferenceKind::kernel)
        text +=
            fmt::format(" {} ({})", reference.kernel.entry.text, plan.referenceSources().hash.substr(0, 8));
    if (reference.rtol)
        text += ", rtol " + formatExact(*reference.rtol);
    if (reference.atol)
        text += ", atol " + formatExact(*reference.atol);
    return text;
}

} // namespace

std::string describeArguments(const Spec& spec) {
    std::vector<std::string> texts;
    for (const auto& argument : spec.arguments) {
        std::string text = fmt::format("{} {} {} {}", argumentRoleName(argument.role),
                                       elementTypeName(argument.type), argument.name, argument.value.text);
        if (argument.role == ArgumentRole::in || argument.role == ArgumentRole::inout)
            text += " " + std::string(trim(join({std::string(fillKindName(argument.fill)), argument.low.text,
                                                 argument.high.text, argument.file.text},
                                                " ")));
        texts.push_back(text);
    }
    return join(texts, "; ");
}

std::map<std::string, std::string> buildParts(const Plan& plan) {
    const Spec& spec = plan.spec();
    Parts parts;
    if (spec.backend == Backend::command) {
        parts = commandParts(spec);
    } else {
        const KernelSpec& kernel = spec.kernel;
        parts = {{"entry", kernel.entry.text},
                 {"flags", shellLine(kernel.flags)},
                 {"macros", definitionList(plan.macros())},
                 {"grid", expressionList(kernel.grid)},
                 {"block", expressionList(kernel.block)},
                 {"cluster", expressionList(kernel.cluster)},
                 {"dynamic shared memory", kernel.sharedBytes.text}};
        for (const auto& argument : spec.arguments)
            if (const TensorMapSpec& map = argument.tensorMap; map.of)
                parts["tensor map " + argument.name] =
                    join({map.of.text, expressionList(map.sizes), expressionList(map.strides),
                          expressionList(map.box), map.swizzle.text},
                         "; ");
        for (const auto& [path, text] : plan.kernelSources().files)
            parts["file " + path] = hashOf(text);
    }
    parts["derived values"] = definitionList(spec.derived);
    std::erase_if(parts, [](const auto& part) { return part.second.empty(); });
    return parts;
}

Build makeBuild(const Spec& spec, std::map<std::string, std::string> parts, const std::string& label) {
    std::vector<std::string> pieces;
    for (const auto& [name, text] : parts)
        pieces.insert(pieces.end(), {name, text});
    Build build{.hash = hashOfParts(pieces), .label = label, .parts = std::move(parts)};
    if (!spec.builtin)
        build.commit = gitSays(spec.folder, {"rev-parse", "HEAD"});
    // With changes beside it, the commit alone would be a false name.
    if (label.empty() && !build.commit.empty() &&
        gitSays(spec.folder, {"status", "--porcelain", "."}).empty())
        build.label = build.commit.substr(0, 8);
    return build;
}

void storeCells(Sweep& sweep, std::string_view name, const std::vector<std::vector<Value>>& cells) {
    std::vector<std::string> texts;
    texts.reserve(cells.size());
    for (const auto& values : cells)
        texts.push_back(joinValues(values, "\t"));
    storeList(sweep, name, texts);
}

std::vector<std::vector<Value>> storedCells(const Sweep& sweep, std::string_view name) {
    std::vector<std::vector<Value>> cells;
    for (const auto& text : storedList(sweep, name))
        std::ranges::transform(split(text, '\t'), std::back_inserter(cells.emplace_back()), Value::parse);
    return cells;
}

Placement storedPlacement(const Sweep& sweep) {
    const auto number = [](const std::string& text) {
        return static_cast<int>(parseNumber(text).value_or(0));
    };
    Placement place{.host = sweep.aboutText("place host"),
                    .program = sweep.aboutText("place program"),
                    .sbatch = splitWords(sweep.aboutText("place sbatch"))};
    std::ranges::transform(splitWords(sweep.aboutText("place devices")), std::back_inserter(place.devices),
                           number);
    place.slurm = number(sweep.aboutText("place tasks")) > 0;
    place.tasks = place.slurm ? number(sweep.aboutText("place tasks")) : place.tasks;
    return place;
}

std::string sweepKey(const RunRequest& request) {
    const Spec& spec = request.spec;
    const std::string own =
        spec.origin.empty() ? spec.folder.string() + ": " + shellLine(spec.command.run) : spec.origin;
    const Shard& shard = request.shard;
    return own + (request.against.any() ? " against another build" : "") +
           (shard.count > 0 ? " shard " + shard.text() : "");
}

Sweep describeSweep(Plan& plan, const RunRequest& request) {
    const Spec& spec = plan.spec();
    std::vector<std::string> shapes;
    for (const auto& shape : spec.shapes)
        shapes.push_back(formatShape(shape));
    Sweep header{.name = spec.name, .axes = spec.axes, .planned = true};
    header.about = {{"key", sweepKey(request)},
                    {"spec", spec.origin},
                    {"backend", std::string(backendName(spec.backend))},
                    {"host", hostName()},
                    {"axes", join(axisNames(spec.axes), ", ")},
                    {"shapes", spec.command.shape.empty() ? join(shapes, ";") : spec.command.shape},
                    {"overridden", join({spec.overridden.begin(), spec.overridden.end()}, ",")},
                    {"constraints", expressionList(spec.constraints)},
                    {"timeout", formatExact(spec.timing.timeout)}};
    storeRules(header, spec.rules);
    storeCells(header, "cell", spec.only);
    storePlacement(header, request);
    if (spec.backend == Backend::command) {
        // As the user gave them, not as they are in a revision's worktree.
        const Spec& asked = request.spec;
        header.about.insert({{"folder", asked.folder},
                             {"binary", asked.command.binary},
                             {"rounds", std::to_string(asked.command.rounds)}});
        if (asked.origin.empty())
            storeList(header, "word", asked.command.run);
    } else {
        header.about.insert({{"arguments", describeArguments(spec)},
                             {"reference", describeReference(plan)},
                             {"scope", std::string(timingScopeName(spec.timing.scope))},
                             {"cache", std::string(cacheModeName(spec.timing.cache))},
                             {"device index", std::to_string(request.device)}});
        for (const auto& [macro, expression] : plan.macros())
            if (std::ranges::count(spec.axes, expression.text, &Axis::name) > 0)
                header.about["macro " + expression.text] = macro;
    }
    return header;
}

Spec specOf(const Sweep& sweep) {
    if (sweep.aboutText("key").empty())
        throw Error("sweep {} was imported, so there is nothing to resume", sweep.id);
    const auto words = storedList(sweep, "word");
    Spec spec = words.empty() ? loadSpec(sweep.aboutText("spec")) : commandSpec(words, sweep.axes);
    spec.overridden.clear();
    if (!words.empty())
        spec.folder = sweep.aboutText("folder");
    spec.timing.timeout = parseNumber(sweep.aboutText("timeout")).value_or(spec.timing.timeout);
    spec.timing.scope = timingScopeName.parse(sweep.aboutText("scope")).value_or(spec.timing.scope);
    spec.timing.cache = cacheModeName.parse(sweep.aboutText("cache")).value_or(spec.timing.cache);
    spec.only = storedCells(sweep, "cell");
    spec.command.binary = sweep.aboutText("binary");
    spec.command.rounds = static_cast<int>(parseNumber(sweep.aboutText("rounds")).value_or(1));
    return spec;
}

} // namespace plateau
