#pragma once

#include "ui/compare/comparison_chart.h"
#include "ui/export/export_subject.h"

namespace plateau::ui {

/// `document` is a report on the comparison. The group of `shown`, if any, is drawn with its arrangement.
ReportDraft draftComparisonReport(const std::shared_ptr<const Comparison>& comparison, doc::Document document,
                                  const std::shared_ptr<const ComparisonScene>& shown = nullptr);

ExportSubject comparisonSubject(const std::shared_ptr<const ComparisonScene>& scene,
                                const ComparisonLook& look, const Both<Origin>& origins);

} // namespace plateau::ui
