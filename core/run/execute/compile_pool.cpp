#include "core/run/execute/compile_pool.h"

#include "core/run/execute/worker_client.h"
#include "core/support/clock.h"

#include <algorithm>
#include <utility>

namespace plateau {
namespace {

protocol::Compiled compileIn(std::optional<WorkerClient>& worker, Site& site, const CompileUnit& unit,
                             const std::stop_token& stop) {
    if (!worker) {
        worker.emplace(
            [stop] {
                if (stop.stop_requested())
                    throw Stopped();
            },
            site, WorkerKind{.lowPriority = true});
    }
    try {
        return worker->call<protocol::Compiled>(protocol::Compile{unit});
    } catch (const WorkerLost& lost) {
        worker.reset();
        return {.log = fmt::format("error: the compiler {}: {}\n{}", statusName(lost.status), lost.what(),
                                   lost.log)};
    }
}

} // namespace

CompilePool::~CompilePool() {
    for (auto& thread : threads_)
        thread.request_stop(); // All first, so that they end side by side.
}

void CompilePool::submit(std::size_t ticket, const CompileUnit& unit) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, isNew] = known_.try_emplace(unit);
    entry->second.waiting.push_back(ticket);
    if (isNew)
        enqueue(entry->second, unit);
    else if (entry->second.compiled)
        deliver(entry->second);
}

void CompilePool::hurry(const CompileUnit& unit) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, isNew] = known_.try_emplace(unit);
    if (isNew)
        enqueue(entry->second, unit);
    std::stable_partition(queue_.begin(), queue_.end(),
                          [job = &entry->second](const auto& queued) { return queued.first == job; });
}

protocol::Compiled CompilePool::await(const CompileUnit& unit, const std::function<void()>& heartbeat) {
    for (;; heartbeat()) {
        std::unique_lock lock(mutex_);
        const Job& job = known_.at(unit);
        changed_.wait_for(lock, std::chrono::milliseconds(20), [&] { return failure_ || job.compiled; });
        if (failure_)
            std::rethrow_exception(failure_);
        if (job.compiled)
            return *job.compiled;
    }
}

void CompilePool::deliver(Job& job) {
    for (const auto ticket : std::exchange(job.waiting, {})) {
        results_.push_back({ticket, *job.compiled});
        job.compiled->code = std::string();
        job.compiled->ptx = std::string();
        job.compiled->inputs.clear();
    }
}

void CompilePool::enqueue(Job& job, const CompileUnit& unit) {
    queue_.emplace_back(&job, unit);
    ++tally_.unfinished;
    if (threads_.size() < std::min<std::size_t>(jobs_, tally_.unfinished))
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    changed_.notify_all();
}

std::optional<CompilePool::Result> CompilePool::take(std::chrono::milliseconds wait) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, wait, [this] { return failure_ || !results_.empty(); });
    if (failure_)
        std::rethrow_exception(failure_);
    if (results_.empty())
        return std::nullopt;
    Result result = std::move(results_.front());
    results_.pop_front();
    return result;
}

bool CompilePool::waitUntilIdle(std::chrono::milliseconds wait) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, wait, [this] { return failure_ || tally_.unfinished == 0; });
}

CompilePool::Tally CompilePool::tally() const {
    const std::scoped_lock lock(mutex_);
    return tally_;
}

void CompilePool::work(const std::stop_token& stop) {
    std::optional<WorkerClient> worker;
    try {
        while (true) {
            std::unique_lock lock(mutex_);
            if (!changed_.wait(lock, stop, [this] { return !queue_.empty(); }))
                return;
            const auto [job, unit] = std::move(queue_.front());
            queue_.pop_front();
            lock.unlock();
            const Stopwatch stopwatch;
            protocol::Compiled compiled = compileIn(worker, site_, unit, stop);
            lock.lock();
            ++(compiled.cached ? tally_.cached : tally_.compiled);
            tally_.seconds += stopwatch.seconds();
            job->compiled = std::move(compiled);
            deliver(*job);
            --tally_.unfinished;
            changed_.notify_all();
        }
    } catch (const std::exception&) {
        const std::scoped_lock lock(mutex_);
        failure_ = std::current_exception();
        changed_.notify_all();
    }
}

} // namespace plateau
