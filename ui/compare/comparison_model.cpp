#include "ui/compare/comparison_model.h"

#include "core/analysis/data/cell_names.h"
#include "core/store/reader.h"
#include "ui/common/strings.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

bool eitherRuns(const Both<std::shared_ptr<const Sweep>>& sweeps) {
    return std::ranges::any_of(
        sweeps, [](const auto& sweep) { return sweep && sweep->state == SweepState::running; });
}

/// The group of this title, else the one with most to worry about.
std::size_t groupToShow(const Comparison& comparison, const std::optional<std::string>& title) {
    const auto rank = [&](const GroupComparison& group) {
        return std::tuple(group.title == title, group.tally[Change::slower] + group.tally[Change::newlyFails],
                          group.tally[Change::faster], group.tally.paired);
    };
    return static_cast<std::size_t>(std::ranges::max_element(comparison.groups, {}, rank) -
                                    comparison.groups.begin());
}

std::vector<const ComparedCell*> changedCells(const GroupComparison& group) {
    std::vector<const ComparedCell*> cells;
    for (const Change change : {Change::newlyFails, Change::slower, Change::faster, Change::newlyWorks}) {
        const auto start = std::ssize(cells);
        for (const ComparedCell& cell : group.cells)
            if (cell.change == change)
                cells.push_back(&cell);
        std::ranges::stable_sort(cells.begin() + start, cells.end(), std::greater(),
                                 [](const ComparedCell* cell) {
                                     return cell->judgement ? std::abs(std::log(cell->judgement->ratio)) : 0;
                                 });
    }
    return cells;
}

} // namespace

ComparisonModel::ComparisonModel(QObject* parent) : QObject(parent) {
    tick_.setInterval(500);
    connect(&tick_, &QTimer::timeout, this, &ComparisonModel::poll);
}

ComparisonModel::~ComparisonModel() = default;

ComparisonModel::Loaded ComparisonModel::load(const Both<Origin>& origins, Loaded before) {
    for (const auto side : bothBuilds) {
        const Source& source = origins.at(side).source;
        auto& reader = before.readers.at(side);
        auto& sweep = before.sweeps.at(side);
        if (side == 1 && origins[0].isSameSweep(origins[1]) && source.build == origins[0].source.build &&
            origins[0].options == origins[1].options) {
            sweep = before.sweeps[0];
            continue;
        }
        if (source.isDatabase && !reader)
            reader = std::make_shared<SweepReader>(source.file, source.sweep);
        if (const bool grown = reader && reader->refresh(); grown || !sweep)
            sweep = reader && source.build.empty()
                        ? reader->snapshot()
                        : std::make_shared<const Sweep>(loadSource(source, origins.at(side).options));
    }
    return before;
}

void ComparisonModel::open(const Both<Origin>& origins) {
    close();
    origins_ = origins;
    opening_ = true;
    loading_.start([origins] { return load(origins, {}); },
                   [this](Loaded loaded) { take(std::move(loaded)); },
                   [this](const QString& message) {
                       opening_ = false;
                       show({.obstacle = Obstacle{message}});
                       Q_EMIT failed(message);
                   });
    Q_EMIT changed();
}

void ComparisonModel::close() {
    for (Jobs* jobs : {&loading_, &comparing_, &disassembling_, &diffing_})
        jobs->cancel();
    tick_.stop();
    origins_.reset();
    loaded_ = {};
    // The floor and the tolerance are the user's taste, and the rest belongs to the pair.
    options_ = {.view = {.tolerance = options_.view.tolerance}, .rule = {.floor = options_.rule.floor}};
    arrangement_ = {};
    groupTitle_.reset();
    picked_.clear();
    sourceDiffs_.clear();
    diffedBuilds_ = {};
    opening_ = false;
    show({});
}

void ComparisonModel::take(Loaded loaded) {
    opening_ = false;
    const bool fresh = loaded.sweeps != loaded_.sweeps;
    loaded_ = std::move(loaded);
    if (eitherRuns(loaded_.sweeps))
        tick_.start();
    else
        tick_.stop();
    if (fresh)
        compare(nullptr);
}

void ComparisonModel::poll() {
    if (loading_.busy() || comparing_.busy())
        return;
    loading_.start([origins = *origins_, before = loaded_] { return load(origins, before); },
                   [this](Loaded loaded) { take(std::move(loaded)); },
                   [this](const QString& message) {
                       tick_.stop();
                       Q_EMIT failed(message);
                   });
}

void ComparisonModel::compare(std::shared_ptr<const Comparison> kept) {
    if (!loaded_.sweeps[0])
        return;
    const auto work = [kept = std::move(kept), sweeps = loaded_.sweeps, options = options_,
                       title = groupTitle_, arrangement = arrangement_, picked = picked_]() -> Compared {
        try {
            const auto comparison =
                kept ? kept
                     : std::make_shared<const Comparison>(compareSweeps(sweeps[0], sweeps[1], options));
            const std::size_t index = groupToShow(*comparison, title);
            const GroupComparison& group = comparison->groups[index];
            const Point at = withSettings(group.grid(0).sweep(), group.focus().point, picked)
                                 .value_or(group.focus().point);
            return {.scene = std::make_shared<const ComparisonScene>(comparison, index, arrangement, at),
                    .selection = at,
                    .changes = changedCells(group)};
        } catch (const Refusal& refusal) {
            const bool early = eitherRuns(sweeps) && !refusal.remedies().force &&
                               refusal.remedies().pins.empty() &&
                               (sweeps[0] == sweeps[1] || refusal.remedies().ignore.empty());
            return {.obstacle = Obstacle{qs(refusal.reason()),
                                         early ? Refusal::Remedies() : refusal.remedies(), early}};
        }
    };
    comparing_.start(
        work,
        [this, picked = picked_](Compared compared) {
            show(std::move(compared));
            if (const auto at = scene_ && picked != picked_
                                    ? withSettings(scene_->grid(0).sweep(), selection_, picked_)
                                    : std::nullopt)
                select(*at);
        },
        [this](const QString& message) { show({.obstacle = Obstacle{message}}); });
}

void ComparisonModel::show(Compared compared) {
    scene_ = std::move(compared.scene);
    obstacle_ = std::move(compared.obstacle);
    changes_ = std::move(compared.changes);
    selection_ = std::move(compared.selection);
    if (scene_) {
        groupTitle_ = scene_->group().title;
        findSources();
    }
    Q_EMIT changed();
    Q_EMIT selectionChanged();
}

void ComparisonModel::findSources() {
    const GroupComparison& first = scene_->comparison().groups.front();
    const Both<std::string> builds{first.grid(0).group().build, first.grid(1).group().build};
    if (std::exchange(diffedBuilds_, builds) == builds)
        return;
    const auto take = [this](std::vector<SourceDiff> diffs) {
        sourceDiffs_ = std::move(diffs);
        Q_EMIT sourcesFound();
    };
    diffing_.start([comparison = scene_->sharedComparison()] { return diffSources(*comparison); }, take,
                   [take](const QString& /*message*/) { take({}); });
}

void ComparisonModel::setOptions(CompareOptions options) {
    if (options == options_)
        return;
    options_ = std::move(options);
    compare(nullptr);
}

void ComparisonModel::setGroup(std::size_t group) {
    if (!scene_)
        return;
    groupTitle_ = scene_->comparison().groups.at(group).title;
    compare(comparing_.busy() ? nullptr : scene_->sharedComparison());
}

void ComparisonModel::pin(const std::string& axis, const std::optional<Value>& value) {
    std::erase_if(options_.view.pins, [&](const Pin& pin) { return pin.name == axis; });
    std::erase_if(picked_, [&](const Pin& pin) { return pin.name == axis; });
    if (value)
        options_.view.pins.push_back({axis, *value});
    // Pinning changes which axes have most effect, and must not reshuffle the map under the user.
    const Arrangement now = scene_ ? scene_->geometry().arrangement() : arrangement_;
    showAxes({now.x, now.y, now.panels});
}

void ComparisonModel::setCollapse(Collapse collapse) {
    options_.view.collapse = collapse == Collapse::held ? std::nullopt : std::optional(collapse);
    compare(nullptr);
}

void ComparisonModel::setMetric(const std::string& metric) {
    options_.view.metric = metric;
    compare(nullptr);
}

void ComparisonModel::showAxes(std::vector<std::string> names) {
    std::erase(names, "");
    std::erase_if(options_.view.pins,
                  [&](const Pin& pin) { return std::ranges::count(names, pin.name) > 0; });
    // As --axes lists them, the first goes up.
    options_.view.axes = names;
    if (names.size() > 1)
        std::swap(options_.view.axes[0], options_.view.axes[1]);
    arrangement_ = Arrangement::fromAxes(options_.view.axes);
    compare(nullptr);
}

bool ComparisonModel::canSwap() const {
    return loaded_.sweeps[0] != loaded_.sweeps[1];
}

void ComparisonModel::swap() {
    if (!canSwap())
        return;
    // A poll under way would bring them back in the old order. It may also hold the readers, so those go too.
    loading_.cancel();
    loaded_.readers = {};
    std::swap((*origins_)[0], (*origins_)[1]);
    std::swap(loaded_.sweeps[0], loaded_.sweeps[1]);
    compare(nullptr);
}

void ComparisonModel::select(const Point& at) {
    if (!scene_)
        return;
    picked_ = settingsOf(scene_->grid(0).sweep(), at);
    if (!scene_->grid(0).passesThrough(at)) {
        compare(comparing_.busy() ? nullptr : scene_->sharedComparison());
        return;
    }
    selection_ = at;
    Q_EMIT selectionChanged();
}

void ComparisonModel::stepThroughChanges(int direction) {
    if (changes_.empty())
        return;
    const auto count = std::ssize(changes_);
    const auto at = picked_.empty() ? count : std::ranges::find(changes_, selectedCell()) - changes_.begin();
    const ComparedCell* next =
        changes_[at == count ? (direction > 0 ? 0 : count - 1) : (at + count + direction) % count];
    select(next->point);
}

void ComparisonModel::diffCode(const std::function<void(const CodeDiff&)>& done) {
    Both<std::filesystem::path> databases;
    Both<std::string> hashes;
    for (const auto side : bothBuilds) {
        if (const Source& source = origins_->at(side).source; source.isDatabase)
            databases.at(side) = source.file;
        if (const ComparedCell* cell = selectedCell())
            hashes.at(side) = scene_->group().factsOf(*cell, side).codeHash;
    }
    disassembling_.start([=] { return diffStoredCode(databases, hashes); }, done,
                         [done](const QString& message) { done({message.toStdString()}); });
}

} // namespace plateau::ui
