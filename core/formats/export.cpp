#include "core/formats/export.h"

#include "core/analysis/digest.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

namespace plateau {

void exportSweep(const Sweep& sweep, const std::filesystem::path& file) {
    const std::string extension = toLower(file.extension().string());
    if (extension != ".tsv" && extension != ".csv")
        throw Error("cannot export to {}: the name must end in .tsv or .csv", file.string());
    const std::string_view separator = extension == ".tsv" ? "\t" : ",";
    auto cells = axisNames(sweep.axes);
    cells.insert(cells.end(), {"kernel", "shape", "median", "spread", "reps"});
    std::string text = join(cells, separator) + "\n";
    const Digest digest(std::make_shared<const Sweep>(sweep));
    for (const auto& group : digest.groups()) {
        for (const auto& configuration : group.configurations) {
            const Row& row = digest.row(configuration);
            const Summary& summary = configuration.summary;
            const bool ok = configuration.status == Status::ok;
            cells.clear();
            for (std::size_t axis = 0; axis < row.at.size(); ++axis)
                cells.push_back(row.at[axis] == noValue ? "" : sweep.axes[axis].values[row.at[axis]].text());
            cells.insert(cells.end(),
                         {group.group.kernel, sweep.groups[row.group].shape,
                          ok ? formatExact(summary.median) : std::string(statusName(configuration.status)),
                          summary.spread ? formatExact(*summary.spread) : "", std::to_string(summary.reps)});
            text += join(cells, separator) + "\n";
        }
    }
    writeFile(file, text);
}

} // namespace plateau
