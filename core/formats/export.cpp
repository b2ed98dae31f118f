#include "core/formats/export.h"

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
    for (const Group& group : sweep.groups)
        if (extension != ".json" && group.metric != sweep.groups.front().metric)
            throw Error("cannot export to {}: the groups have different metrics, which only .json can hold",
                        file.string());
    writeFile(file, extension == ".json"  ? formats::writeSweepJson(sweep)
                    : extension == ".csv" ? formats::writeSweepCsv(sweep)
                                          : formats::writeSweepTsv(sweep));
}

} // namespace plateau
