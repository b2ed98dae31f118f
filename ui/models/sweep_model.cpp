#include "ui/models/sweep_model.h"

#include "core/analysis/cell_names.h"
#include "core/analysis/warnings.h"
#include "core/store/reader.h"

#include <algorithm>

namespace plateau::ui {
namespace {

constexpr int liveTickMs = 250;
/// A finished sweep can still be resumed by another process.
constexpr int idleTickMs = 1500;

std::size_t largestGroup(const Digest& digest) {
    const auto size = [](const GroupDigest& group) { return group.configurations.size(); };
    return static_cast<std::size_t>(std::ranges::max_element(digest.groups(), {}, size) -
                                    digest.groups().begin());
}

} // namespace

SweepModel::SweepModel(QObject* parent) : QObject(parent) {
    connect(&tick_, &QTimer::timeout, this, &SweepModel::poll);
}

SweepModel::Loaded SweepModel::load(const Origin& origin) {
    Loaded loaded;
    std::shared_ptr<const Sweep> sweep;
    if (origin.source.isDatabase && origin.source.build.empty()) {
        loaded.reader = std::make_shared<SweepReader>(origin.source.file, origin.source.sweep);
        loaded.reader->refresh();
        sweep = loaded.reader->snapshot();
    } else {
        sweep = std::make_shared<const Sweep>(loadSource(origin.source, origin.options));
    }
    loaded.digest = std::make_shared<const Digest>(sweep);
    loaded.warnings = sweepWarnings(*loaded.digest);
    return loaded;
}

void SweepModel::open(const Origin& origin) {
    opening_ = true;
    Q_EMIT loadingChanged();
    loading_.start([origin] { return load(origin); },
                   [this, origin](Loaded loaded) {
                       origin_ = origin;
                       if (origin.source.isDatabase)
                           origin_->source.sweep = loaded.digest->sweep().id;
                       // Tolerance and colouring are habits of the user; the rest belongs to one sweep.
                       choices_ = {.view = {.tolerance = choices_.view.tolerance},
                                   .colouring = choices_.colouring};
                       shownChoices_ = choices_;
                       picked_.clear();
                       opening_ = false;
                       take(std::move(loaded));
                       Q_EMIT opened();
                       Q_EMIT loadingChanged();
                   },
                   [this, origin](const QString& message) {
                       opening_ = false;
                       Q_EMIT loadingChanged();
                       Q_EMIT openFailed(origin, message);
                   });
}

void SweepModel::poll() {
    if (!reader_ || loading_.busy() || reading_.busy())
        return;
    loading_.start(
        [reader = reader_, behind = std::exchange(behind_, true)] {
            Loaded loaded{.reader = reader};
            if (reader->refresh() || behind) {
                loaded.digest = std::make_shared<const Digest>(reader->snapshot());
                loaded.warnings = sweepWarnings(*loaded.digest);
            }
            return loaded;
        },
        [this](Loaded loaded) { take(std::move(loaded)); },
        [this](const QString& message) {
            tick_.stop();
            Q_EMIT failed(message);
        });
}

void SweepModel::take(Loaded loaded) {
    behind_ = false;
    if (!loaded.digest)
        return;
    reader_ = std::move(loaded.reader);
    digest_ = std::move(loaded.digest);
    sweepWarnings_ = std::move(loaded.warnings);
    tick_.start(digest_->sweep().state == SweepState::running ? liveTickMs : idleTickMs);
    read(true);
}

void SweepModel::read(bool regrid) {
    regrid_ = regrid_ || regrid;
    if (!digest_)
        return;
    if (digest_->groups().empty()) {
        reading_.cancel();
        show(nullptr);
        return;
    }
    reading_.start(
        [digest = digest_, choices = choices_,
         kept = regrid_ || !scene_ ? nullptr : scene_->analysis().grid] {
            const std::size_t group =
                std::min(choices.group.value_or(largestGroup(*digest)), digest->groups().size() - 1);
            auto grid = kept ? kept : std::make_shared<const Grid>(digest, group, choices.view);
            return std::make_shared<const Scene>(analyse(std::move(grid), choices.view.tolerance),
                                                 choices.arrangement, choices.colouring);
        },
        [this](std::shared_ptr<const Scene> scene) { show(std::move(scene)); },
        [this](const QString& message) {
            choices_ = shownChoices_;
            show(scene_ && &scene_->grid().digest() == digest_.get() ? scene_ : nullptr);
            Q_EMIT failed(message);
        });
}

void SweepModel::show(std::shared_ptr<const Scene> scene) {
    scene_ = std::move(scene);
    shownChoices_ = choices_;
    regrid_ = false;
    selected_ = scene_ && !picked_.empty() ? scene_->find(picked_) : std::nullopt;
    if (scene_ && !selected_)
        selected_ = scene_->focus();
    Q_EMIT sceneChanged();
    Q_EMIT selectionChanged();
}

std::vector<Warning> SweepModel::warnings() const {
    std::vector<Warning> all = sweepWarnings_;
    if (scene_)
        all.insert(all.end(), scene_->analysis().warnings.begin(), scene_->analysis().warnings.end());
    return all;
}

void SweepModel::setTolerance(double tolerance) {
    choices_.view.tolerance = tolerance;
    read(false);
}

void SweepModel::setColouring(Colouring colouring) {
    choices_.colouring = colouring;
    read(false);
}

void SweepModel::setCollapse(Collapse collapse) {
    choices_.view.collapse = collapse;
    read(true);
}

void SweepModel::setMetric(const std::string& metric) {
    choices_.view.metric = metric;
    read(true);
}

void SweepModel::setGroup(std::size_t group) {
    // Another group may have other axes and metrics.
    choices_ = {.view = {.collapse = choices_.view.collapse, .tolerance = choices_.view.tolerance},
                .colouring = choices_.colouring,
                .group = group};
    read(true);
}

void SweepModel::placeAxis(AxisPlace place, const std::string& axis) {
    if (!scene_)
        return;
    const Arrangement now = scene_->arrangement();
    std::vector<std::string> names{now.x, now.y, now.panels};
    std::string& target = names[static_cast<std::size_t>(place)];
    if (const auto other = std::ranges::find(names, axis); other != names.end() && !axis.empty())
        std::swap(*other, target);
    else
        target = axis;
    std::erase(names, "");

    // The grid keeps the sweep's order of axes, so that a tile has one name however the map is turned.
    choices_.view.axes = axisNames(digest_->sweep().axes);
    std::erase_if(choices_.view.axes, [&](const auto& name) { return std::ranges::count(names, name) == 0; });
    std::erase_if(choices_.view.pins, [&](const Pin& pin) { return pin.name == axis; });
    names.resize(maxGridAxes);
    choices_.arrangement = {names[0], names[1], names[2]};
    read(true);
}

void SweepModel::pin(const std::string& axis, const std::optional<Value>& value) {
    if (!scene_)
        return;
    std::erase_if(choices_.view.pins, [&](const Pin& pin) { return pin.name == axis; });
    if (value)
        choices_.view.pins.push_back({axis, *value});
    // Pinning changes which axes have most effect, and must not reshuffle the map under the user.
    choices_.view.axes.clear();
    for (const GridAxis& shown : scene_->grid().axes())
        choices_.view.axes.push_back(shown.name);
    choices_.arrangement = scene_->arrangement();
    read(true);
}

void SweepModel::select(std::size_t cell) {
    if (!scene_ || cell >= scene_->grid().size())
        return;
    picked_ = cellSettings(scene_->grid(), cell);
    if (std::exchange(selected_, cell) != cell)
        Q_EMIT selectionChanged();
}

} // namespace plateau::ui
