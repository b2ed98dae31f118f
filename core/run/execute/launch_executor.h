#pragma once

#include "core/run/execute/backends.h"
#include "core/run/execute/build_record.h"
#include "core/run/execute/measuring_worker.h"
#include <random>

namespace plateau {

/// What kernels and scripts have in common: a worker checks and times single launches on data that it keeps.
class LaunchExecutor : public Executor {
public:
    Abilities abilities() const override { return context_.plan().spec().can(); }
    protocol::Lock locks() override { return {.exclusive = {workerOf(0).device().id}}; }
    std::size_t lookahead() const override;
    std::size_t width() const override;
    ExecutorFacts setUp() override;
    Group groupOf(std::size_t variant, std::size_t shape) override;
    void beginShape(std::size_t shape) override;
    void crossCheck(std::size_t shape) override;
    TrialResult check(Trial& trial) override;
    std::vector<TrialResult> sample(const std::vector<Trial*>& trials) override;
    bool runsAlike(const Trial& one, const Trial& other) override;
    std::vector<Build> amendedBuilds() override { return takeChanges(records_); }

    // These are for a trial of the present shape, and throw Error where the device cannot do it.
    protocol::Outcome profile(const Trial& trial, const std::vector<std::string>& names);
    /// Must come before anything more is timed.
    void endProfile();
    protocol::Outcome burst(const Trial& trial, double seconds);
    protocol::Outcome trace(const Trial& trial);

    const protocol::DeviceFacts& device() const { return firstWorker().device(); }
    bool isOnCard() const { return abilities().needsGpu || device().gpu; }
    /// The one whose data the workers have.
    std::optional<std::size_t> presentShape() const { return shape_; }
    /// Ends the workers, which frees the card. Nothing may follow but `finish`.
    void dropWorkers();

protected:
    explicit LaunchExecutor(const ExecutorContext& context) : context_(context) {}

    /// The first serves every variant, unless a second is added for the second build.
    MeasuringWorker& addWorker(const WorkerKind& kind, MeasuringWorker::Greeting greeting = {});
    MeasuringWorker& workerOf(std::size_t variant) {
        return variant == 1 ? workers_.back() : workers_.front();
    }
    const MeasuringWorker& firstWorker() const { return workers_.front(); }
    /// For a program, whose data go when it goes on.
    void leaveShape() { shape_.reset(); }
    /// Whether the cells of the present shape have a majority to be held against.
    bool hasMajority(std::size_t build) const { return !agreement_.at(build).empty(); }
    /// The launches that vote on the right result; none where there is a reference.
    std::vector<Launch> panelFor(std::size_t worker, std::size_t shape);
    Launch launchOf(const Trial& trial);
    virtual Launch baselineLaunch(const Trial& trial) = 0;
    /// Where the first or the second build's workers find the spec's folder.
    virtual std::filesystem::path folderOf(std::size_t variant) const = 0;
    /// What each of the one or two builds is seen to read before anything is measured.
    virtual std::vector<Inputs> firstInputs() = 0;
    /// Its version. It comes after `firstInputs`.
    virtual std::string compilerOf(std::size_t variant);
    /// Comes before these are run out of turn.
    virtual void hurry(const std::vector<Launch>& launches, std::size_t shape) = 0;
    BuildRecord& recordOf(std::size_t variant) { return records_.at(variant % 2); }
    Trial baselineTrial(std::size_t shape, std::size_t place, const std::string& name) const;
    /// Takes note of what the compiler made of it.
    void adopt(Trial& trial, const protocol::Compiled& compiled);

    ExecutorContext context_;
    /// As Problem has it.
    std::string run_ = std::to_string(std::random_device()());

private:
    void fitToDevice();
    void checkSameBuffers() const;
    Problem problemFor(std::size_t worker, std::size_t shape);
    void findPeer(std::size_t worker, std::size_t shape, const std::vector<Launch>& panel);
    /// Throws Error where what the variant's worker has loaded is not the sweep's build.
    void admitInputs(std::size_t variant);

    protocol::Outcome ask(const Trial& trial, const protocol::Message& request);

    std::deque<MeasuringWorker> workers_;
    std::optional<std::size_t> shape_;
    /// The worker that holds the counters, which only one can.
    MeasuringWorker* profiling_ = nullptr;
    std::deque<BuildRecord> records_;
    /// For each worker, on the present shape: how many cells agreed with its peer, or "" where it has none.
    std::array<std::string, 2> agreement_;
    std::array<std::string, 2> dissent_;
};

} // namespace plateau
