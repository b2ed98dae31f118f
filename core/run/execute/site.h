#pragma once

// Where a sweep's workers run: on this machine, or on another through ssh.

#include "core/spec/plan.h"
#include "core/support/process.h"

#include <functional>

namespace plateau {

/// The streams of one worker. It is killed on destruction, with all that it started.
class WorkerLink {
public:
    virtual ~WorkerLink() = default;

    /// One line, without its newline. If the worker is dead, reading finds out how.
    virtual void send(const std::string& line) = 0;
    /// Waits up to `milliseconds` for more, appends it, and says whether any came.
    virtual bool read(int milliseconds, std::string& output, std::string& errors) = 0;
    /// How it ended, if it has.
    virtual std::optional<Exit> poll() = 0;
    /// Returns once all that the worker has said so far can be read, so that a stalled connection is not
    /// taken for a hung kernel.
    virtual void catchUp(const std::function<void()>& heartbeat) = 0;
};

struct WorkerKind {
    /// A Python script, by its path on the site. Empty for `plateau worker`.
    std::string script;
    /// Where it is of a git revision: the repository, and the revision's worktree.
    std::string repository;
    std::string checkout;
    /// Lets it, and what it starts, yield to the worker that is measuring.
    bool lowPriority = false;
};

/// Any thread may use it. Where the connection is lost, it and its links throw Error.
class Site {
public:
    virtual ~Site() = default;

    virtual std::unique_ptr<WorkerLink> start(const WorkerKind& kind) = 0;
    virtual std::string host() const = 0;
    virtual unsigned cores() const = 0;
    /// Where workers find a local file, such as a .npy.
    virtual std::string place(const std::string& file) = 0;
    /// Where they find the plan's script, with the modules beside it.
    virtual std::string placeScript(const Plan& plan) = 0;
};

std::unique_ptr<Site> localSite();

} // namespace plateau
