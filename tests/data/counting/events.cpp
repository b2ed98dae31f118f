// Preloaded, it stands in for a processor's counters, which virtual machines lack: cycles and instructions
// become the kernel's clock of the thread, and misses are not to be had. With REFUSE set, nothing is.

#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

extern "C" long syscall(long number, ...) {
    long words[6];
    va_list list;
    va_start(list, number);
    for (long& word : words)
        word = va_arg(list, long);
    va_end(list);
    perf_event_attr settings{};
    if (number == SYS_perf_event_open) {
        __builtin_memcpy(&settings, reinterpret_cast<void*>(words[0]), PERF_ATTR_SIZE_VER0);
        const bool refused = std::getenv("REFUSE") != nullptr;
        if (refused || settings.type != PERF_TYPE_HARDWARE || settings.config > PERF_COUNT_HW_INSTRUCTIONS) {
            errno = refused ? EACCES : ENOENT;
            return -1;
        }
        settings.size = PERF_ATTR_SIZE_VER0;
        settings.type = PERF_TYPE_SOFTWARE;
        settings.config = PERF_COUNT_SW_TASK_CLOCK;
        words[0] = reinterpret_cast<long>(&settings);
    }
    return reinterpret_cast<long (*)(long, ...)>(dlsym(RTLD_NEXT, "syscall"))(
        number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
