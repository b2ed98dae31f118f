#pragma once

// From the user's choices to a scene that is ready to draw.

#include "ui/models/choices.h"

namespace plateau::ui {

struct Showing {
    std::shared_ptr<const Scene> scene;
    Point selection;
};

struct SceneRequest {
    std::shared_ptr<const ConfigurationTable> table;
    Choices choices;
    /// Values that the selection keeps where it can.
    std::vector<Pin> picked;
    /// Whether a selection outside the brush moves inside.
    bool brushMoves = false;
    /// What still holds of it is not worked out again. It may be null.
    std::shared_ptr<const Scene> earlier;
};

FigureKind kindToDraw(const Scene& scene, const Choices& choices);
/// For a table with a group. It can read every row, and throws Error where the choices do not fit.
Showing makeScene(const SceneRequest& request);

} // namespace plateau::ui
