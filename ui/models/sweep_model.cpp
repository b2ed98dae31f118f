#include "ui/models/sweep_model.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/warnings.h"
#include "core/store/reader.h"
#include "ui/common/strings.h"
#include "ui/models/memory.h"
#include "ui/models/scene_maker.h"

#include <algorithm>

namespace plateau::ui {
namespace {

constexpr int liveTickMs = 250;
/// A finished sweep can still be resumed by another process.
constexpr int idleTickMs = 1500;

/// A file can have changed since it was last looked at.
bool stillFits(const Choices& choices, const ConfigurationTable& table) {
    const auto& axes = table.sweep().axes;
    const auto hasValue = [&](const Pin& pin) {
        const auto axis = findAxis(axes, pin.name);
        return axis && std::ranges::count(axes[*axis].values, pin.value) > 0;
    };
    return choices.group.value_or(0) < table.groups().size() &&
           std::ranges::all_of(choices.view.pins, hasValue) &&
           std::ranges::all_of(choices.view.axes,
                               [&](const auto& name) { return findAxis(axes, name).has_value(); });
}

} // namespace

SweepModel::SweepModel(QObject* parent) : QObject(parent) {
    connect(&tick_, &QTimer::timeout, this, &SweepModel::poll);
    rememberSoon_.setSingleShot(true);
    connect(&rememberSoon_, &QTimer::timeout, this, &SweepModel::remember);
}

SweepModel::~SweepModel() {
    remember();
}

void SweepModel::remember() {
    rememberSoon_.stop();
    if (std::exchange(unremembered_, false) && origin_)
        rememberChoices(*origin_, shownChoices_);
}

SweepModel::Loaded SweepModel::tabulated(std::shared_ptr<SweepReader> reader,
                                         std::shared_ptr<const Sweep> sweep) {
    Loaded loaded{.reader = std::move(reader),
                  .table = freedInBackground<const ConfigurationTable>(std::move(sweep))};
    loaded.warnings = sweepWarnings(*loaded.table);
    return loaded;
}

SweepModel::Loaded SweepModel::load(const Origin& origin) {
    if (!origin.source.isDatabase || !origin.source.build.empty() || !origin.options.metric.empty())
        return tabulated(nullptr, std::make_shared<const Sweep>(loadSource(origin.source, origin.options)));
    const auto reader = freedInBackground<SweepReader>(origin.source.file, origin.source.sweep);
    reader->refresh();
    return tabulated(reader, reader->snapshot());
}

void SweepModel::open(const Origin& origin) {
    opening_ = true;
    Q_EMIT loadingChanged();
    loading_.start([origin] { return load(origin); },
                   [this, origin](Loaded loaded) { adopt(origin, std::move(loaded)); },
                   [this, origin](const QString& message) {
                       opening_ = false;
                       Q_EMIT loadingChanged();
                       Q_EMIT openFailed(origin, message);
                   });
}

void SweepModel::adopt(Origin origin, Loaded loaded) {
    remember();
    if (origin.source.isDatabase)
        origin.source.sweep = loaded.table->sweep().id;
    // Tolerance and colouring are habits of the user; the rest belongs to one sweep.
    shownChoices_ = {.view = {.tolerance = choices_.view.tolerance}, .colour = choices_.colour};
    const auto recalled = recallChoices(origin);
    recalled_ = recalled && stillFits(*recalled, *loaded.table);
    choices_ = recalled_ ? *recalled : shownChoices_;
    origin_ = std::move(origin);
    picked_.clear();
    opening_ = false;
    take(std::move(loaded));
    Q_EMIT opened();
    Q_EMIT loadingChanged();
}

void SweepModel::close() {
    remember();
    tick_.stop();
    loading_.cancel();
    reading_.cancel();
    origin_.reset();
    reader_.reset();
    table_.reset();
    sweepWarnings_.clear();
    opening_ = false;
    show(nullptr, choices_, std::nullopt);
    Q_EMIT loadingChanged();
}

void SweepModel::poll() {
    if (!reader_ || loading_.busy() || reading_.busy())
        return;
    loading_.start(
        [reader = reader_, behind = std::exchange(behind_, true)] {
            return reader->refresh() || behind ? tabulated(reader, reader->snapshot()) : Loaded{};
        },
        [this](Loaded loaded) { take(std::move(loaded)); },
        [this](const QString& message) {
            tick_.stop();
            Q_EMIT failed(message);
        });
}

void SweepModel::take(Loaded loaded) {
    behind_ = false;
    if (!loaded.table)
        return;
    reader_ = std::move(loaded.reader);
    table_ = std::move(loaded.table);
    sweepWarnings_ = std::move(loaded.warnings);
    tick_.start(table_->sweep().state == SweepState::running ? liveTickMs : idleTickMs);
    read();
}

void SweepModel::chosen(bool gradual) {
    unremembered_ = true;
    // A dragged slider would otherwise supersede every answer before it is shown.
    if (!gradual || !reading_.busy())
        read();
}

void SweepModel::read() {
    if (!table_)
        return;
    if (table_->groups().empty()) {
        reading_.cancel();
        show(nullptr, choices_, std::nullopt);
        return;
    }
    const SceneRequest request{table_, choices_, picked_, std::exchange(brushMoves_, false), scene_};
    reading_.start([request] { return makeScene(request); },
                   [this, choices = choices_, picked = picked_, moves = request.brushMoves](Showing made) {
                       recalled_ = false;
                       const bool overtaken = choices != choices_ || picked != picked_;
                       if (moves && picked == picked_ && made.selection != selection_)
                           picked_ = settingsOf(made.scene->grid().sweep(), made.selection);
                       show(std::move(made.scene), choices, made.selection);
                       if (overtaken && !reading_.busy())
                           read();
                   },
                   [this](const QString& message) { retreat(message); });
}

void SweepModel::retreat(const QString& message) {
    const bool current = scene_ && &scene_->grid().table() == table_.get();
    const bool changed = std::exchange(choices_, shownChoices_) != shownChoices_;
    if (changed && !current)
        read();
    else
        show(current ? scene_ : nullptr, choices_, current ? selection_ : std::nullopt);
    // That an old view no longer fits is nothing that the user did.
    if (!std::exchange(recalled_, false) || !changed)
        Q_EMIT failed(inWindowWords(message));
}

void SweepModel::show(std::shared_ptr<const Scene> scene, const Choices& choices,
                      const std::optional<Point>& selection) {
    scene_ = std::move(scene);
    shownChoices_ = choices;
    selection_ = selection;
    if (unremembered_)
        rememberSoon_.start(1000);
    Q_EMIT sceneChanged();
    Q_EMIT selectionChanged();
}

std::vector<Warning> SweepModel::warnings() const {
    std::vector<Warning> all = sweepWarnings_;
    if (scene_ && !spansGroups(kind()))
        all.insert(all.end(), scene_->analysis().warnings.begin(), scene_->analysis().warnings.end());
    sortByGravity(all);
    return all;
}

FigureKind SweepModel::kind() const {
    return scene_ ? kindToDraw(*scene_, shownChoices_) : FigureKind::overview;
}

void SweepModel::select(const Point& at) {
    if (!scene_)
        return;
    picked_ = settingsOf(scene_->grid().sweep(), at);
    if (!scene_->grid().passesThrough(at))
        chosen(true);
    else if (std::exchange(selection_, at) != at)
        Q_EMIT selectionChanged();
}

} // namespace plateau::ui
