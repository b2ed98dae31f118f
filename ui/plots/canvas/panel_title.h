#pragma once

#include "ui/common/theme.h"
#include "ui/plots/scene.h"

#include <QRectF>

class QPainter;

namespace plateau::ui {

/// The panel's value, and what the plateau does there: "bk = 16    cliff +33 %".
void drawPanelTitle(QPainter& painter, const QRectF& rect, const Scene& scene, std::size_t panel,
                    const Theme& theme);

} // namespace plateau::ui
