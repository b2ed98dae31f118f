#include "core/run/identity.h"
#include "core/run/remote/tasks.h"
#include "core/run/resume.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/process.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

namespace fs = std::filesystem;

/// The program and the folder reach it as arguments, so no name becomes code.
constexpr const char* batchScript = "#!/bin/sh\nexec \"$1\" task \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n";

class SlurmJob final : public Tasks {
public:
    SlurmJob(fs::path folder, const std::string& receipt) : folder_(std::move(folder)) {
        // sbatch --parsable prints "ID", or "ID;CLUSTER".
        const auto fields = split(split(trim(receipt), '\n').back(), ';');
        id_ = fields.front();
        if (id_.empty() || id_.find_first_not_of("0123456789") != std::string::npos)
            throw Error("sbatch gave no job's number, but '{}'", oneLine(receipt));
        if (fields.size() > 1)
            cluster_ = {"--clusters=" + fields[1]};
    }

    std::string activity() override {
        // Every question loads a controller that the whole cluster shares, so a long job is asked less often.
        if (!activity_ || sinceAsked_.seconds() >= std::clamp(sinceChange_.seconds() / 10, 1.0, 30.0)) {
            activity_ = ask();
            sinceAsked_.restart();
        }
        return *activity_;
    }

    void cancel() override {
        slurm({"scancel", id_});
        sinceChange_.restart();
    }

    std::string whyUnfinished(int shard) override {
        const fs::path log = folder_ / fmt::format("task-{}.log", shard);
        const std::string text = fs::exists(log) ? std::string(trim(readFile(log))) : "";
        if (text.empty())
            return fmt::format("Slurm's task {}_{} left no log. It was cancelled before it began, or the "
                               "nodes cannot see {}",
                               id_, shard, folder_.string());
        auto lines = split(text, '\n');
        // Slurm's own note says more than the task's last breath does.
        const auto note = std::ranges::find_if(
            lines, [](const auto& line) { return line.find("***") != std::string::npos; });
        return note != lines.end() ? *note : lines.back();
    }

private:
    Finished slurm(std::vector<std::string> words) const {
        words.insert(words.begin() + 1, cluster_.begin(), cluster_.end());
        return runProgram({words});
    }

    std::string ask() const {
        const Finished asked =
            slurm({"squeue", "--noheader", "--array", "--states=all", "--jobs=" + id_, "--format=%T %r"});
        if (!asked.exit.succeeded()) // A job that ended long ago is forgotten. Any other failure may pass.
            return asked.errors.find("Invalid job id") != std::string::npos
                       ? ""
                       : "waiting for Slurm: " + oneLine(asked.errors, 80);
        const std::set<std::string> ended{"",         "CLUSTER:", "BOOT_FAIL", "CANCELLED",     "COMPLETED",
                                          "DEADLINE", "FAILED",   "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",
                                          "TIMEOUT"};
        std::size_t running = 0;
        std::size_t waiting = 0;
        std::string reason;
        for (const auto& line : split(asked.output, '\n')) {
            const std::string state = line.substr(0, line.find(' '));
            if (state == "PENDING")
                reason = oneLine(trim(line.substr(state.size())), 60);
            if (!ended.contains(state))
                ++(state == "PENDING" ? waiting : running);
        }
        if (running + waiting == 0)
            return "";
        return fmt::format("Slurm job {}: {} running{}", id_, formatCount(running, "task"),
                           waiting > 0 ? fmt::format(", {} waiting ({})", waiting, reason) : "");
    }

    fs::path folder_;
    std::string id_;
    std::vector<std::string> cluster_;
    std::optional<std::string> activity_;
    Stopwatch sinceAsked_;
    Stopwatch sinceChange_;
};

} // namespace

std::unique_ptr<Tasks> submitToSlurm(const RunRequest& request, const Sweep& ticket, const fs::path& folder,
                                     const std::vector<int>& shards, int count) {
    if (!findProgram("sbatch"))
        throw Error("there is no sbatch on PATH; --slurm runs on a machine that can submit jobs, such as a "
                    "login node");
    Sweep own = ticket;
    own.about.insert({{"task count", std::to_string(count)},
                      {"task label", request.label},
                      {"task jobs", std::to_string(request.jobs)},
                      {"task shape", request.againShape}});
    storeCells(own, "task cell", request.again);
    storeSweeps(folder / "ticket.db", {&own});
    writeFile(folder / "task.sh", batchScript);

    const auto& options = request.place.sbatch;
    Invocation sbatch{{"sbatch", "--job-name=plateau"}};
    if (request.spec.backend == Backend::cuda && std::ranges::none_of(options, [](const auto& word) {
            return word.starts_with("--gres") || word.starts_with("--gpus") || word.starts_with("-G");
        }))
        sbatch.arguments.emplace_back("--gres=gpu:1");
    sbatch.arguments.insert(sbatch.arguments.end(), options.begin(), options.end());
    std::vector<std::string> indices;
    indices.reserve(shards.size());
    for (const int shard : shards)
        indices.push_back(std::to_string(shard));
    // After the user's options, so that these win.
    sbatch.arguments.insert(sbatch.arguments.end(),
                            {"--parsable", "--array=" + join(indices, ","), "--chdir=" + folder.string(),
                             "--output=task-%a.log", folder / "task.sh", programFolder() / "plateau",
                             folder});
    const Finished submitted = runProgram(sbatch);
    if (!submitted.exit.succeeded())
        throw Error("Slurm refused the job: {}", oneLine(submitted.errors, 600));
    writeFile(folder / "job", submitted.output);
    return std::make_unique<SlurmJob>(folder, submitted.output);
}

std::unique_ptr<Tasks> leftoverSlurmJob(const fs::path& folder) {
    if (!fs::exists(folder / "job") || !findProgram("scancel"))
        return nullptr;
    return std::make_unique<SlurmJob>(folder, readFile(folder / "job"));
}

RunRequest slurmTaskRequest(const fs::path& folder, int shard) {
    auto ticket = std::make_shared<const Sweep>(loadSweep(folder / "ticket.db"));
    const auto number = [&](const char* key) { return parseNumber(ticket->aboutText(key)).value_or(0); };
    RunRequest request = storedRequest("", *ticket);
    request.device = 0; // Slurm shows a task only its own cards.
    request.label = ticket->aboutText("task label");
    request.jobs = static_cast<unsigned>(number("task jobs"));
    request.again = storedCells(*ticket, "task cell");
    request.againShape = ticket->aboutText("task shape");
    request.basis = ticket;
    return taskRequest(request, folder, {shard, static_cast<int>(number("task count"))});
}

} // namespace plateau
