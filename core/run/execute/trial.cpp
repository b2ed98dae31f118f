#include "core/run/execute/trial.h"

#include "core/support/packing.h"
#include "core/support/text.h"
#include "core/worker/machine_code.h"

namespace plateau {
namespace {

/// A template error can run to megabytes, in every cell.
std::string shortLog(const std::string& log) {
    constexpr std::size_t mostBytes = 16'000;
    return log.size() <= mostBytes
               ? log
               : log.substr(0, log.rfind('\n', mostBytes) + 1) + "[the rest is left out]\n";
}

CodeKind codeKindOf(CompilerKind compiler) {
    if (compiler == CompilerKind::host)
        return CodeKind::hostLibrary;
    return compiler == CompilerKind::nvcc ? CodeKind::nvccLibrary : CodeKind::cubin;
}

} // namespace

Launch Trial::launch() const {
    Plan& plan = *track_->lane->plan;
    Launch launch;
    if (cell_ != nullptr)
        launch = plan.launch(*cell_);
    else if (plan.spec().backend == Backend::python)
        launch.unit = {.compiler = CompilerKind::script, .entry = name_};
    else
        launch = plan.baselineLaunch(baseline_, track_->shape);
    launch.unit.target = track_->rig->target(plan.spec());
    launch.copy = static_cast<int>(track_->position);
    return launch;
}

bool Trial::sameCodeAs(const Trial& other) const {
    return !facts_.codeHash.empty() && facts_.codeHash == other.facts_.codeHash &&
           facts_.launch == other.facts_.launch && launch().values == other.launch().values;
}

Row Trial::row(Status status) const {
    const std::size_t axes = track_->lane->plan->spec().axes.size();
    return {.at = cell_ != nullptr ? cell_->at : std::vector(axes, noValue),
            .status = status,
            .details = std::make_shared<const Facts>(facts_)};
}

void Trial::skip(SweepWriter& writer) const {
    Group group = track_->group;
    if (!cell_->coveredShape.empty())
        group.shape = cell_->coveredShape;
    Row pruned = row(Status::pruned);
    pruned.details = std::make_shared<const Facts>(Facts{.reason = cell_->skipped, .takenAt = timestamp()});
    writer.addRow(group, std::move(pruned));
}

void Trial::adopt(const protocol::Compiled& compiled, SweepWriter& writer) {
    compiled_ = compiled.ok;
    facts_.log = shortLog(compiled.log);
    facts_.codeHash = compiled.codeHash;
    facts_.buildVerified = compiled.ok;
    facts_.compileMs = compiled.ms > 0 ? std::optional(compiled.ms) : std::nullopt;
    if (compiled.code.empty())
        return;
    MachineCode code{codeKindOf(launch().unit.compiler), fromHex(compiled.code), fromHex(compiled.ptx)};
    if (facts_.codeHash.empty()) // A script leaves that to the runner.
        facts_.codeHash = machineCodeHash(expandBytes(code.binary));
    writer.addCode(facts_.codeHash, std::move(code));
}

void Trial::verify(SweepWriter& writer, bool explain) {
    Plan& plan = *track_->lane->plan;
    const protocol::Outcome& prepared = track_->prepared;
    const Launch own = launch();
    facts_.baseline = name_;
    facts_.deviceId = track_->rig->device().id;
    facts_.launch = plan.describeLaunch(own);
    if (!compiled_)
        return fail({{.status = Status::compileFailed, .reason = firstError(facts_.log)}}, writer);
    if (prepared.status != Status::ok)
        return fail({prepared}, writer);

    const MeasuringWorker::Measured measured = track_->rig->measure({protocol::Check{own, explain}}).front();
    const protocol::Outcome& checked = measured.outcome;
    if (checked.compiled)
        adopt(*checked.compiled, writer);
    if (!checked.launch.empty())
        facts_.launch = checked.launch;
    facts_.outputVerified = checked.verified;
    facts_.registers = checked.registers;
    facts_.sharedBytes = checked.sharedBytes;
    facts_.localBytes = checked.localBytes;
    facts_.blocksPerSm = checked.blocksPerSm;
    facts_.occupancy = checked.occupancy;
    facts_.allocateMs = prepared.allocateMs;
    facts_.copyMs = prepared.copyMs;
    for (const auto& [name, number] : checked.extras)
        facts_.extras.emplace_back(name, Value(number));
    if (const auto bytes = cell_ != nullptr ? plan.workingSet(*cell_) : std::nullopt)
        facts_.extras.emplace_back(fact::workingSet, Value(*bytes));
    if (const auto count = plan.work(plan.spec().elements, track_->shape))
        facts_.extras.emplace_back(fact::elements, Value(*count));
    for (const auto& [name, text] : {std::pair("version", checked.version),
                                     {"tolerance", prepared.note},
                                     {"worst mismatch", checked.note}})
        if (!text.empty())
            facts_.extras.emplace_back(name, Value::word(text));
    alive_ = true;
    if (checked.status != Status::ok)
        fail(measured, writer);
}

void Trial::addSample(const protocol::Outcome& sample, SweepWriter& writer, bool sentinel) {
    if (row_)
        return writer.addSample(*row_, sample.ms, sample.conditions, sentinel);
    facts_.takenAt = sample.conditions.takenAt;
    facts_.conditions = {sample.conditions};
    Row first = row(Status::ok);
    first.samples = {sample.ms};
    row_ = writer.addRow(track_->group, std::move(first));
    facts_.conditions.clear();
}

void Trial::fail(const MeasuringWorker::Measured& failure, SweepWriter& writer) {
    facts_.reason = failure.outcome.reason;
    facts_.log += failure.printed;
    facts_.takenAt = timestamp();
    writer.addRow(track_->group, row(failure.outcome.status));
    alive_ = false;
}

} // namespace plateau
