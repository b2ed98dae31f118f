#include "core/worker/code_cache.h"

#include "core/support/clock.h"
#include "core/support/error.h"
#include "core/support/hash.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "core/worker/protocol.h"

#include <algorithm>
#include <set>
#include <unistd.h>

namespace plateau {
namespace {

namespace fs = std::filesystem;

/// Raise it whenever the wrappers, the default flags or the trailer change.
constexpr const char* cacheFormat = "5";

/// Changes when a file appears that the compiler could find in place of one that it read.
std::string rivalsOf(const CachedBinary& entry) {
    std::vector<std::string> found;
    for (const auto& folder : entry.binary.searched) {
        for (const auto& input : entry.inputs) {
            const std::string& path = input.first;
            auto slash = path.size();
            for (int depth = 0; depth < 4 && slash > 0; ++depth)
                if (slash = path.rfind('/', slash - 1);
                    access((folder + path.substr(slash)).c_str(), F_OK) == 0)
                    found.push_back(folder + path.substr(slash));
        }
    }
    return hashOfParts(found);
}

/// A line for the rivals, one for each folder that was searched, and "HASH PATH" for each input.
std::string listInputs(const CachedBinary& entry) {
    std::string text = rivalsOf(entry);
    for (const auto& folder : entry.binary.searched)
        text += "\n" + folder;
    for (const auto& [path, hash] : entry.inputs)
        text += fmt::format("\n{} {}", hash, path);
    return text;
}

/// False where an input is no longer as it was.
bool takeInputs(const std::string& list, CachedBinary& entry) {
    for (const std::string& line : split(list, '\n')) {
        if (line.starts_with('/'))
            entry.binary.searched.push_back(line);
        else if (const auto space = line.find(' '); space != std::string::npos)
            entry.inputs[line.substr(space + 1)] = hashOfFile(line.substr(space + 1));
    }
    return listInputs(entry) == list;
}

Inputs hashInputs(const Binary& binary, const fs::path& cache, fs::file_time_type began) {
    const std::string own = fs::weakly_canonical(cache) / "";
    Inputs inputs;
    std::error_code problem;
    for (const auto& name : std::set(binary.read.begin(), binary.read.end())) {
        const std::string path = name.starts_with('/') ? fs::canonical(name, problem) : "";
        if (path.starts_with(own + "sources/") || path.starts_with(own + "scratch/") ||
            !fs::is_regular_file(path, problem))
            continue;
        // By the name that it was found under too, since a link may later lead elsewhere.
        const std::string found = fs::path(name).lexically_normal();
        std::string& hash = inputs[fs::equivalent(found, path, problem) ? found : path] = hashOfFile(path);
        // Nothing says which contents the compiler saw.
        if (const auto written = fs::last_write_time(path, problem);
            written > began && written <= fs::file_time_type::clock::now())
            hash = "edited";
    }
    return inputs;
}

// An entry is: code, PTX, object, inputs, log, then a last line of the sizes of the first four, "compile-ms
// symbol checksum".
std::string packEntry(const CachedBinary& entry) {
    const Binary& binary = entry.binary;
    const std::string inputs = listInputs(entry);
    std::string bytes = binary.code + binary.ptx + binary.object + inputs + binary.log +
                        fmt::format("\n{} {} {} {} {} {} ", binary.code.size(), binary.ptx.size(),
                                    binary.object.size(), inputs.size(), entry.compileMs, binary.symbol);
    return bytes + hashOf(bytes);
}

std::optional<CachedBinary> unpackEntry(const fs::path& file) {
    std::string bytes;
    try {
        bytes = readFile(file);
    } catch (const Error&) {
        return std::nullopt; // Never compiled, or trimmed a moment ago.
    }
    const auto lastLine = bytes.rfind('\n');
    const auto fields = split(std::string_view(bytes).substr(lastLine + 1), ' ');
    if (lastLine == std::string::npos || fields.size() != 7 ||
        fields[6] != hashOf(std::string_view(bytes).substr(0, bytes.size() - fields[6].size())))
        return std::nullopt;
    CachedBinary entry{.binary = {.symbol = fields[5]},
                       .file = file,
                       .compileMs = parseNumber(fields[4]).value_or(0),
                       .found = true};
    std::string_view rest = std::string_view(bytes).substr(0, lastLine);
    auto size = fields.begin();
    std::string inputs;
    for (std::string* part : {&entry.binary.code, &entry.binary.ptx, &entry.binary.object, &inputs}) {
        *part = rest.substr(0, static_cast<std::size_t>(parseNumber(*size++).value_or(0)));
        rest.remove_prefix(part->size());
    }
    entry.binary.log = rest;
    return takeInputs(inputs, entry) ? std::optional(std::move(entry)) : std::nullopt;
}

void markUsed(const fs::path& path) {
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
}

void removeUnusedSince(const fs::path& folder, std::chrono::hours age) {
    std::error_code problem;
    for (const auto& entry : fs::directory_iterator(folder, problem))
        if (entry.last_write_time(problem) < fs::file_time_type::clock::now() - age && !problem)
            fs::remove_all(entry.path(), problem);
}

fs::path defaultCacheFolder() {
    const fs::path chosen = environment("PLATEAU_CACHE");
    return chosen.empty() ? userFolder("XDG_CACHE_HOME", ".cache") : fs::absolute(chosen);
}

std::uintmax_t defaultCacheLimit() {
    const std::string text = environment("PLATEAU_CACHE_MB");
    const auto megabytes = text.empty() ? 2048 : parseNumber(text);
    if (!megabytes || *megabytes < 0 || *megabytes > 1e9)
        throw Error("PLATEAU_CACHE_MB is '{}', but must be a number of megabytes", text);
    return static_cast<std::uintmax_t>(*megabytes * 1e6);
}

} // namespace

CodeCache::CodeCache() : CodeCache(defaultCacheFolder(), defaultCacheLimit()) {}

CodeCache::CodeCache(fs::path folder, std::uintmax_t limitBytes)
    : folder_(std::move(folder)), limitBytes_(limitBytes) {}

fs::path CodeCache::subfolder(const char* name) const {
    std::error_code problem;
    fs::create_directories(folder_ / name, problem);
    if (problem)
        throw Error("cannot make the cache {}: {}; set PLATEAU_CACHE to a writable folder", folder_.string(),
                    problem.message());
    return folder_ / name;
}

void CodeCache::putSources(const SourceFiles& files) const {
    const fs::path home = subfolder("sources") / sourcesHash(files);
    std::error_code ignored;
    for (const auto& [path, text] : files) {
        const fs::path relative = fs::path(path).lexically_normal();
        if (relative.empty() || relative.is_absolute() || *relative.begin() == "..")
            throw Error("the source file '{}' lies outside its folder", path);
        // Compilers' messages lead people to this copy, and someone may have edited it.
        if (fs::exists(home / relative, ignored) && readFile(home / relative) == text)
            continue;
        fs::create_directories((home / relative).parent_path(), ignored);
        writeFile(home / relative, text);
    }
    markUsed(home);
}

CachedBinary CodeCache::obtain(const CompileUnit& unit, Compiler& compiler) const {
    const fs::path file =
        subfolder("code") / hashOfParts({cacheFormat, compiler.version(), compiler.fingerprint(),
                                         protocol::encode(protocol::Compile{unit})});
    if (auto entry = unpackEntry(file)) {
        markUsed(file);
        return std::move(*entry);
    }
    const fs::path sources = subfolder("sources") / unit.sources;
    markUsed(sources);
    const TemporaryFolder scratch(subfolder("scratch"));
    const auto began = fs::file_time_type::clock::now();
    const Stopwatch stopwatch;
    CachedBinary entry{.binary = compiler.compile(unit, sources, scratch.path()), .file = file};
    entry.compileMs = stopwatch.milliseconds();
    entry.inputs = hashInputs(entry.binary, folder_, began);
    entry.binary.log =
        replaceAll(replaceAll(entry.binary.log, sources.string() + "/./", ""), sources.string() + "/", "");
    if (!entry.binary.code.empty() || entry.binary.failsAlways)
        writeFile(file, packEntry(entry));
    return entry;
}

void CodeCache::trim() const {
    removeUnusedSince(folder_ / "scratch", std::chrono::hours(24));
    removeUnusedSince(folder_ / "sources", std::chrono::hours(24 * 7));

    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code problem;
    for (const auto& entry : fs::directory_iterator(folder_ / "code", problem))
        if (const auto size = entry.file_size(problem); !problem)
            entries.emplace_back(entry.last_write_time(problem), size, entry.path());
    std::sort(entries.rbegin(), entries.rend());
    std::uintmax_t total = 0;
    for (const auto& [used, size, path] : entries) {
        total += size;
        // Another sweep may be about to rename a fresh draft.
        const bool freshDraft =
            path.has_extension() && used > fs::file_time_type::clock::now() - std::chrono::minutes(10);
        if (total > limitBytes_ && !freshDraft)
            fs::remove(path, problem);
    }
}

} // namespace plateau
