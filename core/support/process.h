#pragma once

#include "core/support/files.h"

#include <functional>
#include <map>
#include <optional>
#include <sys/types.h>
#include <vector>

namespace plateau {

/// A program to start. No shell is involved, so arguments and variables are only ever text.
struct Invocation {
    std::vector<std::string> arguments;
    /// Empty for the present folder.
    std::string folder;
    /// On top of this process's environment.
    std::map<std::string, std::string> variables;
};

struct Exit {
    int status = 0;
    /// Zero unless a signal ended it.
    int signal = 0;

    bool succeeded() const { return status == 0 && signal == 0; }
    /// "exited with status 2", "was killed by SIGSEGV (Segmentation fault)".
    std::string describe() const;
};

/// A child with its three standard streams connected to this process. It is killed on destruction.
class Process {
public:
    /// In a session of its own, it is out of the terminal's reach, and killing it kills all that it started.
    explicit Process(const Invocation& invocation, bool ownSession = false);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { kill(); }

    pid_t pid() const { return pid_; }
    /// What it has printed and the caller has not removed. Only the last megabytes of a flood are kept.
    std::string output;
    std::string errors;

    /// False if it no longer reads.
    bool send(std::string_view bytes);
    void closeInput() { input_.close(); }
    /// Waits up to `milliseconds` for more to read, and says whether any came.
    bool read(int milliseconds);
    bool outputClosed() const { return !output_; }
    bool streamsClosed() const { return !output_ && !errors_; }
    /// How it ended, if it has.
    std::optional<Exit> poll();
    Exit kill();

private:
    pid_t pid_ = 0;
    bool ownSession_;
    Descriptor input_;
    Descriptor output_;
    Descriptor errors_;
    std::optional<Exit> exit_;
};

struct Finished {
    Exit exit;
    std::string output;
    std::string errors;
};

/// Collects the process's output until it ends. It does not wait for what the process left in the background.
/// `onRead` may take what has come so far.
Finished finish(
    Process& process, const std::function<void()>& onRead = [] {});
/// Throws Error if the program cannot be started.
Finished runProgram(const Invocation& invocation);

/// Kills every other process of a session, whichever process group it has moved to.
void killSession(pid_t session);

/// The executable that `name` means from `folder`, searching PATH if it has no slash.
std::optional<std::filesystem::path> findProgram(const std::string& name,
                                                 const std::filesystem::path& folder = ".");

/// $PLATEAU_PYTHON, the Python that pip installed this program for, or else python3. Throws Error, saying
/// that it was to run `what`, where there is none.
std::filesystem::path findPython(const std::string& what);

} // namespace plateau
