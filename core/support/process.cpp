#include "core/support/process.h"

#include "core/support/error.h"
#include "core/support/system.h"
#include "core/support/text.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace plateau {
namespace {

constexpr std::size_t mostKeptBytes = 64 << 20;

/// The end to read from, and the end to write to.
std::pair<Descriptor, Descriptor> makeChannel(bool socket) {
    std::array<int, 2> ends{};
    if ((socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                : pipe2(ends.data(), O_CLOEXEC)) != 0)
        throw Error("cannot start a process: {}", systemMessage());
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& variables) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (!variables.contains(std::string(*entry, std::strcspn(*entry, "="))))
            entries.emplace_back(*entry);
    for (const auto& [name, value] : variables)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (auto& string : strings)
        pointers.push_back(string.data());
    pointers.push_back(nullptr);
    return pointers;
}

Exit exitOf(int status) {
    return WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{.status = WEXITSTATUS(status)};
}

bool drain(Descriptor& stream, std::string& text) {
    std::array<char, 65536> block; // Not cleared: this runs once for every sample.
    const auto count = ::read(stream.get(), block.data(), block.size());
    if (count > 0)
        text.append(block.data(), static_cast<std::size_t>(count));
    else if (count == 0 || errno != EINTR)
        stream.close();
    if (text.size() > mostKeptBytes)
        text.erase(0, mostKeptBytes / 2);
    return count > 0;
}

/// Turns a new child into the program, or else returns with errno set. It shares its parent's memory until
/// then, so it makes only system calls.
void become(const char* program, char** arguments, char** variables, const std::array<int, 3>& streams,
            const char* folder, bool ownSession) {
    const struct sigaction usual {};
    for (int signal = 1; signal < NSIG; ++signal)
        sigaction(signal, &usual, nullptr);
    if (ownSession)
        setsid();
    // Where the parent was started without a stream, a channel may already have that number.
    for (int stream = 0; const int channel : streams) {
        if (dup2(channel, stream) < 0 || fcntl(stream, F_SETFD, 0) != 0)
            return;
        ++stream;
    }
    sigprocmask(SIG_SETMASK, &usual.sa_mask, nullptr);
    if (*folder == '\0' || chdir(folder) == 0)
        execve(program, arguments, variables);
}

/// posix_spawn cannot change the folder before glibc 2.29, and the wheels serve 2.28.
pid_t spawn(const Invocation& invocation, const std::array<int, 3>& streams, bool ownSession) {
    auto arguments = invocation.arguments;
    auto variables = environmentWith(invocation.variables);
    auto argumentPointers = pointersTo(arguments);
    auto variablePointers = pointersTo(variables);
    const std::string& name = arguments.front();
    const auto found = name.find('/') != std::string::npos
                           ? std::filesystem::path(name)
                           : findProgram(name, invocation.folder.empty() ? "." : invocation.folder);
    const std::string program = !found ? "" : *found == name ? *found : std::filesystem::absolute(*found);
    auto [outcome, childOutcome] = makeChannel(false);

    sigset_t all;
    sigset_t blocked;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &blocked);
    // fork would copy the page tables of a process that holds gigabytes.
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    const pid_t child = vfork();
    if (child == 0) {
        become(program.c_str(), argumentPointers.data(), variablePointers.data(), streams,
               invocation.folder.c_str(), ownSession);
        _exit(write(childOutcome.get(), &errno, sizeof errno) < 0 ? 126 : 127);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    int problem = errno;
    childOutcome.close();
    const bool failed = child < 0 || ::read(outcome.get(), &problem, sizeof problem) > 0;
    if (failed && child > 0)
        waitpid(child, nullptr, 0);
    pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
    if (failed)
        throw Error("cannot start {}: {}{}", name, std::generic_category().message(problem),
                    problem == ENOEXEC ? "; does the script begin with a #! line?" : "");
    return child;
}

} // namespace

std::string Exit::describe() const {
    if (signal == 0)
        return fmt::format("exited with status {}", status);
    static const std::map<int, const char*> names{
        {SIGABRT, "ABRT"}, {SIGALRM, "ALRM"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},   {SIGHUP, "HUP"},
        {SIGILL, "ILL"},   {SIGINT, "INT"},   {SIGKILL, "KILL"}, {SIGPIPE, "PIPE"}, {SIGQUIT, "QUIT"},
        {SIGSEGV, "SEGV"}, {SIGSYS, "SYS"},   {SIGTERM, "TERM"}, {SIGTRAP, "TRAP"}, {SIGUSR1, "USR1"},
        {SIGUSR2, "USR2"}, {SIGXCPU, "XCPU"}, {SIGXFSZ, "XFSZ"}};
    const auto name = names.find(signal);
    return name == names.end() ? fmt::format("was killed by signal {}", signal)
                               : fmt::format("was killed by SIG{} ({})", name->second, strsignal(signal));
}

Process::Process(const Invocation& invocation, bool ownSession) : ownSession_(ownSession) {
    // Its input is a socket because only a socket can be written to without risking SIGPIPE.
    auto [childInput, input] = makeChannel(true);
    auto [childOutputSource, childOutput] = makeChannel(false);
    auto [childErrorSource, childErrors] = makeChannel(false);
    input_ = std::move(input);
    output_ = std::move(childOutputSource);
    errors_ = std::move(childErrorSource);
    pid_ = spawn(invocation, {childInput.get(), childOutput.get(), childErrors.get()}, ownSession);
}

bool Process::send(std::string_view bytes) {
    while (!bytes.empty()) {
        const auto sent = ::send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        if (sent > 0)
            bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
}

bool Process::read(int milliseconds) {
    std::array<pollfd, 2> streams{{{output_.get(), POLLIN, 0}, {errors_.get(), POLLIN, 0}}};
    if (::poll(streams.data(), streams.size(), milliseconds) <= 0)
        return false;
    const bool gotOutput = streams[0].revents != 0 && drain(output_, output);
    const bool gotErrors = streams[1].revents != 0 && drain(errors_, errors);
    return gotOutput || gotErrors;
}

std::optional<Exit> Process::poll() {
    // WNOWAIT leaves it a zombie, so that its number cannot pass to a stranger before kill() has used it.
    siginfo_t facts{};
    if (!exit_ && waitid(P_PID, static_cast<id_t>(pid_), &facts, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        facts.si_pid != 0)
        return facts.si_code == CLD_EXITED ? Exit{.status = facts.si_status}
                                           : Exit{.signal = facts.si_status};
    return exit_;
}

Exit Process::kill() {
    if (!exit_) {
        ::kill(pid_, SIGKILL);
        if (ownSession_)
            killSession(pid_);
        int status = 0;
        while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
        }
        exit_ = exitOf(status);
    }
    return *exit_;
}

Finished finish(Process& process, const std::function<void()>& onRead) {
    process.closeInput();
    while (!process.poll())
        if (process.read(process.streamsClosed() ? 1 : 20))
            onRead();
    // A bounded number of reads, since what it left running may never stop printing.
    for (int reads = 0; reads < 64 && process.read(0); ++reads)
        onRead();
    return {process.kill(), std::move(process.output), std::move(process.errors)};
}

Finished runProgram(const Invocation& invocation) {
    Process process(invocation);
    return finish(process);
}

void killSession(pid_t session) {
    // A process may fork while it is being hunted, so look until none is left.
    for (int pass = 0; pass < 50; ++pass) {
        bool found = false;
        std::error_code ignored;
        for (std::filesystem::directory_iterator entry("/proc", ignored), end; entry != end;
             entry.increment(ignored)) {
            const std::string name = entry->path().filename();
            const auto pid = static_cast<pid_t>(std::strtol(name.c_str(), nullptr, 10));
            if (pid > 0 && pid != session && pid != getpid() && getsid(pid) == session &&
                processStartTime(name))
                found = ::kill(pid, SIGKILL) == 0 || found;
        }
        if (!found)
            return;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

std::optional<std::filesystem::path> findProgram(const std::string& name,
                                                 const std::filesystem::path& folder) {
    const bool isPath = name.find('/') != std::string::npos;
    const std::string folders = std::getenv("PATH") == nullptr ? "/bin:/usr/bin" : environment("PATH");
    for (const auto& place : isPath ? std::vector<std::string>{""} : split(folders, ':')) {
        const auto file = folder / place / name;
        std::error_code ignored;
        if (std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0)
            return file;
    }
    return std::nullopt;
}

std::filesystem::path findPython(const std::string& what) {
    const std::string chosen = environment("PLATEAU_PYTHON");
    if (const auto own = findProgram(programFolder() / "plateau-python"); own && chosen.empty())
        return *own;
    if (const auto python = findProgram(chosen.empty() ? "python3" : chosen))
        return std::filesystem::absolute(*python);
    throw Error("there is no {} to run {}; install Python, or set PLATEAU_PYTHON to an interpreter",
                chosen.empty() ? "python3 on PATH" : chosen, what);
}

} // namespace plateau
