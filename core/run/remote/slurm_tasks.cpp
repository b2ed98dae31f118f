#include "core/model/plan_json.h"
#include "core/run/remote/gpu_request.h"
#include "core/run/remote/tasks.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/process.h"
#include "core/support/secrets.h"
#include "core/support/text.h"

#include <algorithm>
#include <unistd.h>

namespace plateau {
namespace {

namespace fs = std::filesystem;

/// The program and the folder reach it as arguments, so no name becomes code.
constexpr const char* batchScript = "#!/bin/sh\nexec \"$1\" task \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n";

/// A ticket is masked like any database, so command lines with secrets travel in the job's environment.
constexpr const char* commandVariable = "PLATEAU_TASK_COMMAND";
constexpr const char* flagsVariable = "PLATEAU_TASK_FLAGS";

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
        expectEnd();
    }

    void expectEnd() override {
        sinceChange_.restart();
        activity_.reset();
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
        // These are default filters, behind which a live job would look ended and escape its cancelling.
        for (char** variable = environ; *variable != nullptr; ++variable)
            if (const std::string_view entry = *variable; startsWithAny(entry, "SQUEUE_ SCANCEL_"))
                words.insert(words.begin(), {"-u", std::string(entry.substr(0, entry.find('=')))});
        words.insert(words.begin(), "env");
        return runProgram({words});
    }

    std::string ask() const {
        const Finished asked = slurm(
            {"squeue", "--noheader", "--all", "--array", "--states=all", "--jobs=" + id_, "--format=%T %r"});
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

std::unique_ptr<Tasks> submitToSlurm(const RunOptions& options, const Plan& plan, const fs::path& folder,
                                     const std::vector<int>& shards, int count) {
    if (!findProgram("sbatch"))
        throw Error("there is no sbatch on PATH; --slurm runs on a machine that can submit jobs, such as a "
                    "login node");
    // The tasks find the sweep so far with this run's request, and beside it what is no part of a request.
    Sweep ticket = *options.basis;
    ticket.request = options.request;
    ticket.request->shard = {1, count};
    storeSweeps(folder / "ticket.db", {&ticket});
    writeFile(folder / "again.json", cellsJson(options.again));
    writeFile(folder / "again-for", observableName(options.againFor));
    if (options.retryFailed)
        writeFile(folder / "retry-failed", "");
    writeFile(folder / "task.sh", batchScript);

    auto own = options.request.place.sbatch;
    if (wantsGpu(plan, options.request))
        own = withGpuRequest(own, environment("SBATCH_GRES"));
    Invocation sbatch{{"sbatch", "--job-name=plateau"}};
    for (const auto& [variable, words] : {std::pair(commandVariable, options.request.command),
                                          {flagsVariable, options.request.against.flags}})
        if (maskSecrets(words) != words)
            sbatch.variables[variable] = shellLine(words);
    sbatch.arguments.insert(sbatch.arguments.end(), own.begin(), own.end());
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
    if (!fs::exists(folder / "job"))
        return nullptr;
    if (!findProgram("scancel"))
        throw Error("a Slurm job of this sweep may still be running, and there is no scancel on PATH; resume "
                    "where there is, or remove {} once the job has ended",
                    (folder / "job").string());
    return std::make_unique<SlurmJob>(folder, readFile(folder / "job"));
}

RunOptions slurmTaskOptions(const fs::path& folder, int shard) {
    const auto ticket = std::make_shared<const Sweep>(loadSweep(folder / "ticket.db"));
    RunOptions options{.request = ticket->request.value(),
                       .retryFailed = fs::exists(folder / "retry-failed"),
                       .again = parseCellsJson(readFile(folder / "again.json")),
                       .againFor = observableName.parse(readFile(folder / "again-for")).value(),
                       .basis = ticket};
    for (const char* variable : {commandVariable, flagsVariable})
        maskSecrets(splitWords(environment(variable))); // So that it is remembered.
    options.request.device.reset();                     // Slurm shows a task only its own cards.
    return taskOptions(options, folder, {shard, options.request.shard.count});
}

} // namespace plateau
