#pragma once

#include "core/support/files.h"

#include <QObject>

#include <functional>
#include <memory>
#include <vector>

namespace plateau::test {

/// The base of every class of window tests. Each has a header named *_tests.h, and registers itself there.
/// Test names are unique across classes, so that `plateau-ui-tests NAME` runs any of them.
class Fixture : public QObject {
    Q_OBJECT

protected:
    std::filesystem::path scratch(const std::string& name) const { return folder_->path() / name; }

private Q_SLOTS:
    void init();
    void cleanup();

private:
    /// Holds the test's database, cache and settings.
    std::unique_ptr<TemporaryFolder> folder_;
};

std::vector<std::function<std::unique_ptr<Fixture>()>>& testClasses();

template <typename Tests>
bool registerTests() {
    testClasses().emplace_back([] { return std::make_unique<Tests>(); });
    return true;
}

} // namespace plateau::test
