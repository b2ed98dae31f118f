#include "core/run/build_pair.h"

#include "core/model/known_facts.h"
#include "core/run/identity.h"
#include "core/spec/load.h"
#include "core/spec/overrides.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

namespace fs = std::filesystem;

/// Gives `spec` the grid, shapes and timing of `model`, which holds what the user asked for.
void followModel(Spec& spec, const Spec& model, std::string_view what) {
    const auto sorted = [](std::vector<std::string> names) {
        std::ranges::sort(names);
        return names;
    };
    if (spec.backend != model.backend)
        throw Error("{} is for the {} backend and {} for {}, so they cannot be measured together; sweep "
                    "each, and use `plateau compare`",
                    what, backendName(spec.backend), model.name, backendName(model.backend));
    if (sorted(axisNames(spec.axes)) != sorted(axisNames(model.axes)))
        throw Error("{} has the axes {}, and {} has {}; two builds need the same ones", what,
                    joinAsList(axisNames(spec.axes)), model.name, joinAsList(axisNames(model.axes)));
    if (spec.dimensions != model.dimensions)
        throw Error(
            "the shape of {} has the dimensions '{}', and that of {} has '{}'; two builds need the same ones",
            what, join(spec.dimensions, ", "), model.name, join(model.dimensions, ", "));
    spec.name = model.name;
    spec.axes = model.axes;
    spec.shapes = model.shapes;
    spec.overridden = model.overridden;
    spec.only = model.only;
    spec.timing = model.timing;
    spec.command.shape = model.command.shape;
    spec.command.rounds = model.command.rounds;
    if (spec.command.binary.empty())
        spec.command.binary = model.command.binary;
}

/// Names each build by the first thing that sets them apart.
std::array<std::string, 2> labelsFor(const SecondBuild& rival, const Spec& first) {
    const auto distinct = [](const fs::path& a, const fs::path& b) {
        return a.filename() == b.filename()
                   ? std::array<std::string, 2>{a.parent_path().filename() / a.filename(),
                                                b.parent_path().filename() / b.filename()}
                   : std::array<std::string, 2>{a.filename(), b.filename()};
    };
    if (!rival.labels.empty())
        return {rival.labels.at(0), rival.labels.at(1)};
    if (!rival.revisions.empty())
        return {rival.revisions.front(),
                rival.revisions.size() > 1 ? rival.revisions.back() : "working tree"};
    if (!rival.spec.empty())
        return distinct(first.origin.empty() ? first.name : first.origin, rival.spec);
    if (!rival.source.empty())
        return distinct(first.folder / first.kernel.source.text, first.folder / rival.source);
    return {"base", join(rival.flags, " ")};
}

} // namespace

BuildPair::BuildPair(const RunRequest& request)
    : own_(!request.against.any()), rival_(own_ ? request.spec.against : request.against) {
    const Spec& model = request.spec;
    if (!rival_.any()) {
        contenders_ = {{model, "", request.label}};
        return;
    }
    if (rival_.revisions.size() > 2)
        throw Error("two revisions can be measured together, not {}", rival_.revisions.size());
    if (model.backend == Backend::command && (!rival_.source.empty() || !rival_.flags.empty()))
        throw Error("a command does its own building, so Plateau cannot give it another source or flags; "
                    "compare it against another spec, or between revisions");
    if (model.backend == Backend::python && !rival_.flags.empty())
        throw Error(
            "a script takes no compiler flags; compare it against another script, or between revisions");

    Spec second = rival_.spec.empty() ? model : loadSpec(rival_.spec);
    if (!rival_.spec.empty())
        rival_.spec = second.origin;
    followModel(second, model, rival_.spec);
    // A source that the spec itself names lies beside it.
    if (!own_ && !rival_.source.empty())
        rival_.source = fs::absolute(rival_.source).lexically_normal();
    auto labels = labelsFor(rival_, model);
    labels[0] = request.label.empty() ? labels[0] : request.label;
    rival_.labels = {labels[0], labels[1]};

    contenders_ = {{atRevision(model, 0), side::first, labels[0]},
                   {atRevision(second, 1), side::second, labels[1]}};
    KernelSpec& kernel = contenders_.back().spec.kernel;
    if (!rival_.source.empty())
        kernel.source = {worktrees_.size() > 1 ? worktrees_.back()->counterpart(rival_.source).string()
                                               : rival_.source,
                         "the second build's source"};
    kernel.flags.insert(kernel.flags.end(), rival_.flags.begin(), rival_.flags.end());
    for (const auto& flag : rival_.flags)
        checkFlag(flag);
}

Spec BuildPair::atRevision(Spec spec, std::size_t which) {
    if (which >= rival_.revisions.size())
        return spec;
    if (spec.builtin)
        throw Error("{} is built in, so it has no revisions; give a spec file in a git repository",
                    spec.name);
    std::string& revision = rival_.revisions[which];
    const Worktree& tree = *worktrees_.emplace_back(std::make_unique<Worktree>(spec.folder, revision));
    if (!fs::is_directory(tree.counterpart(spec.folder)))
        throw Error("the revision {} has no folder {}", oneLine(revision), spec.folder.string());
    // A spec that is younger than the revision, or was never committed, serves for it as it is.
    if (const fs::path file = tree.counterpart(spec.origin); !spec.origin.empty() && fs::exists(file)) {
        Spec older = loadSpec(file);
        followModel(older, spec, fmt::format("the spec at {}", oneLine(revision)));
        older.origin = spec.origin;
        older.folder = spec.folder;
        spec = std::move(older);
    }
    spec.checkout = tree.path();
    spec.folder = tree.counterpart(spec.folder);
    // An absolute path into the checkout would run today's files under the revision's name.
    const auto follow = [&](std::string& path) { path = tree.counterpart(path); };
    follow(spec.command.binary);
    follow(spec.kernel.source.text);
    std::ranges::for_each(spec.command.run, follow);
    std::ranges::for_each(spec.command.build, follow);
    for (auto& folder : spec.kernel.includeFolders)
        follow(folder.text);
    revision = tree.commit();
    return spec;
}

void BuildPair::record(Sweep& header) const {
    if (!rival_.any())
        return;
    storeList(header, "against spec", {rival_.spec});
    storeList(header, "against source", {rival_.source});
    storeList(header, "against flag", rival_.flags);
    storeList(header, "against revision", rival_.revisions);
    storeList(header, "against label", rival_.labels);
    header.about["against origin"] = own_ ? "spec" : "request";
}

SecondBuild storedSecondBuild(const Sweep& sweep) {
    if (sweep.aboutText("against origin") != "request")
        return {};
    return {.spec = storedList(sweep, "against spec").at(0),
            .source = storedList(sweep, "against source").at(0),
            .flags = storedList(sweep, "against flag"),
            .revisions = storedList(sweep, "against revision"),
            .labels = storedList(sweep, "against label")};
}

} // namespace plateau
