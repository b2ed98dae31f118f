#pragma once

#include "tests/ui/fixture.h"

namespace plateau::test {

class ExportTests : public Fixture {
    Q_OBJECT

private Q_SLOTS:
    void exportDialogPreviewsAndSaves();
    void exportCopiesTheFigure();
    void exportCommandDrawsTheSameSvg();
    void exportWritesReports();
    void exportFailsWithoutDamage();
    void reportCommandsDrawFigures();
};
inline const bool registeredExportTests = registerTests<ExportTests>();

} // namespace plateau::test
