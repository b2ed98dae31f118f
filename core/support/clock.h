#pragma once

#include <chrono>
#include <string>

namespace plateau {

/// In UTC, as 2026-12-25T10:35:46.212Z.
std::string timestamp(std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

/// The same in every process of a machine.
inline double monotonicSeconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    double milliseconds() const { return seconds() * 1e3; }
    void restart() { start_ = Clock::now(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

} // namespace plateau
