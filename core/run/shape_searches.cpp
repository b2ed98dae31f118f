#include "core/run/shape_searches.h"

#include "core/search/guided_list.h"
#include "core/search/shared_search.h"

#include <algorithm>

namespace plateau {
namespace {

/// A grid with more cells goes in a search's order.
constexpr std::size_t mostUnguidedCells = 300;
constexpr std::size_t mostHintingShapes = 3;

} // namespace

Budget ShapeSearches::budgetFor(std::size_t shape, const std::vector<std::string>& shapes) const {
    Budget budget = options_.request.budget;
    const std::size_t sharing = shapes.size() - shape;
    if (budget.seconds)
        budget.seconds = (*budget.seconds - clock_.seconds()) / static_cast<double>(sharing);
    if (!budget.cells)
        return budget;
    std::set<std::pair<std::string, Point>> later;
    for (const Row& row : earlier_.rows)
        if (const std::string& own = earlier_.groups[row.group].askedShape;
            row.facts().baseline.empty() && std::find(shapes.begin() + static_cast<std::ptrdiff_t>(shape) + 1,
                                                      shapes.end(), own) != shapes.end())
            later.emplace(own, row.at);
    const std::size_t left = *budget.cells - std::min(*budget.cells, tried_);
    return {.cells = std::min((left + sharing - 1) / sharing, left - std::min(left, later.size()))};
}

Search& ShapeSearches::begin(const ShapeWork& work, const Sweep& header) {
    const SweepRequest& request = options_.request;
    const std::size_t shape = work.task.shape;
    SearchTask task{.hints = found_, .seed = request.seed.value_or(std::random_device()()) + 1000 * shape};
    searching_ = nullptr;
    const auto& listed = work.surveys.front();
    const std::shared_ptr<const std::vector<Point>> points(listed, &listed->points);
    if (!work.task.searched &&
        (!options_.again.empty() || (points->size() <= mostUnguidedCells && request.from.empty())))
        return *(search_ = std::make_unique<ListSearch>(points, task.seed));

    if (!request.from.empty()) {
        if (!source_)
            source_.emplace(request.from);
        std::ranges::move(source_->hints(header.axes, header.space.shapes[shape]),
                          std::back_inserter(task.hints));
    }
    if (!work.task.searched) {
        task.spaces.assign(work.surveys.size(), {Space(header.axes, *points), listed});
        return *(search_ = std::make_unique<GuidedList>(points, std::move(task)));
    }

    for (std::size_t build = 0; build < work.surveys.size(); ++build)
        task.spaces.emplace_back(work.task.spaces[build], work.surveys[build]);
    task.budget = budgetFor(shape, header.space.shapes);
    task.explored = header.space.searches.at(header.space.shapes[shape]).stop != SearchStop::interrupted;
    task.seed += 100'000 * static_cast<std::uint64_t>(std::max(request.shard.index - 1, 0));
    std::unique_ptr<PlateauSearch> search =
        options_.basis ? std::make_unique<SharedSearch>(
                             task, options_.database.parent_path() / fmt::format("search-{}", shape),
                             request.shard.index)
                       : std::make_unique<PlateauSearch>(std::move(task));
    searching_ = search.get();
    return *(search_ = std::move(search));
}

std::optional<SearchStop> ShapeSearches::end() {
    if (Hints ranking = search_->ranking(); !ranking.empty())
        found_.insert(found_.begin(), std::move(ranking));
    found_.resize(std::min(found_.size(), mostHintingShapes));
    if (searching_ == nullptr)
        return std::nullopt;
    tried_ += searching_->tried();
    return searching_->stop();
}

std::map<std::string, SearchRecord> searchRecords(const std::vector<BuildVariant>& variants,
                                                  const RunOptions& options, const Sweep& earlier) {
    const Spec& spec = variants.front().plan->spec();
    const Budget& budget = options.request.budget;
    const bool unchanged = earlier.request && earlier.request->budget == budget &&
                           earlier.axes == spec.axes && (!options.searchOn || options.basis);
    std::map<std::string, SearchRecord> records;
    for (std::size_t shape = 0; spec.isSearched() && shape < spec.shapes.size(); ++shape) {
        SearchRecord& record = records[spec.shapeName(shape)];
        for (const BuildVariant& variant : variants) {
            record.space = std::max(record.space, variant.plan->survey(shape)->count);
            record.estimated = record.estimated || variant.plan->survey(shape)->estimated;
        }
        // Every run has a budget's time anew.
        if (const auto before = earlier.space.searches.find(spec.shapeName(shape));
            before != earlier.space.searches.end() &&
            (!options.again.empty() ||
             (unchanged && (before->second.stop != SearchStop::budget || !budget.seconds))))
            record.stop = before->second.stop;
    }
    return records;
}

} // namespace plateau
