// How each choice of the user changes the others. sweep_model.cpp loads and reads.

#include "ui/models/sweep_model.h"

#include <algorithm>

namespace plateau::ui {

void SweepModel::setTolerance(double tolerance) {
    choices_.view.tolerance = tolerance;
    chosen(true);
}

void SweepModel::setColour(const std::string& colour) {
    choices_.colour = colour;
    chosen(true);
}

void SweepModel::setKind(FigureKind kind) {
    choices_.kind = kind;
    chosen(true);
}

void SweepModel::setRules(std::vector<Rule> rules) {
    choices_.view.rules = std::move(rules);
    chosen();
}

void SweepModel::setElements(std::optional<double> elements) {
    choices_.view.elements = elements;
    if (elements)
        choices_.view.metric = perElementMetric;
    else if (choices_.view.metric == perElementMetric)
        choices_.view.metric.clear();
    chosen();
}

void SweepModel::setSizeAxis(const std::string& axis) {
    choices_.view.sizeAxis = axis;
    if (!axis.empty())
        choices_.kind = FigureKind::sizes;
    chosen();
}

void SweepModel::setBrush(Brush brush) {
    if (brush == choices_.brush)
        return;
    choices_.brush = std::move(brush);
    brushMoves_ = true;
    chosen(true);
}

void SweepModel::setCollapse(Collapse collapse) {
    choices_.view.collapse = collapse == Collapse::held ? std::nullopt : std::optional(collapse);
    chosen();
}

void SweepModel::setMetric(const std::string& metric) {
    choices_.view.metric = metric;
    chosen();
}

void SweepModel::setGroup(std::size_t group) {
    // Another shape of the same kernel is best seen the same way; another kernel may have other axes.
    const auto& groups = table_->groups();
    const bool alike = scene_ && group < groups.size() &&
                       groups[group].group.kernel == scene_->grid().group().kernel &&
                       metricNames(*table_, groups[group], choices_.view) == metricNames(scene_->grid());
    if (!alike) {
        choices_.view.axes.clear();
        choices_.view.pins.clear();
        choices_.view.metric.clear();
        choices_.arrangement = {};
        choices_.brush.clear();
    }
    choices_.group = group;
    chosen();
}

void SweepModel::resetView() {
    choices_ = {.view = {.rules = choices_.view.rules}, .group = choices_.group};
    picked_.clear();
    chosen();
}

Arrangement SweepModel::arrangement() const {
    return scene_ ? scene_->arrangement() : Arrangement{};
}

void SweepModel::showAxes(std::vector<std::string> names) {
    std::erase(names, "");
    // The grid keeps the sweep's order of axes, so that a tile has one name however the map is turned.
    choices_.view.axes = axisNames(table_->sweep().axes);
    std::erase_if(choices_.view.axes, [&](const auto& name) { return std::ranges::count(names, name) == 0; });
    std::erase_if(choices_.view.pins,
                  [&](const Pin& pin) { return std::ranges::count(names, pin.name) > 0; });
    names.resize(maxGridAxes);
    choices_.arrangement = {names[0], names[1], names[2]};
    chosen();
}

void SweepModel::pin(const std::string& axis, const std::optional<Value>& value) {
    std::erase_if(choices_.view.pins, [&](const Pin& pin) { return pin.name == axis; });
    if (value)
        choices_.view.pins.push_back({axis, *value});
    if (scene_) {
        // Pinning changes which axes have most effect, and must not reshuffle the map under the user.
        choices_.view.axes.clear();
        for (const GridAxis& shown : scene_->grid().axes())
            choices_.view.axes.push_back(shown.name);
        choices_.arrangement = scene_->arrangement();
    }
    chosen();
}

} // namespace plateau::ui
