#pragma once

#include "core/worker/argument_buffers.h"

#include <functional>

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
    protocol::Outcome check(const Launch& launch, bool explain);
    protocol::Outcome sample(const Launch& launch);

private:
    struct Loaded {
        std::unique_ptr<Kernel> kernel;
        bool warmedUp = false;
    };

    ArgumentBuffers& buffers();
    Loaded& load(const Launch& launch);
    void runOnce(Loaded& loaded, const Launch& launch);
    void runReference();
    std::optional<double> timeOnce(Kernel& kernel, const Launch& launch);

    Device& device_;
    CodeSource obtain_;
    Announcer announce_;
    Problem problem_;
    std::optional<ArgumentBuffers> buffers_;
    /// By unit and copy.
    std::map<std::pair<CompileUnit, int>, Loaded> loaded_;
    bool clocksAreUp_ = false;
};

} // namespace plateau
