#include "core/store/edit.h"
#include "app/commands/commands.h"
#include "app/flags.h"
#include "core/store/database.h"
#include "core/store/source.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace plateau::commands {
namespace {

SweepListing listingToEdit(const Source& source) {
    const std::string file = source.file.string();
    if (std::error_code ignored; !std::filesystem::exists(source.file, ignored))
        throw Error("there is no database {}", file);
    if (!source.isDatabase)
        throw Error("{} is not a database; `plateau import` stores it in one", file);
    if (source.sweep == 0 || !source.build.empty())
        throw Error("name one whole sweep, as {0}#ID; `plateau list --db {0}` shows their numbers", file);
    const auto listings = listSweeps(source.file);
    const auto listing = std::ranges::find(listings, source.sweep, &SweepListing::id);
    if (listing == listings.end())
        throw Error("{} has no sweep {}; `plateau list --db` shows those it has", file, source.sweep);
    return *listing;
}

bool confirmsDeletion(const std::string& what) {
    if (isatty(STDIN_FILENO) == 0)
        throw Error("deleting {} cannot be undone; add --yes to confirm it", what);
    std::cerr << "Delete " << what << "? This cannot be undone. [y/N] ";
    std::string answer;
    std::getline(std::cin, answer);
    return equalsIgnoringCase(trim(answer), "y") || equalsIgnoringCase(trim(answer), "yes");
}

} // namespace

int edit(const Arguments& arguments) {
    std::string text;
    SweepEdit change;
    bool unnoting = false;
    bool deleting = false;
    bool confirmed = false;
    Flags flags(
        "plateau edit",
        "Renames, annotates or deletes a stored sweep. With no flag it prints the name and the note.");
    flags.text("SWEEP", "", text, "DATABASE#ID");
    flags.handle(
        "--name", "NAME", [&](const std::string& name) { change.name = name; }, "Its new name");
    flags.handle(
        "--note", "TEXT", [&](const std::string& note) { change.note = note; }, "Its new note");
    flags.toggle("--no-note", unnoting, "Remove its note");
    flags.toggle("--delete", deleting, "Delete it with all its rows");
    flags.toggle("--yes", confirmed, "Delete without asking");
    flags.require("SWEEP");
    if (!flags.parse(arguments))
        return exitDone;
    if (unnoting && change.note)
        throw Error("--no-note cannot be combined with --note");
    if (unnoting)
        change.note = "";
    if (deleting && (change.name || change.note))
        throw Error("--delete cannot be combined with a change of name or note");

    const Source source = parseSource(text);
    const SweepListing listing = listingToEdit(source);
    if (deleting) {
        const std::string what = fmt::format("sweep {} ({}, {})", listing.id, oneLine(listing.name),
                                             formatCount(listing.configurations, "configuration"));
        confirmed = confirmed || confirmsDeletion(what);
        if (confirmed)
            deleteSweep(source.file, source.sweep);
        printResult(fmt::format("{} {}\n", confirmed ? "Deleted" : "Kept", what));
        return exitDone;
    }
    if (change.name || change.note)
        editSweep(source.file, source.sweep, change);
    const SweepEdit now = nameAndNote(source.file, source.sweep);
    std::string lines = fmt::format("Sweep {}: {}\n", source.sweep, oneLine(*now.name));
    for (const auto& line : now.note->empty() ? std::vector<std::string>() : split(*now.note, '\n'))
        lines += "  " + oneLine(line, now.note->size()) + "\n";
    printResult(lines);
    return exitDone;
}

} // namespace plateau::commands
