#include "ui/models/draft.h"

#include "core/model/shape.h"
#include "core/spec/load.h"
#include "core/spec/overrides.h"
#include "core/spec/plan.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/models/origin.h"

#include <algorithm>

namespace plateau::ui {
namespace {

std::string shapesText(const Spec& spec) {
    std::vector<std::string> shapes;
    shapes.reserve(spec.shapes.size());
    for (const auto& sizes : spec.shapes)
        shapes.push_back(formatShape(sizes));
    return spec.dimensions.empty() ? spec.command.shape : join(shapes, "; ");
}

/// Notes in `checked` which field it is reading, so that a mistake can be pinned on it.
Spec specOf(const Draft& draft, CheckedDraft& checked) {
    using Field = CheckedDraft::Field;
    checked.field = Field::command;
    const auto words = splitWords(draft.command);
    if (!draft.spec && words.empty())
        throw Error("type the command to run for each configuration");

    std::vector<Axis> axes;
    checked.field = Field::axis;
    for (const DraftAxis& typed : draft.axes) {
        checked.axis = checked.lengths.size();
        const bool blank = trim(typed.name).empty() && trim(typed.values).empty();
        if (!blank && trim(typed.name).empty())
            throw Error("the axis with the values {} needs a name", oneLine(typed.values, 40));
        if (!blank)
            axes.push_back(parseAxis(typed.name + "=" + typed.values));
        checked.lengths.push_back(blank ? 0 : axes.back().values.size());
    }
    checked.axis = 0;
    if (!draft.spec && axes.empty())
        throw Error("name at least one axis and give its values, such as bm and 32, 64, 128");

    Spec spec = draft.spec ? *draft.spec : commandSpec(words, axes);
    if (!draft.spec)
        spec.command.binary = trim(draft.binary);
    for (std::size_t i = 0; draft.spec && i < axes.size(); ++i) {
        checked.axis = i;
        if (i >= spec.axes.size() || axes[i].values != spec.axes[i].values)
            overrideAxis(spec, axes[i]);
    }
    checked.field = Field::shapes;
    if (trim(draft.shapes) != shapesText(spec)) {
        auto shapes = split(replaceAll(draft.shapes, "×", "x"), ';');
        std::erase(shapes, "");
        if (shapes.empty() && !spec.dimensions.empty())
            throw Error("give a shape, such as {}", shapesText(spec));
        spec.command.shape.clear();
        overrideShapes(spec, shapes);
    }
    checked.field = Field::none;
    if (spec.backend != Backend::command)
        spec.timing.cache = draft.cache;
    return spec;
}

SecondBuild secondBuildOf(const Draft& draft) {
    const std::string text(trim(draft.rival));
    switch (draft.against) {
    case Against::flags:
        if (text.empty())
            throw Error("give the flags that only the second build gets, such as -DVEC=0");
        return {.flags = splitWords(text)};
    case Against::source:
        if (text.empty())
            throw Error("name the second build's source file");
        if (std::error_code ignored; !std::filesystem::is_regular_file(text, ignored))
            throw Error("there is no file {}", text);
        return {.source = fullPath(text)};
    case Against::spec:
        if (text.empty())
            throw Error("name the second build's spec file or built-in");
        loadSpec(text);
        return {.spec = text};
    case Against::revisions:
        if (auto revisions = splitWords(replaceAll(text, ",", " "));
            revisions.size() == 1 || revisions.size() == 2)
            return {.revisions = std::move(revisions)};
        throw Error("give two git revisions, or one to compare with the files as they are");
    default: return draft.storedSecondBuild;
    }
}

} // namespace

void Draft::adopt(Spec from) {
    axes = draftAxes(from.axes);
    shapes = shapesText(from);
    cache = from.timing.cache;
    spec = std::move(from);
}

CheckedDraft checkDraft(const Draft& draft) {
    CheckedDraft checked;
    try {
        Spec spec = specOf(draft, checked);
        checked.field = CheckedDraft::Field::rival;
        SecondBuild rival = secondBuildOf(draft);
        checked.field = CheckedDraft::Field::none;
        const Plan plan(spec);
        checked.configurations = plan.cells().size();
        checked.runnable = plan.runnable();
        if (checked.runnable == 0)
            throw Error("none of these configurations can run; the first {}",
                        plan.cells().front().coveredShape.empty()
                            ? plan.cells().front().skipped
                            : "because " + plan.cells().front().skipped);
        checked.request = RunRequest{.spec = std::move(spec),
                                     .database = draft.database,
                                     .device = draft.device,
                                     .label = std::string(trim(draft.label)),
                                     .resume = draft.extends != 0,
                                     .sweep = draft.extends,
                                     .against = std::move(rival),
                                     .place = draft.place};
    } catch (const Error& error) {
        checked.problem = error.what();
    }
    return checked;
}

std::vector<DraftAxis> draftAxes(const std::vector<Axis>& axes) {
    std::vector<DraftAxis> typed;
    typed.reserve(axes.size());
    for (const Axis& axis : axes)
        typed.push_back({axis.name, joinValues(axis.values, ", ")});
    return typed;
}

} // namespace plateau::ui
