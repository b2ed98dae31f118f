#include "core/formats/export.h"

#include "core/analysis/data/implied_rows.h"
#include "core/formats/sweep_json.h"
#include "core/formats/sweep_table.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace plateau {

void exportSweep(const Sweep& sweep, const std::filesystem::path& file) {
    const std::string extension = toLower(file.extension().string());
    if (extension != ".tsv" && extension != ".csv" && extension != ".json")
        throw Error("cannot export to {}: the name must end in .tsv, .csv or .json", file.string());
    checkNotSource(file);
    if (extension == ".json")
        return writeFile(file, formats::writeSweepJson(sweep));
    // The pointer only borrows the sweep.
    const auto whole = withImpliedRows({std::shared_ptr<void>(), &sweep});
    for (const Group& group : whole->groups)
        if (group.metric != whole->groups.front().metric)
            throw Error("cannot export to {}: the groups have different metrics, which only .json can hold",
                        file.string());
    writeFile(file, extension == ".csv" ? formats::writeSweepCsv(*whole) : formats::writeSweepTsv(*whole));
}

} // namespace plateau
