#pragma once

#include "core/run/execute/devices.h"
#include "core/run/run.h"
#include "ui/models/jobs.h"
#include "ui/models/origin.h"

#include <thread>

namespace plateau::ui {

/// Runs one sweep at a time on a thread of its own. Rows reach the window through the database.
/// Destroying it stops the sweep, which can be resumed later.
class Runner : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// Asks in the background, unless they are this machine's and it knows them; `devicesFound` follows.
    void findDevices(const Placement& place = {});
    const std::optional<Devices>& devices() const { return devices_; }

    /// Only while none is running.
    void start(RunOptions options);
    void stop();
    bool running() const { return running_; }
    bool stopping() const { return running_ && thread_.get_stop_token().stop_requested(); }

    /// Of the present or the last sweep.
    const std::string& name() const { return name_; }
    const Progress& progress() const { return progress_; }
    Origin origin() const { return Origin::stored(database_, progress_.sweep); }

Q_SIGNALS:
    void devicesFound();
    void changed();
    /// The sweep is in its database, and `origin` names it.
    void stored();
    /// `problem` is empty where it ran to its end or was stopped.
    void ended(const QString& problem);

private:
    void report(const Progress& progress);

    std::string host_;
    std::optional<Devices> devices_;
    std::string name_;
    std::filesystem::path database_;
    Progress progress_;
    bool running_ = false;
    Jobs search_;
    Mailbox mailbox_;
    std::jthread thread_;
};

} // namespace plateau::ui
