#pragma once

// All of a sweep's workers on another machine share one ssh connection, to a relay that starts them there. So
// the user logs in once, and a worker that dies is never confused with a connection that drops.
//
// A line is "VERB NUMBER TEXT". NUMBER is a worker's, or a ping's.
//
// To the relay:
//   start N [low | script HEX-PATH]   send N LINE   kill N   put 0 HEX-NAME HEX-BYTES   ping N
// From the relay:
//   plateau-relay PROTOCOL CORES HEX-HOST HEX-FOLDER RELEASE
//   out N LINE   err N HEX   exit N STATUS SIGNAL   pong N

#include "core/run/execute/site.h"

namespace plateau {

inline constexpr std::string_view relayGreeting = "plateau-relay";

struct RelayLine {
    std::string verb;
    std::size_t number = 0;
    std::string text;

    static RelayLine parse(std::string_view line);
    /// With its newline.
    std::string spell() const;
};

/// Serves standard input and output until the input ends.
void relay();

/// This machine for an empty host. Otherwise it connects through the system's ssh, with the user's own
/// configuration. An empty `program` is the copy of program_copy.h, `plateau` on the remote PATH, or else
/// ~/plateau/bin/plateau; where that is missing or of another version, it throws CopyNeeded.
std::unique_ptr<Site> openSite(const std::string& host, const std::string& program,
                               const std::function<void()>& heartbeat);

} // namespace plateau
