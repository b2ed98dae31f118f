#include "ui/models/workspace.h"

#include "core/compare/comparison.h"
#include "core/spec/load.h"
#include "ui/common/strings.h"
#include "ui/models/memory.h"

#include <algorithm>

namespace plateau::ui {

Workspace::Workspace(const std::filesystem::path& database, QObject* parent)
    : QObject(parent), database_(fullPath(database)) {
    library_.watch(database_);
    connect(&library_, &Library::failed, this, &Workspace::failed);
    connect(&model_, &SweepModel::failed, this, &Workspace::failed);
    connect(&insights_, &Insights::failed, this, &Workspace::failed);
    connect(&model_, &SweepModel::opened, this, [this] {
        listOpenedFile();
        mayPair_ = true;
        pairTwoBuilds();
    });
    connect(&model_, &SweepModel::sceneChanged, this, &Workspace::pairTwoBuilds);
    connect(&model_, &SweepModel::openFailed, this, [this](const Origin& origin, const QString& message) {
        library_.dropUnread(origin);
        stopComparing();
        std::error_code ignored;
        if (!origin.source.isDatabase && std::filesystem::is_regular_file(origin.source.file, ignored))
            Q_EMIT unreadable(origin, message);
        else
            Q_EMIT failed(message);
    });
    connect(&runner_, &Runner::stored, this, [this] {
        library_.watch(runner_.origin().source.file);
        if (!model_.origin() || !model_.origin()->isSameSweep(runner_.origin()))
            show(runner_.origin());
    });
    connect(&runner_, &Runner::ended, this, [this](const QString& problem) {
        library_.refresh();
        model_.poll();
        if (!problem.isEmpty())
            Q_EMIT failed(problem);
    });
    connect(&runner_, &Runner::devicesFound, this, [this] {
        if (std::exchange(exampleWanted_, false))
            runExample();
    });
}

Jobs::Failed Workspace::reportFailure() {
    return [this](const QString& message) { Q_EMIT failed(message); };
}

void Workspace::open(const std::vector<std::string>& sources, const ImportOptions& options, Opening opening) {
    finding_.start(
        [sources, options] {
            std::vector<Origin> origins;
            for (const auto& text : sources) {
                origins.push_back({parseSource(text), options});
                origins.back().source.file = fullPath(origins.back().source.file);
            }
            return origins;
        },
        [this, opening](const std::vector<Origin>& origins) { list(origins, opening); }, reportFailure());
}

void Workspace::list(const std::vector<Origin>& origins, Opening opening) {
    // Each file goes to the top of the list, so the last is added first.
    for (const Origin& origin : std::vector(origins.rbegin(), origins.rend())) {
        if (origin.source.isDatabase)
            library_.watch(origin.source.file);
        else if (!library_.find(origin).isValid())
            library_.addFile(origin, {.name = origin.source.file.stem()});
    }
    if (origins.empty())
        return;
    if (opening == Opening::compareWithShown && model_.origin()) {
        compare(*model_.origin(), origins.front());
    } else if (opening == Opening::compareTwo) {
        compare(origins.front(), origins.back());
    } else {
        show(origins.front());
        if (origins.size() == 2)
            Q_EMIT openedTwo(origins.front(), origins.back());
    }
}

void Workspace::show(const Origin& origin) {
    model_.open(origin);
    stopComparing();
}

void Workspace::compare(const Origin& first, const Origin& second) {
    pair_ = std::array{first, second};
    if (!model_.origin() || !model_.origin()->isSameSweep(pair_->front()) || model_.loading())
        model_.open(pair_->front());
    Q_EMIT pairChanged();
}

void Workspace::stopComparing() {
    mayPair_ = false;
    if (std::exchange(pair_, std::nullopt))
        Q_EMIT pairChanged();
}

bool Workspace::hasTwoBuilds() const {
    return model_.table() && hasTwoSides(model_.table()->sweep());
}

void Workspace::pairTwoBuilds() {
    if (mayPair_ && !pair_ && !model_.loading() && hasTwoBuilds())
        compare(*model_.origin(), *model_.origin());
}

void Workspace::showNewestWhenEmpty() {
    connect(&library_, &Library::listed, this, [this] {
        if (library_.rowCount() == 0 || model_.origin() || model_.loading() || finding_.busy() ||
            runner_.running())
            return;
        // Once only: a sweep that cannot be read would otherwise be tried for ever.
        if (library_.origin(0).source.isDatabase && !std::exchange(triedNewest_, true))
            model_.open(library_.origin(0));
    });
}

void Workspace::listOpenedFile() {
    if (model_.origin()->source.file != database_)
        noteRecentFile(model_.origin()->source.file);
    if (model_.origin()->source.isDatabase)
        return;
    const ConfigurationTable& table = *model_.table();
    library_.addFile(*model_.origin(),
                     {.name = table.sweep().name,
                      .device = table.groups().empty() ? "" : table.groups().front().group.device,
                      .configurations = table.configurations(),
                      .measured = table.configurations() - table.failed()});
}

void Workspace::start(RunOptions options) {
    options.profileOnGpu = true;
    if (runner_.running())
        Q_EMIT failed("A sweep is already running in this window. Stop it, or wait until it ends.");
    else
        runner_.start(std::move(options));
}

void Workspace::run(const std::string& spec) {
    if (spec != "auto") {
        preparing_.start([spec] { return loadSpec(spec); },
                         [this](const Spec& loaded) {
                             start({.request = {.spec = loaded.origin}, .database = database_});
                         },
                         reportFailure());
    } else if (runner_.devices()) {
        runExample();
    } else {
        exampleWanted_ = true;
        runner_.findDevices();
        Q_EMIT done("Looking for a GPU…");
    }
}

void Workspace::runExample() {
    const Devices& devices = *runner_.devices();
    run(devices.gpus.empty() ? "gemm-cpu" : "gemm");
    if (devices.gpus.empty())
        Q_EMIT noted("This example, gemm-cpu, uses the processor because no GPU is usable: " +
                     qs(devices.gpuProblem));
    else
        Q_EMIT done("Sweeping gemm, since this machine has a GPU: " + qs(devices.gpus.front()));
}

} // namespace plateau::ui
