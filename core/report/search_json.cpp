#include "core/report/search_json.h"

#include "core/report/search_summary.h"

namespace plateau {

Json searchJson(const ConfigurationTable& table) {
    const auto summary = searchSummary(table);
    if (!summary)
        return nullptr;
    return {{"measured", summary->tried},
            {"space", summary->space < 0x1p63 ? Json(static_cast<std::uint64_t>(summary->space))
                                              : Json(summary->space)},
            {"space_estimated", summary->estimated},
            {"stopped",
             table.sweep().state == SweepState::running ? Json() : Json(searchStopName(summary->stop))}};
}

} // namespace plateau
