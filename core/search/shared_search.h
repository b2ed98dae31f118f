#pragma once

#include "core/search/plateau_search.h"

#include <filesystem>

namespace plateau {

/// One search that several tasks carry out, at once or one after another. Each appends what it takes and what
/// it finds to a file of its own in their folder, and reads the others' before it chooses. None waits for
/// another.
class SharedSearch final : public PlateauSearch {
public:
    SharedSearch(const SearchTask& task, std::filesystem::path folder, int member);

    std::optional<Point> ask() override;
    bool tell(const Point& at, const Costs& costs) override;

private:
    void catchUp();
    void take(const std::string& line, bool own);
    void publish(const std::string& line) const;

    std::filesystem::path folder_;
    std::filesystem::path file_;
    std::vector<std::size_t> lengths_;
    /// How far each file has been read.
    std::map<std::filesystem::path, std::streamoff> read_;
    std::set<Point> asked_;
};

} // namespace plateau
