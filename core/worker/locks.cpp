#include "core/worker/locks.h"

#include "core/support/error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace plateau {
namespace {

Descriptor openLock(const std::string& name) {
    // Not $TMPDIR, which differs between users and jobs that share a card.
    const std::string folder = environment("PLATEAU_LOCKS");
    const std::string file = fmt::format("{}/plateau-{}.lock", folder.empty() ? "/tmp" : folder, name);
    // Opened without O_CREAT first, which the kernel refuses on another user's file in /tmp.
    Descriptor lock(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW));
    if (lock)
        return lock;
    lock = Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_CREAT, 0444));
    if (!lock)
        throw Error("cannot open the device's lock {}: {}; set PLATEAU_LOCKS to a writable folder", file,
                    systemMessage());
    fchmod(lock.get(), 0444);
    return lock;
}

} // namespace

std::optional<std::vector<Descriptor>> tryLocks(const protocol::Lock& request) {
    std::vector<Descriptor> held;
    for (const auto& [names, kind] : {std::pair(&request.exclusive, LOCK_EX), {&request.shared, LOCK_SH}})
        for (const std::string& name : *names)
            if (flock(held.emplace_back(openLock(name)).get(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK)
                return std::nullopt;
    return held;
}

} // namespace plateau
