#include "core/search/shared_search.h"

#include "core/model/json.h"
#include "core/support/error.h"
#include "core/support/files.h"

#include <fcntl.h>
#include <fstream>
#include <sys/file.h>

namespace plateau {
namespace {

std::vector<std::size_t> lengthsOf(const SearchTask& task) {
    std::vector<std::size_t> lengths;
    for (const Axis& axis : task.spaces.front().first.axes())
        lengths.push_back(axis.values.size());
    return lengths;
}

} // namespace

SharedSearch::SharedSearch(const SearchTask& task, std::filesystem::path folder, int member)
    : PlateauSearch(task), folder_(std::move(folder)), file_(folder_ / fmt::format("{}.jsonl", member)),
      lengths_(lengthsOf(task)) {
    std::filesystem::create_directories(folder_);
    catchUp();
}

void SharedSearch::take(const std::string& line, bool own) {
    const Json entry = Json::parse(line, nullptr, false);
    // A task that was killed may have left half a line.
    if (!entry.is_object())
        return;
    const auto at = entry.at("at").get<Point>();
    if (!std::ranges::equal(at, lengths_, std::less()))
        return;
    Costs costs;
    for (const Json& one : entry.value("costs", Json::array()))
        costs.push_back(
            {one.at(0).get<std::size_t>(), one.at(1).get<std::string>(), one.at(2).get<double>()});
    if (entry.contains("costs"))
        PlateauSearch::tell(at, costs);
    else if (!own) // What this task took before Slurm started it again is still to do.
        leave(at);
}

void SharedSearch::catchUp() {
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
        const auto [known, isNew] = read_.try_emplace(entry.path());
        if (entry.path() == file_ && !isNew)
            continue;
        std::ifstream file(entry.path());
        file.seekg(known->second);
        for (std::string line; std::getline(file, line) && !file.eof(); known->second = file.tellg())
            take(line, entry.path() == file_);
    }
    read_.try_emplace(file_);
}

void SharedSearch::publish(const std::string& line) const {
    if (!(std::ofstream(file_, std::ios::app) << line << '\n' << std::flush))
        throw Error("cannot write {}", file_.string());
}

std::optional<Point> SharedSearch::ask() {
    // Where a file system has no locks, two tasks may now and then take one point, which is then a repeat.
    const Descriptor lock(open((folder_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    flock(lock.get(), LOCK_EX);
    catchUp();
    auto at = PlateauSearch::ask();
    if (at) {
        asked_.insert(*at);
        publish(dumpJson(Json{{"at", *at}}));
    }
    // A worker that another thread is just starting has a copy of the descriptor.
    flock(lock.get(), LOCK_UN);
    return at;
}

bool SharedSearch::tell(const Point& at, const Costs& costs) {
    if (asked_.contains(at)) {
        Json entry{{"at", at}, {"costs", Json::array()}};
        for (const Cost& one : costs)
            entry["costs"].push_back(Json::array({one.build, one.series, one.cost}));
        publish(dumpJson(entry));
    }
    return PlateauSearch::tell(at, costs);
}

} // namespace plateau
