#include "gpu/opened_files.h"

#include <dlfcn.h>

#include <mutex>

namespace plateau::gpu {
namespace {

std::mutex openedMutex;
std::vector<std::string>* openedFiles = nullptr;

void* openAndNote(const char* function, const char* path, const char* mode) {
    void* file =
        reinterpret_cast<void* (*)(const char*, const char*)>(dlsym(RTLD_NEXT, function))(path, mode);
    const std::scoped_lock lock(openedMutex);
    if (openedFiles != nullptr && file != nullptr && mode[0] == 'r')
        openedFiles->emplace_back(path);
    return file;
}

void noteInto(std::vector<std::string>* files) {
    const std::scoped_lock lock(openedMutex);
    openedFiles = files;
}

} // namespace

// The program's own definitions come before the C library's, for NVRTC as for any other library.
void* notingOpen(const char* path, const char* mode) __asm__("fopen");
void* notingOpen(const char* path, const char* mode) {
    return openAndNote("fopen", path, mode);
}

void* notingOpen64(const char* path, const char* mode) __asm__("fopen64");
void* notingOpen64(const char* path, const char* mode) {
    return openAndNote("fopen64", path, mode);
}

std::vector<std::string> filesOpenedBy(const std::function<void()>& work) {
    static std::vector<std::string> files;
    files.clear();
    noteInto(&files);
    work();
    noteInto(nullptr);
    std::erase_if(files, [](const std::string& file) {
        return file.starts_with("/proc/") || file.starts_with("/sys/") || file.starts_with("/etc/");
    });
    return files;
}

} // namespace plateau::gpu
