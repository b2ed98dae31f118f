#pragma once

// Real servers on loopback, for one test. They end with it.

#include "tests/support/sandbox.h"

#include <deque>

namespace plateau::test {

/// Debian's sshd. The sandbox gets an `ssh` whose configuration knows it as "gpu-box".
class SshServer {
public:
    /// Why there can be none here; empty if there can.
    static std::string obstacle();

    explicit SshServer(Sandbox& box);
    /// Kills its side of every connection, as a pulled cable or a reboot would.
    void cutConnections() const;

private:
    std::optional<Process> daemon_;
};

/// munged, slurmctld, and a slurmd for each of two nodes. The sandbox's Slurm commands talk to them.
class SlurmCluster {
public:
    static std::string obstacle();

    explicit SlurmCluster(Sandbox& box);
    SlurmCluster(const SlurmCluster&) = delete;
    SlurmCluster& operator=(const SlurmCluster&) = delete;
    ~SlurmCluster();

    /// What a command such as squeue prints.
    std::string ask(std::vector<std::string> words) const;

private:
    TemporaryFolder home_;
    std::deque<Process> daemons_;
};

} // namespace plateau::test
