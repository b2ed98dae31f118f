#include "core/worker/protocol.h"

#include "core/model/json.h"
#include "core/support/error.h"
#include "core/support/packing.h"
#include "core/support/text.h"

// nlohmann finds these functions by their names.
#define PLATEAU_ENUM_JSON(Enum, names)                                                                       \
    static void to_json(nlohmann::json& json, Enum value) {                                                  \
        json = (names)(value);                                                                               \
    }                                                                                                        \
    static void from_json(const nlohmann::json& json, std::type_identity_t<Enum>& value) {                   \
        value = readEnum(json, names);                                                                       \
    }
#define PLATEAU_STRUCT_JSON NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

namespace plateau {

template <typename Enum, std::size_t Count>
static Enum readEnum(const nlohmann::json& json, const EnumNames<Enum, Count>& names) {
    if (const auto value = names.parse(json.get<std::string>()))
        return *value;
    throw Error("{} is not {}", json.dump(), names.choices());
}

PLATEAU_ENUM_JSON(ArgumentRole, argumentRoleName)

PLATEAU_ENUM_JSON(CacheMode, cacheModeName)
PLATEAU_ENUM_JSON(CompilerKind, compilerKindName)
PLATEAU_ENUM_JSON(ElementType, elementTypeName)
PLATEAU_ENUM_JSON(FillKind, fillKindName)
PLATEAU_ENUM_JSON(ReferenceKind, referenceKindName)
PLATEAU_ENUM_JSON(Status, statusName)
PLATEAU_ENUM_JSON(TimingScope, timingScopeName)

PLATEAU_STRUCT_JSON(Parameter, type, role, ofVectors, member)
PLATEAU_STRUCT_JSON(CompileUnit, compiler, target, sources, file, includeFolders, entry, others, flags,
                    defines, parameters)
PLATEAU_STRUCT_JSON(Gemm, a, b, c, m, n, k, alpha, beta, rowMajor, transposeA, transposeB)
PLATEAU_STRUCT_JSON(TensorMap, argument, buffer, sizes, strides, box, swizzle)
PLATEAU_STRUCT_JSON(Packing, bytes, members)
PLATEAU_STRUCT_JSON(KernelCall, symbol, grid, block, cluster, sharedBytes, parameters)
PLATEAU_STRUCT_JSON(Constant, symbol, value, isArray)
PLATEAU_STRUCT_JSON(KernelResources, registers, shared, stack, spills)
PLATEAU_STRUCT_JSON(Launch, unit, calls, constants, values, tensorMaps, gemm, copy)
PLATEAU_STRUCT_JSON(Fill, kind, low, high, file)
PLATEAU_STRUCT_JSON(Argument, name, type, role, count, sizes, fill, expected, rtol, atol)
PLATEAU_STRUCT_JSON(Problem, arguments, reference, referenceLaunch, code, codePlace, run, shape, scope, cache)
PLATEAU_STRUCT_JSON(Conditions, takenAt, smClockMhz, memoryClockMhz, temperatureC, powerW, throttle)
PLATEAU_STRUCT_JSON(Invocation, arguments, folder, variables)
PLATEAU_STRUCT_JSON(Exit, status, signal)
PLATEAU_STRUCT_JSON(Finished, exit, output, errors)

namespace protocol {

PLATEAU_STRUCT_JSON(Hello, protocol)
PLATEAU_STRUCT_JSON(DeviceList, cpu, gpus, gpuProblem)
PLATEAU_STRUCT_JSON(OpenDevice, gpu, index, optional)
PLATEAU_STRUCT_JSON(DeviceFacts, absence, model, id, target, driver, properties, baselines, reference,
                    crossChecks, gpu, interpreted, compilesAhead, inputs)
PLATEAU_STRUCT_JSON(Lock, exclusive, shared)
PLATEAU_STRUCT_JSON(Locked, locked)
PLATEAU_STRUCT_JSON(FindCompiler, compiler)
PLATEAU_STRUCT_JSON(CompilerFacts, version)
PLATEAU_STRUCT_JSON(Compile, units)
PLATEAU_STRUCT_JSON(TrimCache, run)
PLATEAU_STRUCT_JSON(Compiled, ok, log, codeHash, ms, cached, code, ptx, inputs, symbols, compiler,
                    prefersCompany, isCubin, resources)
PLATEAU_STRUCT_JSON(CompiledUnits, units)
PLATEAU_STRUCT_JSON(Prepare, problem)
PLATEAU_STRUCT_JSON(Check, launch, explain, compare)
PLATEAU_STRUCT_JSON(Describe, launch)
PLATEAU_STRUCT_JSON(Sample, launch)
PLATEAU_STRUCT_JSON(Profile, launch, counters)
PLATEAU_STRUCT_JSON(Trace, launch)
PLATEAU_STRUCT_JSON(Burst, launch, seconds)
PLATEAU_STRUCT_JSON(MeasureLimits, card)
PLATEAU_STRUCT_JSON(WatchEnergy, card)
PLATEAU_STRUCT_JSON(EnergyStep, seconds, millijoules)
PLATEAU_STRUCT_JSON(EnergySteps, steps)
PLATEAU_STRUCT_JSON(Outcome, status, reason, spent, verified, note, ms, conditions, deviceShared,
                    measurements, version, compiled, launch, inputs, fallsShort, goesFurther, outOfBounds,
                    awaits, preHook)
PLATEAU_STRUCT_JSON(RunCommand, invocation, pattern, watched)
PLATEAU_STRUCT_JSON(CommandRun, finished, results, problem, read, written)
PLATEAU_STRUCT_JSON(HashFiles, files)
PLATEAU_STRUCT_JSON(InspectFile, path)
PLATEAU_STRUCT_JSON(FileFacts, stamp, codeHash)
PLATEAU_STRUCT_JSON(RunScript, arguments, folder, autotuned, device, jobs, compileSeconds)
PLATEAU_STRUCT_JSON(Reached, kernel, key, types, axes, kept, pruned, prunes)
PLATEAU_STRUCT_JSON(Prune, axes, cells)
PLATEAU_STRUCT_JSON(Pruned, allowed)
PLATEAU_STRUCT_JSON(GoOn, cell, refusal)
PLATEAU_STRUCT_JSON(Rehearse, launch, shape)
PLATEAU_STRUCT_JSON(AwaitCompilers, ms)
PLATEAU_STRUCT_JSON(Compilation, number, cached, seconds)
PLATEAU_STRUCT_JSON(CompilersDone, jobs)
PLATEAU_STRUCT_JSON(Running, running)
PLATEAU_STRUCT_JSON(Failure, message)

// Sources travel as hexadecimal, since a JSON string must be UTF-8 and a comment in a header need not be.
static void to_json(nlohmann::json& json, const PutSources& sources) {
    json["files"] = nlohmann::json::object();
    for (const auto& [path, text] : sources.files)
        json["files"][path] = toHex(text);
}

static void from_json(const nlohmann::json& json, PutSources& sources) {
    for (const auto& [path, digits] : json.at("files").get<SourceFiles>())
        sources.files[path] = fromHex(digits);
}

namespace {

/// In the order of Message's alternatives.
constexpr EnumNames<std::size_t, std::variant_size_v<Message>> messageName{
    {"hello",      "listDevices",  "deviceList",     "openDevice",    "deviceFacts", "lock",
     "locked",     "findCompiler", "compilerFacts",  "putSources",    "trimCache",   "done",
     "compile",    "compiled",     "prepare",        "check",         "sample",      "outcome",
     "runCommand", "commandRun",   "inspectFile",    "fileFacts",     "running",     "failure",
     "describe",   "hashFiles",    "runScript",      "reached",       "prune",       "pruned",
     "goOn",       "rehearse",     "awaitCompilers", "compilersDone", "profile",     "endProfile",
     "trace",      "burst",        "measureLimits",  "watchEnergy",   "energySteps"}};

template <std::size_t Index = 0>
Message readAlternative(std::size_t index, const nlohmann::json& json) {
    using Alternative = std::variant_alternative_t<Index, Message>;
    if constexpr (Index + 1 < std::variant_size_v<Message>)
        if (index != Index)
            return readAlternative<Index + 1>(index, json);
    if constexpr (std::is_empty_v<Alternative>)
        return Alternative{};
    else
        return json.get<Alternative>();
}

} // namespace

std::string encode(const Message& message) {
    nlohmann::json json;
    std::visit(
        [&]<typename Alternative>(const Alternative& alternative) {
            if constexpr (!std::is_empty_v<Alternative>)
                json = alternative;
        },
        message);
    json["type"] = messageName(message.index());
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Message decode(std::string_view line) {
    try {
        const auto json = nlohmann::json::parse(line);
        return readAlternative(readEnum(json.at("type"), messageName), json);
    } catch (const std::exception& problem) {
        throw Error("'{}' is not a message of the worker protocol: {}", oneLine(line, 80),
                    oneLine(problem.what()));
    }
}

} // namespace protocol
} // namespace plateau
