#include "core/run/execute/command_executor.h"

#include "core/formats/table/quantity.h"
#include "core/model/build_parts.h"
#include "core/run/execute/command_line.h"
#include "core/run/identity.h"
#include "core/run/resume.h"
#include "core/support/hash.h"
#include "core/support/lists.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

std::string endOf(std::string_view text) {
    return std::string(lastBytes(text, 8000));
}

std::string whyItFailed(std::string_view what, const Finished& finished) {
    const auto lines = split(trim(finished.errors.empty() ? finished.output : finished.errors), '\n');
    const auto error =
        std::ranges::find_if(lines, [](const auto& line) { return line.find("error") != std::string::npos; });
    const std::string said = oneLine(error != lines.end() ? *error : lines.back());
    return fmt::format("{} {}{}", what, finished.exit.describe(), said.empty() ? "" : ": " + said);
}

/// The shape of a stored row, as its place among the spec's.
std::size_t shapeOf(const Spec& spec, const Group& group) {
    const auto names = spec.shapeNames();
    return static_cast<std::size_t>(std::ranges::find(names, group.askedShape) - names.begin()) %
           names.size();
}

} // namespace

CommandExecutor::CommandExecutor(const ExecutorContext& context) : context_(context) {
    for (const BuildVariant& variant : context.variants) {
        const Spec& spec = variant.plan->spec();
        checkCommand(spec, context.options.request.place.host.empty());
        variants_.push_back({CommandResults(spec, variant.side, context.earlier)});
        addMissing(watched_, CommandInputs::foldersOf(spec));
    }
}

/// The card that the command sees, as CUDA_VISIBLE_DEVICES names it; empty where it sees them all.
std::string CommandExecutor::visibleCard() const {
    const SweepRequest& request = context_.options.request;
    const std::string outer = request.place.host.empty() ? environment("CUDA_VISIBLE_DEVICES") : "";
    if (!request.device || outer.empty())
        return request.device ? std::to_string(*request.device) : outer;
    const auto cards = split(outer, ',');
    if (*request.device >= std::ssize(cards))
        throw Error("there is no GPU {}; CUDA_VISIBLE_DEVICES leaves {}, numbered from 0", *request.device,
                    cards.size());
    return cards[static_cast<std::size_t>(*request.device)];
}

protocol::Lock CommandExecutor::locks() {
    const std::string card = visibleCard();
    protocol::Lock lock;
    try {
        // In a worker of its own, so that the command's parent holds no driver.
        const protocol::OpenDevice opening{true, context_.options.request.device.value_or(0)};
        lock.exclusive.push_back(WorkerClient([this] { context_.reporter.beat(); }, context_.site)
                                     .call<protocol::DeviceFacts>(opening)
                                     .id);
    } catch (const Error&) { // It may well drive a card that Plateau cannot.
        lock.exclusive.push_back("card-" + hashOfParts({context_.site.host(), card.empty() ? "0" : card}));
    }
    // Unless it is shown a card, nothing says that it does not measure the processor.
    if (card.empty())
        lock.exclusive.push_back("cpu-" + context_.site.host());

    std::set<std::filesystem::path> folders;
    for (const BuildVariant& variant : context_.variants) {
        const Spec& spec = variant.plan->spec();
        if (spec.checkout.empty()) // A worktree is this sweep's alone.
            folders.insert(
                {std::filesystem::weakly_canonical(spec.folder),
                 std::filesystem::weakly_canonical((spec.folder / spec.command.binary).parent_path())});
    }
    // The tasks of one sweep run at once, and have promised not to build into the same files.
    for (const auto& folder : folders)
        (context_.options.basis ? lock.shared : lock.exclusive)
            .push_back("folder-" + hashOf(folder.string()));
    return lock;
}

ExecutorFacts CommandExecutor::setUp() {
    ExecutorFacts facts;
    const bool here = context_.options.request.place.host.empty();
    for (std::size_t variant = 0; variant < variants_.size(); ++variant) {
        const Plan& plan = context_.plan(variant);
        if (variant < context_.builds.count()) {
            const auto parts = buildParts(plan, here);
            if (!here)
                checkSameFiles(plan.spec(), parts);
            facts.builds.push_back(
                records_.emplace_back(context_, variant, plan.spec().folder, parts, Inputs()).build());
        }
        for (const Row& row : context_.earlier.rows) {
            const Group& group = context_.earlier.groups[row.group];
            if (row.status == Status::ok && row.facts().buildVerified &&
                sideOf(group) == context_.variants[variant].side)
                ledgerOf(variant).remember(
                    buildKey({variant, shapeOf(context_.plan().spec(), group), row.at}),
                    row.facts().codeHash);
        }
    }
    return facts;
}

Group CommandExecutor::groupOf(std::size_t variant, std::size_t shape) {
    Group group = context_.variants[variant].groupOn(shape, records_.at(variant % 2).build().hash);
    group.metric = {"", formats::parseUnit(context_.plan(variant).spec().command.unit)
                            .value_or(formats::Unit())
                            .normalName()};
    return group;
}

void CommandExecutor::beginShape(std::size_t /*shape*/) {
    if (!std::exchange(programChecked_, true))
        for (std::size_t variant = 0; variant < context_.builds.count(); ++variant)
            checkSameProgram(variant);
}

/// The build's hash was taken here, but the command runs in the same folder of another machine.
void CommandExecutor::checkSameFiles(const Spec& spec, const std::map<std::string, std::string>& parts) {
    const std::string& host = context_.options.request.place.host;
    const std::filesystem::path& folder = spec.folder;
    if (!worker()
             .call<protocol::CommandRun>(protocol::RunCommand{{{"test", "-d", folder}}})
             .finished.exit.succeeded())
        throw Error("a command is not copied to {0}, and it has no folder {1} to run in; put the project "
                    "there, or run Plateau on {0}",
                    host, folder.string());
    for (const auto& [name, hash] : parts) {
        const std::string file = folder / part::fileOf(name);
        if (name.starts_with(part::file) &&
            worker().call<protocol::HashFiles>(protocol::HashFiles{{{file, ""}}}).files.at(file) != hash)
            throw Error("{} on {} is missing or differs from the one here; a command is not copied, so bring "
                        "it up to date",
                        file, host);
    }
}

/// Plateau cannot see all of a command's sources, but it can see whether a finished tile still builds the
/// same.
void CommandExecutor::checkSameProgram(std::size_t variant) {
    const Sweep& earlier = context_.earlier;
    const auto verified = std::ranges::find_if(earlier.rows, [&](const Row& row) {
        return row.facts().buildVerified &&
               sideOf(earlier.groups[row.group]) == context_.variants[variant].side;
    });
    if (verified == earlier.rows.end())
        return;
    const Spec& spec = context_.plan(variant).spec();
    Trial trial{variant, shapeOf(spec, earlier.groups[verified->group]), verified->at};
    const std::string tile = tileText(spec, {.at = trial.at});
    context_.reporter.progress.activity = "checking that " + tile + " still builds the same";
    run(trial);
    if (trial.facts.buildVerified && trial.facts.codeHash != verified->facts().codeHash)
        refuseResume(earlier, {fmt::format("{} now has other machine code for the tile {}",
                                           spec.command.binary, tile)});
}

/// All that the binary is built for: the axes that need a rebuild, and the shape if the build step is told
/// it.
std::string CommandExecutor::buildKey(const Trial& trial) const {
    const Plan& plan = context_.plan(trial.variant);
    std::string tile = tileText(plan.spec(), {.at = trial.at}, true);
    const std::string build = join(plan.spec().command.build, " ");
    for (const auto& value : plan.shapeValues(trial.shape))
        if (plan.spec().shapes.size() > 1 && build.find("{" + value.first + "}") != std::string::npos)
            return tile + " at " + plan.spec().shapeName(trial.shape);
    return tile;
}

WorkerClient& CommandExecutor::worker() {
    return worker_ ? *worker_ : worker_.emplace([this] { context_.reporter.beat(); }, context_.site);
}

protocol::CommandRun CommandExecutor::execute(const Trial& trial, const std::vector<std::string>& words,
                                              const std::string& pattern) {
    Plan& plan = context_.plan(trial.variant);
    Invocation invocation = invocationFor(plan, {trial.shape, trial.at}, words);
    if (context_.options.request.device)
        invocation.variables["CUDA_VISIBLE_DEVICES"] = visibleCard();
    auto ran = worker().call<protocol::CommandRun>(protocol::RunCommand{invocation, pattern, watched_},
                                                   plan.spec().timing.timeout);
    inputs_.note(ran);
    waitIfTerminated(ran.finished.exit, [this] { context_.reporter.beat(); });
    return ran;
}

std::vector<TrialResult> CommandExecutor::sample(const std::vector<Trial*>& trials) {
    std::vector<TrialResult> results;
    for (Trial* trial : trials) {
        const BuildVariant& variant = context_.variants[trial->variant];
        context_.reporter.progress.activity = "running " + tileText(variant.plan->spec(), {.at = trial->at}) +
                                              (variant.side.empty() ? "" : " (" + variant.label + ")");
        results.push_back(run(*trial));
        // If the build works, the other tiles will change the binary, and this one will then be rebuilt.
        if (std::exchange(variants_[trial->variant].hasRun, true))
            results.back().postponed = false;
    }
    return results;
}

TrialResult CommandExecutor::run(Trial& trial) {
    Plan& plan = context_.plan(trial.variant);
    const PlannedCell cell{trial.shape, trial.at};
    const std::string& named = plan.spec().command.binary;
    const std::string binary = named.empty() ? "" : (plan.spec().folder / plan.fillIn(named, cell)).string();
    const auto before = binary.empty() ? protocol::FileFacts()
                                       : worker().call<protocol::FileFacts>(protocol::InspectFile{binary});

    Facts& facts = trial.facts = {.attempt = trial.facts.attempt};
    std::vector<std::string> printed;
    TrialResult result;
    try {
        result = buildAndRun(trial, printed);
    } catch (const WorkerLost& lost) {
        worker_.reset();
        result = {.status = lost.status, .reason = lost.what(), .log = lost.log};
    }
    inputs_.settle(plan.spec(), trial, binary, records_.at(trial.variant % 2));
    facts.takenAt = timestamp();
    if (const std::string card = visibleCard(); context_.options.request.shard.count > 1)
        facts.deviceId = context_.site.host() + (card.empty() ? "" : " GPU " + card);
    if (!binary.empty())
        judgeBinary(trial, binary, before, result);
    if (result.status != Status::ok)
        return result;
    try {
        result.rows = variants_[trial.variant].results.rowsOf(printed, cell,
                                                              groupOf(trial.variant, trial.shape), facts);
    } catch (const formats::HeaderError&) {
        throw;
    } catch (const Error& problem) {
        return {.status = Status::launchFailed,
                .reason = fmt::format("what it printed cannot be read: {}", problem.what())};
    }
    return result;
}

TrialResult CommandExecutor::buildAndRun(Trial& trial, std::vector<std::string>& printed) {
    const CommandSpec& command = context_.plan(trial.variant).spec().command;
    Facts& facts = trial.facts;
    if (!command.build.empty()) {
        const Stopwatch stopwatch;
        const Finished built = execute(trial, command.build, "").finished;
        facts.measure(fact::compileMs, stopwatch.milliseconds());
        facts.log = endOf(built.output + built.errors);
        if (!built.exit.succeeded())
            return {.status = Status::compileFailed, .reason = whyItFailed("the build", built)};
    }
    protocol::CommandRun ran = execute(trial, command.run, command.pattern.text);
    printed = std::move(ran.results);
    TrialResult result;
    if (!ran.finished.exit.succeeded())
        result = {.status = Status::crashed, .reason = whyItFailed("the command", ran.finished)};
    else if (printed.empty())
        result = {.status = Status::launchFailed,
                  .reason = ran.problem.empty()
                                ? "the command printed " + variants_[trial.variant].results.expectation()
                                : ran.problem};
    const bool whole = result.status != Status::ok || context_.options.explain;
    facts.log += endOf((whole ? ran.finished.output : "") + ran.finished.errors);
    return result;
}

void CommandExecutor::judgeBinary(Trial& trial, const std::string& path, const protocol::FileFacts& before,
                                  TrialResult& result) {
    const auto after = worker().call<protocol::FileFacts>(protocol::InspectFile{path});
    if (after.stamp.empty()) {
        if (result.status == Status::ok && !std::exchange(binarySeen_, true))
            throw Error("the command ran, but there is no binary {}; check its path", path);
        return;
    }
    binarySeen_ = true;
    const Spec& spec = context_.plan(trial.variant).spec();
    BinaryLedger& ledger = ledgerOf(trial.variant);
    const std::string key = buildKey(trial);
    const auto finding = ledger.judge(path, key, before, after);
    Facts& facts = trial.facts;
    facts.codeHash = after.codeHash;
    // Axes that need no rebuild reach the program as it runs, so identical code does not make them idle.
    if (const std::string tile = tileText(spec, {.at = trial.at});
        tile != tileText(spec, {.at = trial.at}, true))
        facts.launch = "TILE=" + tile;
    facts.buildVerified = finding == BinaryLedger::Finding::fresh;
    const bool unknown = finding == BinaryLedger::Finding::unknown;
    // A file that is named after its tile may well have been built before, but nothing shows that it was.
    const bool namedForTile = unknown && (key.empty() || spec.command.binary.find('{') != std::string::npos);
    if (result.status == Status::ok && !facts.buildVerified && !namedForTile)
        result = {.status = Status::staleBuild,
                  .reason = fmt::format(
                      "{} was not rewritten for the tile {}; it {}", spec.command.binary, key,
                      unknown ? "is older than this sweep" : "was built for " + ledger.builtFor(path)),
                  .postponed = unknown};
}

} // namespace plateau
