#pragma once

#include "core/run/execute/backends.h"
#include "core/run/execute/worker_client.h"

#include <set>

namespace plateau {

/// One build's identity, with every file that it is seen to read. A file must stay as it was first seen, so
/// that a sweep never holds two builds under one hash.
class BuildRecord {
public:
    /// `folder` is the spec's, where its workers run. The hash covers the parts and `inputs`. In a sweep that
    /// is resumed, the build keeps its hash and its name if nothing is found to have changed.
    BuildRecord(const ExecutorContext& context, std::size_t variant, std::filesystem::path folder,
                std::map<std::string, std::string> parts, const Inputs& inputs);

    const Build& build() const { return build_; }
    /// Throws Error where a file was edited, or where a revision would run code that is not its own.
    void admit(const Inputs& inputs);
    /// The same for the spec's .npy files.
    void checkData() const;
    /// As it was first seen; empty if it has not been.
    std::string hashOf(const std::string& path) const;
    /// Whether it is in the build's hash.
    bool isFixed(const std::string& path) const;
    /// For a file that turns out to be no input.
    void forget(const std::string& path);
    /// Whether the label or the parts have changed since the last call.
    bool takeChange() { return std::exchange(changed_, false); }

private:
    const Spec& spec() const { return context_.plan(variant_).spec(); }
    std::string nameOf(const std::string& path) const;
    std::string pathOf(const std::string& name) const;
    bool isInstalled(const std::string& path) const;
    Inputs hashed(Inputs inputs);
    void checkRevision(const std::string& path, const std::string& hash) const;
    void addData();
    void continueFrom(const Build& earlier);
    void chooseLabel();

    ExecutorContext context_;
    std::size_t variant_;
    std::filesystem::path folder_;
    Build build_;
    std::optional<WorkingTree> tree_;
    /// Whether its label is left to the commit.
    bool namedByCommit_ = false;
    bool changed_ = false;
    Inputs known_;
    Inputs data_;
    std::optional<WorkerClient> hasher_;
};

/// The builds that have changed since the last call.
std::vector<Build> takeChanges(std::deque<BuildRecord>& records);

} // namespace plateau
