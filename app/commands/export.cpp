#include "core/formats/export.h"
#include "app/commands/commands.h"
#include "app/import_flags.h"
#include "core/store/source.h"
#include "core/support/error.h"

namespace plateau::commands {

int exportRows(const Arguments& arguments) {
    std::string text;
    std::string output;
    ImportOptions options;
    Flags flags("plateau export", "Writes a sweep's rows. JSON keeps everything.");
    flags.text("SOURCE", "", text, "DATABASE, DATABASE#ID, DATABASE#ID:BUILD, or a file of results");
    flags.text("-o,--output", "FILE", output, "A .tsv, .csv or .json file");
    flags.text("--metric", "NAME", options.metric, "The column of a file to take as the measurement");
    addImportFlags(flags, options);
    flags.require("SOURCE");
    flags.require("--output");
    if (!flags.parse(arguments))
        return exitDone;
    const Source source = parseSource(text);
    checkNotSource(output, {source.file});
    exportSweep(loadSource(source, options), output);
    return exitDone;
}

} // namespace plateau::commands
