#pragma once

#include "core/run/execute/backends.h"
#include "core/run/execute/binary_ledger.h"
#include "core/run/execute/command_inputs.h"
#include "core/run/execute/command_results.h"
#include "core/run/execute/worker_client.h"

namespace plateau {

/// A sample is one build and run of the user's command, and brings a row for each line that it prints.
class CommandExecutor final : public Executor {
public:
    explicit CommandExecutor(const ExecutorContext& context);

    Abilities abilities() const override { return context_.plan().spec().can(); }
    protocol::Lock locks() override;
    ExecutorFacts setUp() override;
    Group groupOf(std::size_t variant, std::size_t shape) override;
    void beginShape(std::size_t shape) override;
    std::vector<TrialResult> sample(const std::vector<Trial*>& trials) override;

    std::vector<Build> amendedBuilds() override { return takeChanges(records_); }

private:
    struct Variant {
        CommandResults results;

        bool hasRun = false;
    };

    std::string visibleCard() const;
    void checkSameFiles(const Spec& spec, const std::map<std::string, std::string>& parts);
    void checkSameProgram(std::size_t variant);
    std::string buildKey(const Trial& trial) const;
    BinaryLedger& ledgerOf(std::size_t variant) { return ledgers_[&context_.plan(variant)]; }
    WorkerClient& worker();
    protocol::CommandRun execute(const Trial& trial, const std::vector<std::string>& words,
                                 const std::string& pattern);
    TrialResult run(Trial& trial);
    TrialResult buildAndRun(Trial& trial, std::vector<std::string>& printed);
    void judgeBinary(Trial& trial, const std::string& path, const protocol::FileFacts& before,
                     TrialResult& result);

    ExecutorContext context_;
    std::deque<Variant> variants_;
    /// Of the first build, which is the control too, and of the second.
    std::deque<BuildRecord> records_;
    CommandInputs inputs_;
    std::vector<std::string> watched_;
    /// A control builds in the first build's folder.
    std::map<const Plan*, BinaryLedger> ledgers_;
    std::optional<WorkerClient> worker_;
    bool programChecked_ = false;
    bool binarySeen_ = false;
};

} // namespace plateau
