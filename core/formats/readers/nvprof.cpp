// nvprof's GPU trace (--print-gpu-trace --csv): one row for each launch or copy, under a row of units.

#include "core/formats/readers/reader.h"

#include "core/formats/readers/template_name.h"
#include "core/formats/table/choose_axes.h"
#include "core/formats/table/levels.h"
#include "core/support/numbers.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau::formats {
namespace {

void addLaunch(Table& launches, const Table& trace, std::size_t row) {
    const auto copy = [&](const char* name, ColumnRole role, Detail detail = Detail::none) {
        if (const Column* column = trace.find(name))
            launches.set(name, role, column->cells[row], detail).heading.unit = column->heading.unit;
    };
    TemplateName name = splitTemplate(trace.find("Name")->cells[row]);
    launches.set("Name", ColumnRole::kernel, name.base.substr(name.base.starts_with("void ") ? 5 : 0));
    for (std::size_t i = 0; i < name.arguments.size(); ++i) {
        // A number comes with its type, as in "int=6".
        const std::string& argument = name.arguments[i];
        const std::string number = argument.substr(argument.find('=') + 1);
        launches.set(fmt::format("template{}", i + 1), ColumnRole::axis,
                     parseNumber(number) ? number : argument);
    }
    for (const char* size : {"Block X", "Block Y", "Block Z"})
        copy(size, ColumnRole::axis);
    for (const char* size : {"Grid X", "Grid Y", "Grid Z"})
        copy(size, ColumnRole::result);
    copy("Duration", ColumnRole::metric);
    copy("Device", ColumnRole::device);
    copy("Registers Per Thread", ColumnRole::result, Detail::registers);
    copy("Static SMem", ColumnRole::result, Detail::sharedBytes);
    launches.endRow();
}

void readNvprof(Import& import) {
    const Table& trace = import.table;
    Table launches;
    for (std::size_t row = 0; row < trace.rows(); ++row)
        if (!trace.find("Grid X")->cells[row].empty())
            addLaunch(launches, trace, row);
    launches.separator = trace.separator;
    launches.warnings = trace.warnings;
    settleDecimalMark(launches, import.options);
    if (launches.rows() < trace.rows())
        launches.assumptions.push_back(fmt::format("Left out {} of copies and memsets.",
                                                   formatCount(trace.rows() - launches.rows(), "row")));

    // Launches of one kernel on different grids are not repeats.
    for (Column* grid : launches.withRole(ColumnRole::result)) {
        auto others = launches.withRole(ColumnRole::axis);
        others.push_back(launches.find("Name"));
        if (grid->name.starts_with("Grid") && !followsFrom(launches, *grid, others))
            grid->assign(ColumnRole::axis);
    }
    ensureAxis(launches);
    import.table = std::move(launches);
}

bool isNvprof(const Import& import) {
    return std::ranges::all_of(std::array{"Start", "Duration", "Grid X", "Block X", "Name"},
                               [&](const char* name) { return import.table.find(name) != nullptr; });
}

} // namespace

const Reader nvprofReader{ImportFormat::nvprof, isNvprof, readNvprof};

} // namespace plateau::formats
