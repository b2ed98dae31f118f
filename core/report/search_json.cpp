#include "core/report/search_json.h"

namespace plateau {

Json searchJson(const std::optional<SearchSummary>& summary) {
    if (!summary)
        return nullptr;
    return {{"measured", summary->tried},
            {"space", summary->space < 0x1p63 ? Json(static_cast<std::uint64_t>(summary->space))
                                              : Json(summary->space)},
            {"space_estimated", summary->estimated},
            {"stopped", summary->running ? Json() : Json(searchStopName(summary->stop))}};
}

} // namespace plateau
