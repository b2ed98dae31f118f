#include "app/source_flags.h"

#include "app/import_flags.h"
#include "app/view_flags.h"
#include "core/report/command_words.h"
#include "core/store/source.h"

namespace plateau {

void SourceFlags::addTo(Flags& flags) {
    flags.text("SOURCE", "", source, "DATABASE, DATABASE#ID, DATABASE#ID:BUILD, or a file of results");
    flags.require("SOURCE");
    addViewFlags(flags, view);
    addImportFlags(flags, options);
}

Analysis SourceFlags::analyse() const {
    ImportOptions withMetric = options;
    withMetric.metric = columnForMetric(view.metric);
    Analysis analysis = plateau::analyse(loadSource(parseSource(source), withMetric), view);
    analysis.source = sourceWords(source, options);
    return analysis;
}

} // namespace plateau
