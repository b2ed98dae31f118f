#pragma once

// Whole-sweep operations on a database. Each call opens its own connection, so any thread may make it.

#include "core/model/sweep.h"
#include "core/support/files.h"

#include <filesystem>

namespace plateau {

/// $PLATEAU_DB, else sweeps.db in the user's data folder.
std::filesystem::path defaultDatabase();

struct SweepListing {
    std::int64_t id = 0;
    std::string name;
    std::string createdAt;
    SweepState state = SweepState::imported;
    /// Several are comma-separated.
    std::string device;
    std::string shape;
    /// The label of its first build.
    std::string build;
    /// With repeats merged. An unfinished sweep counts those that it has yet to reach too.
    std::size_t configurations = 0;
    /// Those with no stored failure.
    std::size_t measured = 0;

    bool operator==(const SweepListing&) const = default;
};

/// Oldest first. Empty where the file does not exist.
std::vector<SweepListing> listSweeps(const std::filesystem::path& database);

/// Sweep `id`, or the latest for zero.
Sweep loadSweep(const std::filesystem::path& database, std::int64_t id = 0);

/// The same without its rows.
Sweep loadHeader(const std::filesystem::path& database, std::int64_t id = 0);

/// The latest sweep that Plateau ran for the like of this request, or zero.
std::int64_t findSweep(const std::filesystem::path& database, const SweepRequest& request);

/// Throws Error while a process of this machine is measuring into the sweep.
void refuseIfRunning(const std::filesystem::path& database, std::int64_t sweep);

struct Stored {
    std::int64_t id = 0;
    /// False where the database already had a sweep with the same `about["content"]`.
    bool added = false;
};

/// Adds whole sweeps in one transaction: all of them or none.
std::vector<Stored> storeSweeps(const std::filesystem::path& database,
                                const std::vector<const Sweep*>& sweeps);

} // namespace plateau
