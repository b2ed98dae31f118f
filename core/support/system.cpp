#include "core/support/system.h"

#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <sched.h>
#include <unistd.h>

namespace plateau {

std::string hostName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

unsigned usableCores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? static_cast<unsigned>(std::max(CPU_COUNT(&cores), 1))
               : 1;
}

std::string processorModel() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);)
        if (line.starts_with("model name"))
            return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
    return "CPU";
}

std::optional<std::string> processStartTime(const std::string& pid) {
    std::string line;
    std::getline(std::ifstream("/proc/" + pid + "/stat"), line);
    // The fields of proc(5) from the state on; the name before them may hold spaces.
    const auto fields = split(trim(std::string_view(line).substr(line.rfind(')') + 1)), ' ');
    if (fields.size() < 20 || fields[0] == "Z")
        return std::nullopt;
    return fields[19];
}

} // namespace plateau
