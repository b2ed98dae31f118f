#include "tests/support/servers.h"

#include "core/support/error.h"
#include "core/support/system.h"
#include "core/support/text.h"

#include <arpa/inet.h>
#include <csignal>
#include <unistd.h>

namespace plateau::test {
namespace {

namespace fs = std::filesystem;

int freeLoopbackPort() {
    const Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(probe.get(), generic, size) != 0 || getsockname(probe.get(), generic, &size) != 0)
        throw Error("no port is free: {}", systemMessage());
    return ntohs(address.sin_port);
}

std::string serverObstacle(const std::vector<std::string>& programs, std::string_view packages) {
    for (const auto& program : programs)
        if (!findProgram(program))
            return fmt::format("this needs {} (apt install {})", program, packages);
    return geteuid() == 0 ? "" : "only root can start the server";
}

void mustSucceed(const std::vector<std::string>& words) {
    if (const Finished finished = runProgram({words}); !finished.exit.succeeded())
        throw Error("{}: {}", words.front(), finished.errors);
}

std::vector<pid_t> childrenOf(pid_t parent) {
    std::vector<pid_t> children;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        try {
            const std::string stat = readFile(entry.path() / "stat");
            if (split(stat.substr(stat.rfind(')') + 2), ' ').at(1) == std::to_string(parent))
                children.push_back(std::stoi(entry.path().filename()));
        } catch (const std::exception&) {
            continue; // No process, or one that has just ended.
        }
    }
    return children;
}

} // namespace

std::string SshServer::obstacle() {
    return serverObstacle({"/usr/sbin/sshd", "ssh", "ssh-keygen"}, "openssh-server");
}

SshServer::SshServer(Sandbox& box) {
    const std::string home = box / "ssh";
    fs::create_directories(home + "/bin");
    fs::create_directories("/run/sshd");
    for (const char* key : {"/host", "/user"})
        mustSucceed({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home + key});
    const int port = freeLoopbackPort();
    // The remote side has a cache of its own, so the sources can only reach it over the connection.
    box.write(
        "ssh/server",
        fmt::format(
            "ListenAddress 127.0.0.1:{1}\nHostKey {0}/host\nAuthorizedKeysFile {0}/user.pub\nPidFile none\n"
            "StrictModes no\nUsePAM yes\nAuthenticationMethods publickey\nPermitRootLogin prohibit-password\n"
            "SetEnv PLATEAU_CACHE={0}/cache PLATEAU_LOCKS={0} HOME={0} ON_THE_SERVER=yes "
            "ASAN_OPTIONS={2} TSAN_OPTIONS={3}\n",
            home, port, environment("ASAN_OPTIONS"), environment("TSAN_OPTIONS")));
    box.write("ssh/known_hosts", fmt::format("[127.0.0.1]:{} {}", port, readFile(home + "/host.pub")));
    box.write("ssh/client", fmt::format("Host *\nHostName 127.0.0.1\nPort {1}\nIdentityFile "
                                        "{0}/user\nIdentitiesOnly yes\nIdentityAgent none\n"
                                        "UserKnownHostsFile {0}/known_hosts\nStrictHostKeyChecking yes\n",
                                        home, port));
    box.writeScript("ssh/bin/ssh", fmt::format("echo login >> {0}/logins\nexec {1} -F {0}/client \"$@\"",
                                               home, findProgram("ssh")->string()));
    box.variables["PATH"] = home + "/bin:" + environment("PATH");
    daemon_.emplace(Invocation{{"/usr/sbin/sshd", "-D", "-e", "-f", home + "/server"}}, true);
    if (!eventually([&] {
            daemon_->read(10);
            return daemon_->errors.find("listening") != std::string::npos || daemon_->poll();
        }) ||
        daemon_->poll())
        throw Error("sshd did not start: {}", daemon_->errors);
}

void SshServer::cutConnections() const {
    for (const pid_t connection : childrenOf(daemon_->pid()))
        kill(connection, SIGKILL);
}

std::string SlurmCluster::obstacle() {
    return serverObstacle({"/usr/sbin/munged", "/usr/sbin/slurmctld", "/usr/sbin/slurmd", "sbatch"},
                          "munge slurmctld slurmd slurm-client");
}

SlurmCluster::SlurmCluster(Sandbox& box) {
    const std::string home = home_.path();
    fs::permissions(home, fs::perms::others_exec | fs::perms::group_exec, fs::perm_options::add);
    const std::string host = hostName().substr(0, hostName().find('.'));
    std::string configuration =
        fmt::format("ClusterName=test\nSlurmctldHost={1}(127.0.0.1)\nSlurmctldPort={2}\nSlurmUser="
                    "root\nAuthType=auth/munge\nAuthInfo=socket={0}/munge\n"
                    "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\nStateSaveLocation={0}/"
                    "state\nSlurmdSpoolDir={0}/spool-%n\n"
                    "SlurmctldPidFile={0}/controller.pid\nSlurmdPidFile={0}/%n.pid\nSlurmctldLogFile={0}/"
                    "controller.log\nSlurmdLogFile={0}/%n.log\n"
                    "ProctrackType=proctrack/linuxproc\nTaskPlugin=task/"
                    "none\nMpiDefault=none\nJobAcctGatherType=jobacct_gather/none\nMailProg=/bin/true\n"
                    "SlurmdParameters=config_overrides\nReturnToService=2\nKillWait=10\nSchedulerParameters="
                    "batch_sched_delay=0,sched_interval=1\n",
                    home, host, freeLoopbackPort());
    for (const char* node : {"one", "two"})
        configuration += fmt::format("NodeName={} NodeHostname={} NodeAddr=127.0.0.1 Port={} CPUs=1\n", node,
                                     host, freeLoopbackPort());
    writeFile(home + "/slurm.conf", configuration + "PartitionName=all Nodes=one,two Default=YES State=UP\n");
    writeFile(home + "/key", "the key of a cluster that lives for one test, on loopback");
    fs::permissions(home + "/key", fs::perms::owner_read);
    box.variables["SLURM_CONF"] = home + "/slurm.conf";

    const auto start = [&](const std::vector<std::string>& words) {
        daemons_.emplace_back(Invocation{words, home, {{"SLURM_CONF", home + "/slurm.conf"}}}, true);
    };
    start({"/usr/sbin/munged", "--foreground", "--force", "--socket=" + home + "/munge",
           "--key-file=" + home + "/key", "--pid-file=" + home + "/munge.pid",
           "--seed-file=" + home + "/seed"});
    eventually([&] { return fs::exists(home + "/munge"); });
    start({"/usr/sbin/slurmctld", "-D"});
    for (const char* node : {"one", "two"})
        start({"/usr/sbin/slurmd", "-D", "-N", node});
    if (!eventually([&] { return ask({"sinfo", "--noheader", "--format=%T %D"}) == "idle 2"; })) {
        std::string logs;
        for (Process& daemon : daemons_) {
            daemon.read(0);
            logs += daemon.errors;
        }
        throw Error("Slurm did not start: {}", logs);
    }
}

SlurmCluster::~SlurmCluster() {
    try {
        ask({"scancel", "--partition=all"});
        eventually([&] { return ask({"squeue", "--noheader"}).empty(); }, 20);
    } catch (const Error&) {
        return; // The daemons are killed all the same.
    }
}

std::string SlurmCluster::ask(std::vector<std::string> words) const {
    return std::string(
        trim(runProgram({std::move(words), "", {{"SLURM_CONF", home_.path() / "slurm.conf"}}}).output));
}

} // namespace plateau::test
