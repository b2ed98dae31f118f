#include "app/commands/commands.h"
#include "app/commands/place_flags.h"
#include "core/report/text_table.h"
#include "core/run/execute/worker_client.h"
#include "core/run/remote/relay.h"
#include "core/store/database.h"
#include "core/support/cuda_folders.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

namespace plateau::commands {
namespace {

/// Asks a worker for everything that needs a library, so that a broken driver cannot take the answer down.
class Doctor {
public:
    explicit Doctor(Site& site) : site_(site) {}

    void examineWorkers() {
        examine("Processor", "", [&] {
            return fmt::format("{}, {}", open(Kind::processor).model, formatCount(site_.cores(), "core"));
        });
        examine("C++ compiler", "Kernels for the CPU need it: apt install g++",
                [&] { return compiler(CompilerKind::host); });
        examine("OpenBLAS", "Only the baseline of gemm-cpu needs it: apt install libopenblas0-serial",
                [&] { return library(Kind::processor, "openblas"); });
        const bool card =
            examine("NVIDIA driver",
                    "GPU sweeps need a card and its driver. For one elsewhere, use --host or --slurm.",
                    [&] { return open(Kind::card).driver; });
        for (int index = 0; card && index < 64; ++index) {
            try {
                const auto facts = open(Kind::card, index);
                rows_.push_back({"ok", fmt::format("GPU {}", index),
                                 fmt::format("{}, {}, {}", facts.model, facts.target, facts.id)});
            } catch (const Error&) {
                break; // There are no more.
            }
        }
        examineLibraries();
        examine(
            "nvcc",
            "Only launchers, and files that NVRTC cannot compile, need it. It comes with the CUDA Toolkit.",
            [&] { return compiler(CompilerKind::nvcc); });
    }

    void examineThisMachine() {
        examine("Window",
                "Figures and the window need it. Install the wheel plateau_sweep_gui, or build with Qt 6.",
                [] {
                    const auto program = programFolder() / "plateau-gui";
                    const Finished ran = runProgram({{program, "plot", "--help"}});
                    return ran.exit.succeeded() ? program.string() : throw Error("{}", trim(ran.errors));
                });
        examine("Display", "Only the window needs one; `plateau plot` does not.", [] {
            const std::string name = environment("WAYLAND_DISPLAY").empty() ? environment("DISPLAY")
                                                                            : environment("WAYLAND_DISPLAY");
            return name.empty() ? throw Error("neither DISPLAY nor WAYLAND_DISPLAY is set") : name;
        });
        examine("Database", "Name another with --db or PLATEAU_DB.", [] {
            return fmt::format("{}, {}", defaultDatabase().string(),
                               formatCount(listSweeps(defaultDatabase()).size(), "sweep"));
        });
        program("nvdisasm", "Without it, `compare --diff` shows PTX. It comes with the CUDA Toolkit.");
        program("objdump", "Only `compare --diff` of CPU kernels needs it: apt install binutils");
        program("git", "Only --rev needs it: apt install git");
        program("ssh", "Only --host needs it: apt install openssh-client");
        program("sbatch", "Only --slurm needs it. Run Plateau on the cluster's login node.");
    }

    std::string takeTable() { return textTable(std::exchange(rows_, {}), "lll", ""); }

private:
    enum class Kind : std::uint8_t { processor, card };

    bool examine(const std::string& name, const std::string& remedy,
                 const std::function<std::string()>& look) {
        try {
            rows_.push_back({"ok", name, oneLine(look())});
            return true;
        } catch (const Error& problem) {
            worker_.reset();
            rows_.push_back({"missing", name, oneLine(problem.what(), 300)});
            rows_.push_back({"", "", remedy});
            return false;
        }
    }

    void examineLibraries() {
        // To the worker, here or on the host, this path is its own program.
        const auto survey =
            worker()
                .call<protocol::CommandRun>(protocol::RunCommand{{{"/proc/self/exe", "worker", "--survey"}}})
                .finished;
        for (const std::string& line : split(survey.output, '\n'))
            if (!line.empty())
                rows_.push_back(split(line, '\t'));
        if (!survey.exit.succeeded())
            rows_.push_back({"missing", "CUDA's libraries",
                             fmt::format("the program that loads them {}: {}", survey.exit.describe(),
                                         oneLine(survey.errors))});
    }

    void program(const std::string& name, const std::string& remedy) {
        examine(name, remedy, [&] {
            const auto found = findCudaProgram(name);
            return found ? found->string() : throw Error("it is not on PATH");
        });
    }

    WorkerClient& worker() {
        return worker_ ? *worker_ : worker_.emplace([] {}, site_);
    }
    protocol::DeviceFacts open(Kind kind, int index = 0) {
        return worker().call<protocol::DeviceFacts>(protocol::OpenDevice{kind == Kind::card, index});
    }
    std::string compiler(CompilerKind kind) {
        return worker().call<protocol::CompilerFacts>(protocol::FindCompiler{kind}).version;
    }

    std::string library(Kind kind, const char* name) {
        open(kind);
        const auto loaded = worker().call<protocol::Outcome>(
            protocol::Describe{{.unit = {.compiler = CompilerKind::library, .entry = name}}});
        return loaded.status == Status::ok ? loaded.version : throw Error("{}", loaded.reason);
    }

    Site& site_;
    std::optional<WorkerClient> worker_;
    std::vector<std::vector<std::string>> rows_;
};

} // namespace

int doctor(const Arguments& arguments) {
    Placement place;
    bool copies = false;
    Flags flags("plateau doctor", "Says what Plateau finds on this machine, and how to get what is missing.");
    addHostFlags(flags, place);
    flags.toggle("--copy", copies, "First copy this Plateau to that machine, into a folder of its own");
    if (!flags.parse(arguments))
        return exitDone;
    if (copies && (place.host.empty() || !place.program.empty()))
        throw Error("--copy goes with --host, and without --remote-program");
    if (copies)
        copyAndTell(place.host);
    const auto site = openSite(place.host, place.program, [] {});
    Doctor doctor(*site);
    doctor.examineWorkers();
    if (!place.host.empty())
        printResult(fmt::format("On {}\n{}\nHere\n", oneLine(site->host()), doctor.takeTable()));
    doctor.examineThisMachine();
    printResult(doctor.takeTable());
    return exitDone;
}

} // namespace plateau::commands
