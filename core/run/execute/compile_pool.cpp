#include "core/run/execute/compile_pool.h"

#include "core/run/execute/worker_client.h"
#include "core/support/clock.h"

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
    Job& job = known_[unit];
    if (job.compiled) {
        results_.push_back({ticket, *job.compiled});
        return;
    }
    job.waiting.push_back(ticket);
    if (job.waiting.size() > 1)
        return;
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
            for (const auto ticket : job->waiting) {
                results_.push_back({ticket, compiled});
                compiled.code = {};
                compiled.ptx = {};
            }
            job->compiled = std::move(compiled);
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
