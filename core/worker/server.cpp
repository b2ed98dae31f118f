#include "core/worker/server.h"

#include "core/support/hash.h"
#include "core/support/packing.h"
#include "core/support/system.h"
#include "core/support/text.h"
#include "core/worker/bench.h"
#include "core/worker/command_runner.h"
#include "core/worker/compile/machine_code.h"
#include "core/worker/file_watcher.h"
#include "core/worker/locks.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace plateau {
namespace {

/// The standard streams, moved out of the reach of kernels and libraries that print or read.
class Channel {
public:
    Channel()
        : requests_(fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r"), fclose),
          replies_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
        if (!requests_ || !replies_)
            throw Error("a worker needs standard input and output");
        const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
        dup2(nothing.get(), STDIN_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        // Nobody reads the replies once the runner is gone, however it went. A kernel may be hanging just
        // then.
        std::thread([fd = replies_.get()] {
            pollfd watched{fd, 0, 0};
            while (poll(&watched, 1, -1) <= 0) {
            }
            if ((watched.revents & POLLNVAL) == 0)
                abandon();
        }).detach();
    }

    std::optional<std::string> receive() {
        char* text = nullptr;
        std::size_t capacity = 0;
        const auto length = getline(&text, &capacity, requests_.get());
        const std::unique_ptr<char, void (*)(void*)> owner(text, free);
        return length < 0 ? std::nullopt : std::optional(std::string(text, static_cast<std::size_t>(length)));
    }

    void send(const protocol::Message& message) {
        if (!writeAll(replies_.get(), protocol::encode(message) + "\n"))
            abandon();
    }

    /// Ends at once: a kernel's destructors or a poisoned context could hang an orderly exit.
    [[noreturn]] static void abandon() {
        if (getsid(0) == getpid())
            killSession(getpid());
        _exit(0);
    }

private:
    std::unique_ptr<FILE, int (*)(FILE*)> requests_;
    Descriptor replies_;
};

protocol::Compiled compiledOf(const CachedBinary& entry) {
    const Binary& binary = entry.binary;
    const auto packed = [](const std::string& bytes) {
        return bytes.empty() ? "" : toHex(compressBytes(bytes));
    };
    const bool ok = !binary.code.empty();
    const std::string& kept = binary.object.empty() ? binary.code : binary.object;
    return {.ok = ok,
            .log = binary.log,
            .codeHash = ok && binary.codeHash.empty() ? machineCodeHash(binary.code) : binary.codeHash,
            .ms = entry.compileMs,
            .cached = entry.found,
            .code = packed(kept),
            .ptx = packed(binary.ptx),
            .inputs = entry.inputs,
            .symbols = binary.symbols,
            .compiler = binary.compiler,
            .prefersCompany = binary.prefersCompany,
            .isCubin = isCubin(kept),
            .resources = resourcesIn(binary.log, binary.symbols)};
}

class Server {
public:
    Server(const GpuBackend& gpu, Channel& channel) : gpu_(gpu), channel_(channel) {}

    protocol::Message operator()(const protocol::Hello& /*hello*/) { return protocol::Hello{}; }

    protocol::Message operator()(const protocol::ListDevices& /*request*/) {
        protocol::DeviceList list{.cpu = processorModel()};
        try {
            auto cards = gpu_.listCards();
            compiler(CompilerKind::nvrtc);
            list.gpus = std::move(cards);
        } catch (const Error& problem) {
            list.gpuProblem = problem.what();
        }
        return list;
    }

    protocol::Message operator()(const protocol::OpenDevice& request) {
        bench_.reset();
        try {
            if (request.gpu)
                gpu_.listCards();
        } catch (const Error& problem) {
            if (request.optional)
                return protocol::DeviceFacts{.absence = problem.what(), .id = "none"};
            throw Error("the GPU is unavailable: {}. `plateau check` and --compile-only need none, nor does "
                        "the built-in gemm-cpu",
                        problem.what());
        }
        device_ = request.gpu ? gpu_.openCard(request.index) : makeCpuDevice();
        bench_.emplace(
            *device_,
            [this](const CompileUnit& unit) { return cache().obtain(unit, compiler(unit.compiler)); },
            [this](bool running) { channel_.send(protocol::Running{running}); });
        return device_->facts();
    }

    protocol::Message operator()(const protocol::Lock& request) {
        locks_ = tryLocks(request);
        return protocol::Locked{locks_.has_value()};
    }

    protocol::Message operator()(const protocol::FindCompiler& request) {
        return protocol::CompilerFacts{compiler(request.compiler).version()};
    }

    protocol::Message operator()(const protocol::PutSources& request) {
        cache().putSources(request.files);
        return protocol::Done{};
    }

    protocol::Message operator()(const protocol::TrimCache& request) {
        std::filesystem::remove_all(cache().folderOfRun(request.run));
        cache().trim();
        return protocol::Done{};
    }

    protocol::Message operator()(const protocol::Compile& request) {
        protocol::CompiledUnits reply;
        for (const CachedBinary& entry :
             cache().obtain(request.units, compiler(request.units.at(0).compiler)))
            reply.units.push_back(compiledOf(entry));
        return reply;
    }

    protocol::Message operator()(const protocol::Prepare& request) {
        return withInputs(bench().prepare(request.problem));
    }
    protocol::Message operator()(const protocol::Check& request) {
        return withInputs(bench().check(request));
    }
    protocol::Message operator()(const protocol::Describe& request) {
        return bench().describe(request.launch);
    }
    protocol::Message operator()(const protocol::Sample& request) {
        return withInputs(bench().sample(request.launch));
    }

    protocol::Message operator()(const protocol::Profile& request) {
        return withInputs(bench().profile(request));
    }
    protocol::Message operator()(const protocol::EndProfile& /*request*/) {
        bench().endProfile();
        return protocol::Done{};
    }
    protocol::Message operator()(const protocol::Trace& request) { return bench().trace(request.launch); }
    protocol::Message operator()(const protocol::Burst& request) {
        return withInputs(bench().burst(request));
    }

    protocol::Message operator()(const protocol::MeasureLimits& request) {
        return protocol::Outcome{.measurements = gpu_.measureLimits(request.card)};
    }
    protocol::Message operator()(const protocol::WatchEnergy& request) {
        if (!meter_)
            meter_ = gpu_.watchEnergy(request.card);
        return protocol::EnergySteps{meter_->takeSteps()};
    }

    protocol::Message operator()(const protocol::RunCommand& request) {
        channel_.send(protocol::Running{true});
        if (!request.watched.empty() && (!watcher_ || watcher_->folders() != request.watched))
            watcher_.emplace(request.watched);
        if (watcher_)
            watcher_->begin();
        protocol::CommandRun run = runCommand(request, [this] {
            if (watcher_)
                watcher_->listen();
        });
        if (watcher_)
            watcher_->end(run.read, run.written);
        return run;
    }

    protocol::Message operator()(protocol::HashFiles request) {
        // An interpreter with PyTorch has loaded thousands.
        const std::size_t shares = std::min<std::size_t>(usableCores(), request.files.size() / 64 + 1);
        std::vector<std::jthread> threads;
        while (threads.size() < shares)
            threads.emplace_back([&request, shares, share = threads.size()] {
                std::size_t place = 0;
                for (auto& [path, hash] : request.files)
                    if (place++ % shares == share)
                        hash = hashOfFile(path);
            });
        threads.clear();
        return request;
    }

    protocol::Message operator()(const protocol::InspectFile& request) {
        struct stat facts {};
        if (stat(request.path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode))
            return protocol::FileFacts{};
        const std::string hash = machineCodeHash(readFile(request.path));
        return protocol::FileFacts{
            fmt::format("{} {}.{} {}", facts.st_ino, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, hash),
            hash};
    }

    template <typename Reply>
    protocol::Message operator()(const Reply& /*reply*/) {
        throw Error("that message is a reply, not a request");
    }

private:
    protocol::Outcome withInputs(protocol::Outcome outcome) {
        outcome.inputs = bench().takeInputs();
        return outcome;
    }

    Compiler& compiler(CompilerKind kind) {
        auto& known = compilers_[kind];
        if (!known)
            known = kind == CompilerKind::host ? makeHostCompiler()
                    : kind == CompilerKind::nvcc || kind == CompilerKind::nvccKernel
                        ? makeNvcc()
                        : makeKernelCompiler(gpu_.makeNvrtc());
        return *known;
    }

    const CodeCache& cache() { return cache_ ? *cache_ : cache_.emplace(); }

    Bench& bench() {
        if (!bench_)
            throw Error("no device is open");
        return *bench_;
    }

    const GpuBackend& gpu_;
    Channel& channel_;
    std::optional<CodeCache> cache_;
    std::map<CompilerKind, std::unique_ptr<Compiler>> compilers_;
    std::unique_ptr<Device> device_;
    std::optional<Bench> bench_;
    std::unique_ptr<EnergyMeter> meter_;
    std::optional<FileWatcher> watcher_;
    std::optional<std::vector<Descriptor>> locks_;
};

} // namespace

void serve(const GpuBackend& gpu) {
    // Crashes are expected here, and a core file of a process with a GPU context is slow and huge.
    rlimit cores{};
    setrlimit(RLIMIT_CORE, &cores);
    Channel channel;
    Server server(gpu, channel);
    while (const auto line = channel.receive()) {
        try {
            channel.send(std::visit(server, protocol::decode(*line)));
        } catch (const CellFailure& failure) {
            channel.send(protocol::Outcome{
                .status = failure.status, .reason = failure.what(), .spent = failure.spent});
        } catch (const std::bad_alloc&) {
            channel.send(protocol::Outcome{
                .status = Status::launchFailed, .reason = "out of memory on the host", .spent = true});
        } catch (const std::exception& problem) {
            channel.send(protocol::Failure{problem.what()});
        }
    }
    Channel::abandon();
}

} // namespace plateau
