#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace plateau {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int fd) : fd_(fd) {}
    Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Descriptor() { close(); }

    int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }
    void close();

private:
    int fd_ = -1;
};

/// A new folder, removed with its contents on destruction.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// The text for the present errno.
std::string systemMessage();
/// False, with errno set, when not all of `bytes` could be written.
bool writeAll(int fd, std::string_view bytes);

std::string readFile(const std::filesystem::path& path);
/// Replaces the file in one step, so that a failure leaves an existing one as it was.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Whether it begins as SQLite's files do.
bool isDatabase(const std::filesystem::path& file);
/// Throws Error where writing `output` would replace one of these, or any database.
void checkNotSource(const std::filesystem::path& output,
                    const std::vector<std::filesystem::path>& sources = {});

/// By their spelling alone. A folder lies under itself.
bool liesUnder(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The folder that holds the running program.
std::filesystem::path programFolder();
/// An environment variable, or "" where it is unset.
std::string environment(const char* name);
/// Plateau's folder under an XDG base directory, such as ("XDG_CACHE_HOME", ".cache").
std::filesystem::path userFolder(const char* variable, std::string_view underHome);

} // namespace plateau
