#include "core/search/guided_list.h"

namespace plateau {

GuidedList::GuidedList(std::shared_ptr<const std::vector<Point>> points, SearchTask task)
    : ListSearch(std::move(points), task.seed), hinted_(!task.hints.empty()), guide_(std::move(task)) {}

std::optional<Point> GuidedList::ask() {
    if (guiding_ && (anyWorked() || hinted_)) {
        if (auto at = guide_.ask(); at && strike(*at))
            return at;
        guiding_ = false;
    }
    auto at = ListSearch::ask();
    if (at && guiding_)
        guide_.leave(*at);
    return at;
}

bool GuidedList::tell(const Point& at, const Costs& costs) {
    const bool own = ListSearch::tell(at, costs);
    if (own && guiding_)
        guide_.tell(at, costs);
    return own;
}

} // namespace plateau
