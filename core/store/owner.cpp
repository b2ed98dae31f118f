#include "core/store/owner.h"

#include "core/support/error.h"
#include "core/support/system.h"
#include "core/support/text.h"

#include <unistd.h>

namespace plateau {
namespace {

std::string ownerWithPid(const std::string& pid) {
    // The start time tells a process from a later one that was given the same number.
    return fmt::format("{} {} {}", hostName(), pid, processStartTime(pid).value_or("gone"));
}

bool ownerIsLocal(std::string_view owner) {
    const auto fields = split(owner, ' ');
    return fields.size() == 3 && fields[0] == hostName();
}

} // namespace

std::string currentOwner() {
    return ownerWithPid(std::to_string(getpid()));
}

bool isRunningHere(std::string_view owner) {
    return ownerIsLocal(owner) && ownerWithPid(split(owner, ' ')[1]) == owner;
}

SweepState liveState(std::string_view stored, std::string_view owner) {
    const SweepState state = sweepStateName.parse(stored).value_or(SweepState::imported);
    if (state == SweepState::running && ownerIsLocal(owner) && !isRunningHere(owner))
        return SweepState::interrupted;
    return state;
}

} // namespace plateau
