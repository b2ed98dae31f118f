#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace plateau::formats {

/// The most of a command's output that is kept as its results.
inline constexpr std::size_t maxPrintedBytes = std::size_t{16} << 20;

/// Cuts a stream into lines as it arrives. Of a line longer than `maxPrintedBytes`, only the end is kept.
class LineBuffer {
public:
    explicit LineBuffer(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

    void add(std::string_view bytes);
    /// Hands on a last line that lacks its newline.
    void finish();

private:
    std::function<void(std::string_view)> take_;
    std::string open_;
};

/// The line as a terminal would leave it: without colour codes, and without what a carriage return overwrote.
std::string visibleText(std::string_view line);

} // namespace plateau::formats
