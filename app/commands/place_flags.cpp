#include "app/commands/place_flags.h"

#include "core/run/remote/program_copy.h"
#include "core/spec/overrides.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <iostream>
#include <unistd.h>

namespace plateau::commands {
namespace {

std::optional<int> deviceIndex(std::string_view text) {
    const auto number = parseNumber(text);
    return number && isWhole(*number) && *number >= 0 && *number <= 100'000
               ? std::optional(static_cast<int>(*number))
               : std::nullopt;
}

bool userAgrees(const CopyNeeded& need) {
    // A job in the background would be stopped for reading.
    if (isatty(STDERR_FILENO) == 0 || tcgetpgrp(STDIN_FILENO) != getpgrp())
        return false;
    std::cerr << fmt::format("plateau: {}.\nCopy this one to {}:~/{}? [y/N] ", need.cause, need.host,
                             copyFolder());
    std::string answer;
    return std::getline(std::cin, answer) && isOneOf(toLower(trim(answer)), "y yes");
}

} // namespace

void addHostFlags(Flags& flags, Placement& place) {
    flags.text("--host", "NAME", place.host, "Another machine, as ssh knows it");
    flags.text("--remote-program", "PATH", place.program,
               "Plateau on that machine, if it is neither on its PATH nor in ~/plateau/bin");
}

void addTaskFlags(Flags& flags, Placement& place, Shard& shard) {
    flags.handle(
        "--devices", "N,N,...",
        [&](const std::string& text) {
            for (const Value& value : parseAxisValues(text)) {
                const auto index = deviceIndex(value.text());
                if (!index || std::ranges::count(place.devices, *index) > 0)
                    throw Error("'{}' is not a list of different GPUs, such as 0,1,2 or 0..7", text);
                place.devices.push_back(*index);
            }
        },
        "Share the grid among these GPUs");
    flags.toggle("--slurm", place.slurm, "Share the grid among the tasks of a Slurm job array");
    flags.handle(
        "--sbatch", "'OPTION ...'",
        [&](const std::string& text) {
            std::ranges::copy(splitWords(text), std::back_inserter(place.sbatch));
            place.slurm = true;
        },
        "Your own options for that job, such as '-p gpu -t 30'", true);
    flags.count(
        "--tasks", 1,
        [&](int count) {
            place.tasks = count;
            place.slurm = true;
        },
        "Its number of tasks; 4 by default");
    flags.handle(
        "--shard", "I/N",
        [&](const std::string& text) {
            const auto parsed = Shard::parse(text);
            if (!parsed)
                throw Error("'{}' is not I/N with I from 1 to N, such as 2/4", text);
            shard = *parsed;
        },
        "Measure only the Ith of N shares, for `plateau merge`");
}

void copyAndTell(const std::string& host) {
    copyProgramTo(host);
    std::cerr << fmt::format("Copied this Plateau to {}:~/{}\n", host, copyFolder());
}

int offeringCopy(const std::function<int()>& command) {
    try {
        return command();
    } catch (const CopyNeeded& need) {
        if (!userAgrees(need))
            throw;
        copyAndTell(need.host);
    }
    return command();
}

} // namespace plateau::commands
