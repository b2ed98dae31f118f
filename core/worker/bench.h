#pragma once

#include "core/worker/argument_buffers.h"

#include <functional>
#include <utility>

namespace plateau {

/// Checks and times launches on one shape, in the same way on every device. Failures are thrown as
/// CellFailure.
class Bench {
public:
    using CodeSource = std::function<CachedBinary(const CompileUnit&)>;
    /// Called with true just before the user's code runs, and with false after.
    using Announcer = std::function<void(bool)>;

    Bench(Device& device, CodeSource obtain, Announcer announce);

    protocol::Outcome prepare(const Problem& problem);
    protocol::Outcome describe(const Launch& launch);
    protocol::Outcome check(const protocol::Check& request);
    protocol::Outcome sample(const Launch& launch);
    protocol::Outcome profile(const protocol::Profile& request);
    void endProfile() { profiler_.reset(); }
    protocol::Outcome trace(const Launch& launch);
    protocol::Outcome burst(const protocol::Burst& request);
    /// What the code that was loaded since the last call had been built from.
    Inputs takeInputs() { return std::exchange(inputs_, {}); }

private:
    struct Loaded {
        std::unique_ptr<Kernel> kernel;
        bool warmedUp = false;
    };

    ArgumentBuffers& buffers();
    Loaded& load(const Launch& launch);
    void runOnce(Loaded& loaded, const Launch& launch);
    Loaded& warmedUp(const Launch& launch);
    /// Puts the buffers and the cache as a timed launch finds them, and returns its arguments.
    void** restore(Kernel& kernel, const Launch& launch);
    /// Returns the tolerances in words.
    std::string runReference(bool second);
    std::string adoptOutputs(bool second);
    std::string adoptReferences();
    void checkSecondInput(Loaded& loaded, const Launch& launch);
    protocol::Outcome measure(Loaded& loaded, const Launch& launch);
    std::optional<double> timeOnce(Kernel& kernel, const Launch& launch);

    Device& device_;
    CodeSource obtain_;
    Announcer announce_;
    Problem problem_;
    std::optional<ArgumentBuffers> buffers_;
    /// By unit and copy.
    std::map<std::pair<CompileUnit, int>, Loaded> loaded_;
    /// The time of the latest check's second launch, where that can serve as its cell's first sample.
    std::optional<std::pair<Launch, protocol::Outcome>> timedInCheck_;
    Inputs inputs_;
    std::unique_ptr<Profiler> profiler_;
    bool clocksAreUp_ = false;
};

} // namespace plateau
