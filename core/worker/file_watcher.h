#pragma once

#include "core/spec/job.h"
#include "core/support/files.h"

#include <set>

namespace plateau {

/// Notes which code and data in some folders are opened, through inotify. That leaves a command and its
/// timing alone, but cannot tell it from any other program.
class FileWatcher {
public:
    /// With their subfolders, the nearest first, up to a limit; and with those of $PYTHONPATH.
    explicit FileWatcher(std::vector<std::string> folders);

    const std::vector<std::string>& folders() const { return folders_; }
    /// Forgets what has been read so far.
    void begin();
    /// Keeps the kernel's queue from overflowing.
    void listen();
    void end(Inputs& read, std::set<std::string>& written);

private:
    std::vector<std::string> folders_;
    Descriptor events_;
    std::map<int, std::filesystem::path> watches_;
    std::set<std::string> read_;
    std::set<std::string> written_;
    std::set<std::string> hashed_;
};

} // namespace plateau
