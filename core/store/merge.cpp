#include "core/store/merge.h"

#include "core/store/changes.h"
#include "core/store/database.h"
#include "core/store/merger.h"

#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

/// Tells one run of a shard from any other.
std::string runOf(const Sweep& shard) {
    return shard.createdAt + " on " + shard.aboutText("host");
}

/// Under which the merged sweep's `about` names that run.
std::string entryOf(const Sweep& shard) {
    return "merged " + (shard.request->shard.count > 0 ? shard.request->shard.text() : runOf(shard));
}

/// The shards of one sweep have the same. With another grid, they would have been dealt other cells.
std::string gridOf(const Sweep& shard) {
    const int count = shard.request->shard.count;
    if (count == 0)
        return "a whole sweep";
    std::vector<std::string> axes;
    axes.reserve(shard.axes.size());
    for (const Axis& axis : shard.axes)
        axes.push_back(axis.name + " = " + joinValues(axis.values, ","));
    return fmt::format("one of {} shards of {} at {}", count, join(axes, "; "),
                       join(shard.space.shapes, ";"));
}

Sweep readShard(const Source& source, const std::filesystem::path& database) {
    const std::string name = source.file.string();
    std::error_code ignored;
    if (!source.isDatabase)
        throw Error("{} {}", name,
                    std::filesystem::exists(source.file, ignored)
                        ? "is not a Plateau database; `plateau import` takes other files"
                        : "does not exist");
    if (std::filesystem::equivalent(source.file, database, ignored))
        throw Error("{} is the database to merge into; name another with --db", name);
    Sweep shard = loadHeader(source.file, source.sweep);
    if (!shard.request || shard.builds.empty())
        throw Error("sweep {} of {} was not measured by `plateau run`, so nothing says what it belongs with",
                    shard.id, name);
    return shard;
}

/// The latest sweep that has one of these very runs, or that still has room for them all.
Sweep targetFor(const std::vector<Sweep>& shards, const std::filesystem::path& database) {
    auto listings = listSweeps(database);
    std::reverse(listings.begin(), listings.end());
    for (const SweepListing& listing : listings) {
        Sweep known = loadHeader(database, listing.id);
        const auto has = [&](const Sweep& shard) { return known.aboutText(entryOf(shard)) == runOf(shard); };
        const auto lacks = [&](const Sweep& shard) {
            return shard.request->shard.count > 0 && !known.about.contains(entryOf(shard));
        };
        if (known.aboutText("merged grid") == gridOf(shards.front()) &&
            (std::ranges::any_of(shards, has) ||
             (known.aboutText("merged name") == shards.front().name && std::ranges::all_of(shards, lacks))))
            return known;
    }
    Sweep fresh = shards.front();
    fresh.id = 0;
    fresh.groups.clear();
    fresh.state = SweepState::stopped;
    fresh.request->shard = {};
    return fresh;
}

} // namespace

Merged mergeSweeps(const std::vector<Source>& sources, const std::filesystem::path& database) {
    std::vector<Sweep> shards;
    shards.reserve(sources.size());
    for (const Source& source : sources)
        shards.push_back(readShard(source, database));
    Sweep target = targetFor(shards, database);
    if (target.state == SweepState::running)
        throw Error("sweep {} of {} is running; stop it before merging into it", target.id,
                    database.string());
    for (std::size_t i = 0; i < shards.size(); ++i) {
        const std::string name = sources[i].file;
        const std::string other = target.id == 0 ? sources.front().file.string()
                                                 : fmt::format("{}#{}", database.string(), target.id);
        auto changes = changesBetween(target, shards[i]);
        if (axisNames(target.axes) != axisNames(shards[i].axes))
            changes.emplace_back("its axes are others");
        if (!changes.empty())
            throw Error("{} cannot be merged with {}, because its build or method differs: {}", name, other,
                        join(changes, "; "));
        if (gridOf(shards[i]) != gridOf(shards.front()))
            throw Error("{} is {}, but {} is {}", name, oneLine(gridOf(shards[i])),
                        sources.front().file.string(), oneLine(gridOf(shards.front())));
    }

    // Noted before any row is copied, so that a merge that is killed finds its sweep again.
    auto& about = target.about;
    about["merged grid"] = gridOf(shards.front());
    about["merged name"] = shards.front().name;
    for (const Sweep& shard : shards)
        about[entryOf(shard)] = runOf(shard);
    Merger merger(database, target);
    merger.note(about);
    bool whole = true;
    for (std::size_t i = 0; i < shards.size(); ++i) {
        const bool finished = merger.absorb(sources[i].file, shards[i].id).state == SweepState::finished;
        about[entryOf(shards[i]) + " finished"] = finished ? "yes" : "no";
        whole = whole && finished;
    }
    merger.note(about);

    Merged merged{merger.id(), merger.copiedRows()};
    const int count = shards.front().request->shard.count;
    for (int index = 1; index <= count; ++index)
        if (const std::string shard = Shard{index, count}.text();
            about["merged " + shard + " finished"] != "yes")
            merged.lacking.push_back(shard);
    merger.setState(whole && merged.lacking.empty() ? SweepState::finished : SweepState::stopped);
    return merged;
}

} // namespace plateau
