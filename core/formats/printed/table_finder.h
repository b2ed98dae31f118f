#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace plateau::formats {

/// Picks the tab-separated tables of results out of all that a command prints, a line at a time.
class TableFinder {
public:
    void take(std::string_view line);

    /// Each is a header and its rows, a line each. They are those that most surely hold results: tables with
    /// a `kernel` or a `median`; else lines of the five usual columns without a header; else tables that name
    /// a time or a rate; else any, so that the header can be blamed. Throws Error past `maxPrintedBytes`.
    std::vector<std::string> tables() const;

private:
    enum class Standing : std::uint8_t { unknown, measures, headerless, usual };

    struct Found {
        Standing standing = Standing::unknown;
        std::vector<std::string> header;
        std::string rows;
        bool overflowed = false;
    };

    Found* tableOfWidth(std::size_t width);

    std::vector<Found> found_;
    /// By width: the table that rows now join, and the lines of names since its last row.
    std::map<std::size_t, std::size_t> current_;
    std::map<std::size_t, std::vector<std::vector<std::string>>> names_;
    std::size_t bytes_ = 0;
};

} // namespace plateau::formats
