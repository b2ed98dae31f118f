// The Kernel Tuning Toolkit's JSON: one duration for each configuration, in the unit that its metadata names.

#include "core/formats/readers/reader.h"

namespace plateau::formats {
namespace {

void addKttResult(Table& table, const Json& result, const Unit& unit) {
    for (const Json& parameter : result["Configuration"].items())
        table.set(parameter["Name"].text(), ColumnRole::axis, parameter["Value"].text());
    table.set("KernelName", ColumnRole::kernel, result["KernelName"].text());
    table.set("TotalDuration", ColumnRole::metric, result["TotalDuration"].text()).heading.unit = unit;
    table.set("Status", ColumnRole::status, result["Status"].text());
    // KTT uses OpenCL's words, in which local memory is CUDA's shared and private memory its local.
    if (const auto launches = result["ComputationResults"].items(); launches.size() == 1) {
        const Json code = launches.front()["CompilationData"];
        table.set("RegistersCount", ColumnRole::result, code["RegistersCount"].text(), Detail::registers);
        table.set("LocalMemorySize", ColumnRole::result, code["LocalMemorySize"].text(), Detail::sharedBytes);
        table.set("PrivateMemorySize", ColumnRole::result, code["PrivateMemorySize"].text(),
                  Detail::localBytes);
    }
    table.endRow();
}

void readKtt(Import& import) {
    const Json metadata = import.json["Metadata"];
    const Unit unit = parseUnit(metadata["TimeUnit"].text()).value_or(Unit());
    import.table.common.device = metadata["Device"].text();
    for (const Json& result : import.json["Results"].items())
        addKttResult(import.table, result, unit);
}

bool isKtt(const Import& import) {
    const Json results = import.json["Results"];
    return results.isArray() && (import.json["Metadata"]["KttVersion"] || results.front()["TotalDuration"]);
}

} // namespace

const Reader kttReader{ImportFormat::ktt, isKtt, readKtt};

} // namespace plateau::formats
