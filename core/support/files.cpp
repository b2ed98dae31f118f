#include "core/support/files.h"

#include "core/support/error.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>

namespace plateau {

namespace fs = std::filesystem;

void Descriptor::close() {
    if (fd_ >= 0)
        ::close(std::exchange(fd_, -1));
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
    std::string pattern = parent / "plateau-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
        throw Error("cannot make a folder in {}: {}", parent.string(), systemMessage());
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string systemMessage() {
    return std::generic_category().message(errno);
}

bool writeAll(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto written = ::write(fd, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

std::string readFile(const fs::path& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat facts {};
    if (!file || fstat(file.get(), &facts) != 0)
        throw Error("cannot read {}: {}", path.string(), systemMessage());
    std::string bytes;
    bytes.reserve(static_cast<std::size_t>(facts.st_size));
    std::array<char, 65536> block{};
    while (const auto count = ::read(file.get(), block.data(), block.size())) {
        if (count < 0 && errno != EINTR)
            throw Error("cannot read {}: {}", path.string(), systemMessage());
        if (count > 0)
            bytes.append(block.data(), static_cast<std::size_t>(count));
    }
    return bytes;
}

void writeFile(const fs::path& path, std::string_view bytes) {
    static std::atomic<unsigned> serial;
    std::error_code ignored;
    // Renaming over a link, a pipe or a device would replace it rather than write to it.
    const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
    const auto existing = fs::status(target, ignored);
    const bool inPlace = fs::exists(existing) && !fs::is_regular_file(existing);
    const std::string draft =
        inPlace ? target.string() : fmt::format("{}.{}-{}.part", target.string(), getpid(), serial++);

    const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (file && fs::is_regular_file(existing))
        fs::permissions(draft, existing.permissions(), ignored);
    if (file && writeAll(file.get(), bytes) && (inPlace || ::rename(draft.c_str(), target.c_str()) == 0))
        return;
    const std::string cause = systemMessage();
    if (!inPlace)
        fs::remove(draft, ignored);
    throw Error("cannot write {}: {}", path.string(), cause);
}

bool isDatabase(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
        return false; // Peeking into a pipe would use up its first bytes.
    std::array<char, 15> start{};
    std::ifstream(file, std::ios::binary).read(start.data(), start.size());
    return std::string_view(start.data(), start.size()) == "SQLite format 3";
}

void checkNotSource(const fs::path& output, const std::vector<fs::path>& sources) {
    std::error_code ignored;
    for (const fs::path& source : sources)
        if (fs::equivalent(source, output, ignored))
            throw Error("{} is the source itself; write to another file", output.string());
    if (isDatabase(output))
        throw Error("{} is a database, and would be lost; write to another file", output.string());
}

bool liesUnder(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_normal().lexically_relative(folder);
    return !folder.empty() && !relative.empty() && *relative.begin() != "..";
}

fs::path programFolder() {
    return fs::read_symlink("/proc/self/exe").parent_path();
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

fs::path userFolder(const char* variable, std::string_view underHome) {
    if (const auto base = environment(variable); !base.empty())
        return fs::absolute(base) / "plateau";
    if (const auto home = environment("HOME"); !home.empty())
        return fs::absolute(home) / underHome / "plateau";
    return fs::temp_directory_path() / fmt::format("plateau-user-{}", getuid()) / underHome;
}

} // namespace plateau
