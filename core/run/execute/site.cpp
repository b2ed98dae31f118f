#include "core/run/execute/site.h"

#include "core/support/embedded.h"
#include "core/support/error.h"
#include "core/support/system.h"

#include <sys/resource.h>

namespace plateau {
namespace {

Invocation ownWorker() {
    const auto program = programFolder() / "plateau";
    if (!findProgram(program))
        throw Error("{} is missing; it runs the kernels, and must lie beside this program", program.string());
    return {{program, "worker"}};
}

/// The module that the script imports is written to `folder`, so that it always speaks this program's
/// protocol.
Invocation scriptWorker(const WorkerKind& kind, const std::filesystem::path& folder) {
    const auto python = findPython(std::filesystem::path(kind.script).filename());
    std::filesystem::create_directories(folder / "python/plateau");
    for (const auto& file : embeddedFiles())
        if (file.path.starts_with("python/plateau/"))
            writeFile(folder / file.path, file.text);
    const char* start = R"(import sys
if sys.version_info < (3, 10):
    sys.exit("scripts need Python 3.10 or later, and %s is older; set PLATEAU_PYTHON" % sys.executable)
sys.path[0] = sys.argv[1]; from plateau._server import main; main(*sys.argv[2:]))";
    return {{python, "-B", "-c", start, folder / "python", kind.script, kind.repository, kind.checkout},
            std::filesystem::path(kind.script).parent_path()};
}

class LocalLink final : public WorkerLink {
public:
    explicit LocalLink(const WorkerKind& kind)
        : process_(kind.script.empty() ? ownWorker() : scriptWorker(kind, module_.emplace().path()), true) {
        if (kind.lowPriority)
            setpriority(PRIO_PROCESS, static_cast<id_t>(process_.pid()), 15);
    }

    void send(const std::string& line) override { process_.send(line + "\n"); }

    bool read(int milliseconds, std::string& output, std::string& errors) override {
        const bool gotMore =
            process_.read(process_.outputClosed() ? std::min(milliseconds, 1) : milliseconds);
        output += std::exchange(process_.output, "");
        errors += std::exchange(process_.errors, "");
        return gotMore;
    }

    std::optional<Exit> poll() override { return process_.poll(); }
    void catchUp(const std::function<void()>& /*heartbeat*/) override {}

private:
    std::optional<TemporaryFolder> module_;
    Process process_;
};

class LocalSite final : public Site {
public:
    std::unique_ptr<WorkerLink> start(const WorkerKind& kind) override {
        return std::make_unique<LocalLink>(kind);
    }
    std::string host() const override { return hostName(); }
    unsigned cores() const override { return usableCores(); }
    std::string place(const std::string& file) override { return file; }
    std::string placeScript(const Plan& plan) override {
        return plan.spec().folder / plan.spec().kernel.source.text;
    }
};

} // namespace

std::unique_ptr<Site> localSite() {
    return std::make_unique<LocalSite>();
}

} // namespace plateau
