// Any bytes either give a sound sweep that can be analysed and exported, or a one-line Error.

#include "core/analysis/analysis.h"
#include "core/formats/import.h"
#include "core/formats/input/encoding.h"
#include "core/formats/sweep_json.h"
#include "core/support/error.h"

#include <algorithm>
#include <cmath>

namespace {

using namespace plateau;

void require(bool holds, std::string_view promise) {
    if (!holds) {
        fmt::print(stderr, "broken: {}\n", promise);
        std::abort();
    }
}

void checkRows(const Sweep& sweep) {
    const auto isFigure = [](double figure) { return std::isfinite(figure) && figure > 0; };
    for (const Row& row : sweep.rows) {
        require(row.group < sweep.groups.size() && row.at.size() == sweep.axes.size(), "rows fit the sweep");
        for (std::size_t axis = 0; axis < row.at.size(); ++axis)
            require(row.at[axis] == noValue || row.at[axis] < sweep.axes[axis].values.size(), "values exist");
        if (row.status == Status::ok)
            require(std::ranges::all_of(row.samples, isFigure) && (!row.given || isFigure(row.given->median)),
                    "figures are above zero");
        require(formats::validUtf8(row.facts().reason) == row.facts().reason, "reasons are UTF-8");
    }
    for (const Warning& warning : sweep.warnings)
        require(formats::validUtf8(warning.message) == warning.message, "warnings are UTF-8");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Sweep sweep;
    try {
        sweep = importBytes(std::string(reinterpret_cast<const char*>(data), size), "input");
    } catch (const Error& error) {
        require(std::string_view(error.what()).find('\n') == std::string_view::npos, "errors take one line");
        return 0;
    }
    checkRows(sweep);
    const Sweep back = importBytes(formats::writeSweepJson(sweep), "export");
    require(back.aboutText("content") == sweep.aboutText("content"), "JSON round-trips");
    analyse(std::move(sweep));
    return 0;
}
