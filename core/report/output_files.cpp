#include "core/report/document.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

#include <algorithm>
#include <fcntl.h>
#include <list>
#include <sys/syscall.h>
#include <unistd.h>

namespace plateau::doc {
namespace {

namespace fs = std::filesystem;

/// A file's new bytes, written beside it and ready to take its place. It is removed unless it has.
class PendingFile {
public:
    explicit PendingFile(const fs::path& path) : path_(path) {
        std::error_code ignored;
        target_ = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
    }
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile() {
        if (!draft_.empty())
            ::unlink(draft_.c_str());
    }

    void prepare(const std::string& bytes) {
        checkNotSource(path_);
        std::error_code ignored;
        const auto existing = fs::status(target_, ignored);
        if (fs::exists(existing) && !fs::is_regular_file(existing))
            throw Error("cannot write {}: it is {}", path_.string(),
                        fs::is_directory(existing) ? "a folder" : "not a plain file");
        if (fs::exists(existing) && ::access(target_.c_str(), W_OK) != 0)
            refuse();
        const std::string draft = fmt::format("{}.{}.part", target_.string(), syscall(SYS_gettid));
        const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (!file)
            refuse();
        draft_ = draft;
        if (!writeAll(file.get(), bytes))
            refuse();
        if (fs::exists(existing))
            fs::permissions(draft_, existing.permissions(), ignored);
    }

    void commit() {
        if (::rename(draft_.c_str(), target_.c_str()) != 0)
            refuse();
        draft_.clear();
    }

private:
    [[noreturn]] void refuse() const { throw Error("cannot write {}: {}", path_.string(), systemMessage()); }

    fs::path path_;
    fs::path target_;
    std::string draft_;
};

} // namespace

std::vector<std::string> extensionsOf(ReportFormat format) {
    const std::array<std::vector<std::string>, 3> extensions{
        {{".html", ".htm"}, {".md", ".markdown"}, {".pdf"}}};
    return extensions.at(static_cast<std::size_t>(format));
}

void checkWritable(const fs::path& file) {
    PendingFile(file).prepare("");
}

void checkExtension(const fs::path& file, ReportFormat format) {
    const auto known = extensionsOf(format);
    if (std::ranges::count(known, toLower(file.extension().string())) == 0)
        throw Error("{}: the name of a report in {} must end in {}", file.string(), formatTitle(format),
                    join(known, " or "));
}

void writeFiles(const std::vector<OutputFile>& files) {
    std::list<PendingFile> pending;
    // From the back, so that a bad folder is named with the page and not with a figure.
    for (auto index = files.size(); index-- > 0;)
        pending.emplace_front(files[index].path).prepare(files[index].bytes);
    for (PendingFile& file : pending)
        file.commit();
}

} // namespace plateau::doc
