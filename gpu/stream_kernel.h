#pragma once

#include "gpu/context.h"

namespace plateau::gpu {

/// Anything that queues its work on the context's stream.
class StreamKernel : public Kernel {
public:
    explicit StreamKernel(Context& context) : context_(context) {}

    void enqueue(const Launch& launch, void** arguments) override = 0;

    void run(const Launch& launch, void** arguments) final {
        enqueue(launch, arguments);
        context_.wait();
    }

    std::optional<double> time(const Launch& launch, void** arguments) final {
        // Once can be a busy host. Twice running is a launcher that waits for the card, or a profiler that
        // does.
        const auto timing = context_.time([&] { enqueue(launch, arguments); }, gateFailures_ < 2);
        if (timing.gateGaveUp) {
            ++gateFailures_;
            return std::nullopt;
        }
        gateFailures_ = gateFailures_ < 2 ? 0 : gateFailures_;
        return timing.ms;
    }

protected:
    Context& context() const { return context_; }

private:
    Context& context_;
    int gateFailures_ = 0;
};

} // namespace plateau::gpu
