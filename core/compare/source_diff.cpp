#include "core/compare/source_diff.h"

#include "core/compare/text_diff.h"
#include "core/model/build_parts.h"
#include "core/support/files.h"
#include "core/support/hash.h"
#include "core/support/run_git.h"
#include "core/support/secrets.h"
#include "core/support/text.h"

#include <algorithm>
#include <set>

namespace plateau {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largestSource = 1U << 20U;
constexpr std::size_t mostFilesDiffed = 20;
/// How many entries of a folder are looked through for a source.
constexpr int mostEntriesSearched = 5000;

/// Where a sweep's sources lay when it ran.
std::set<fs::path> foldersOf(const SweepRequest& request) {
    std::set<fs::path> folders{request.folder};
    for (const std::string& file : {request.spec, request.against.spec, request.against.source})
        folders.insert(fs::path(file).parent_path());
    std::erase_if(folders, [](const fs::path& folder) {
        std::error_code problem;
        return !folder.is_absolute() || !fs::is_directory(folder, problem);
    });
    return folders;
}

/// A build names a file from the deepest folder that holds all its sources, above the spec or below it.
std::vector<fs::path> placesOnDisk(const fs::path& folder, const std::string& name) {
    std::vector<fs::path> places{folder / name, folder / ".." / name, folder / "../.." / name};
    std::error_code problem;
    int seen = 0;
    for (fs::recursive_directory_iterator
             entry(folder, fs::directory_options::skip_permission_denied, problem),
         end;
         !problem && entry != end && ++seen < mostEntriesSearched; entry.increment(problem)) {
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (entry->path().filename() == fs::path(name).filename())
            places.push_back(entry->path());
    }
    return places;
}

std::optional<std::string> sourceText(const SweepRequest& request, const Build& build,
                                      const std::string& partName) {
    const std::string name = part::fileOf(partName);
    const std::string& hash = build.parts.at(partName);
    const bool hasCommit =
        !build.commit.empty() && build.commit.find_first_not_of("0123456789abcdef") == std::string::npos;
    for (const fs::path& folder : foldersOf(request)) {
        for (const fs::path& place : placesOnDisk(folder, name)) {
            std::error_code problem;
            if (fs::is_regular_file(place, problem) && fs::file_size(place, problem) <= largestSource &&
                hashOfFile(place) == hash)
                return readFile(place);
        }
        if (!hasCommit)
            continue;
        const std::string pattern = "*" + fs::path(name).filename().string();
        for (const std::string& path :
             split(gitSays(folder,
                           {"ls-files", "--full-name", "--with-tree=" + build.commit, "--", ":/" + pattern}),
                   '\n'))
            if (const Finished shown = path.empty()
                                           ? Finished()
                                           : runGit(folder, {"cat-file", "blob", build.commit + ":" + path});
                hashOf(shown.output) == hash)
                return shown.output;
    }
    return std::nullopt;
}

/// The parts that name a source which the other build has otherwise, paired.
std::vector<Both<std::string>> changedSources(const Both<const Build*>& builds) {
    std::vector<Both<std::string>> pairs;
    Both<std::vector<std::string>> alone;
    for (const auto side : bothBuilds) {
        const auto& others = builds.at(1 - side)->parts;
        for (const auto& [name, hash] : builds.at(side)->parts) {
            if (name.starts_with(part::file) && !others.contains(name))
                alone.at(side).push_back(name);
            else if (side == 0 && name.starts_with(part::file) && others.at(name) != hash)
                pairs.push_back({name, name});
        }
    }
    if (alone[0].size() == 1 && alone[1].size() == 1)
        pairs.insert(pairs.begin(), {alone[0].front(), alone[1].front()});
    pairs.resize(std::min(pairs.size(), mostFilesDiffed));
    return pairs;
}

} // namespace

std::vector<SourceDiff> diffSources(const Comparison& comparison) {
    const GroupComparison& group = comparison.groups.front();
    const auto buildOf = [&](std::size_t side) {
        return group.grid(side).sweep().buildOf(group.grid(side).group());
    };
    const Both<const Build*> builds{buildOf(0), buildOf(1)};
    std::vector<SourceDiff> diffs;
    if (builds[0] == nullptr || builds[1] == nullptr || !comparison.requests[0] || !comparison.requests[1])
        return diffs;
    for (const auto& names : changedSources(builds)) {
        const auto first = sourceText(*comparison.requests[0], *builds[0], names[0]);
        const auto second = first ? sourceText(*comparison.requests[1], *builds[1], names[1]) : std::nullopt;
        if (const std::string hunks = second ? diffHunks({*first, *second}) : ""; !hunks.empty())
            diffs.push_back(
                {part::fileOf(names[0]) + (names[0] == names[1] ? "" : " → " + part::fileOf(names[1])),
                 maskSecrets(hunks)});
    }
    return diffs;
}

} // namespace plateau
