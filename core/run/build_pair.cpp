#include "core/run/build_pair.h"

#include "core/model/known_facts.h"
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
    spec.search = model.search;
    spec.timing = model.timing;
    spec.command.shapes = model.command.shapes;
    spec.command.rounds = model.command.rounds;
    if (spec.command.binary.empty())
        spec.command.binary = model.command.binary;
}

/// Names each build by the first thing that sets them apart.
std::array<std::string, 2> labelsFor(const SecondBuild& second, const Spec& first) {
    const auto distinct = [](const fs::path& a, const fs::path& b) {
        const auto name = [alike = a.filename() == b.filename()](const fs::path& file) {
            return ((alike ? file.parent_path().filename() : "") / file.filename()).string();
        };
        return std::array{name(a), name(b)};
    };
    if (!second.labels.empty())
        return {second.labels.at(0), second.labels.at(1)};
    if (!second.revisions.empty())
        return {second.revisions.front(),
                second.revisions.size() > 1 ? second.revisions.back() : "working tree"};
    if (!second.spec.empty())
        return distinct(first.origin.empty() ? first.name : first.origin, second.spec);
    if (!second.source.empty())
        return distinct(first.folder / first.kernel.source.text, first.folder / second.source);
    return {"base", join(second.flags, " ")};
}

} // namespace

Group BuildVariant::groupOn(std::size_t shape, const std::string& build) const {

    Group group{.build = build,
                .askedShape = plan->spec().shapeName(shape),
                .dimensions = join(plan->spec().dimensions, ",")};
    if (const auto& tuning = plan->spec().tuning)
        group.other = tuning->other;
    if (!side.empty())
        group.other[side::key] = side;
    return group;
}

BuildPair::BuildPair(const Spec& model, const SweepRequest& request)
    : model_(model), own_(!request.against.any()), second_(own_ ? model.against : request.against) {
    if (!second_.any()) {
        specs_ = {model};
        labels_ = {request.label};
        return;
    }
    if (second_.revisions.size() > 2)
        throw Error("two revisions can be measured together, not {}", second_.revisions.size());
    if (!model.can().timesLaunches && (!second_.source.empty() || !second_.flags.empty()))
        throw Error("a command does its own building, so Plateau cannot give it another source or flags; "
                    "compare it against another spec, or between revisions");
    if (!model.can().compiles && !second_.flags.empty())
        throw Error(
            "a script takes no compiler flags; compare it against another script, or between revisions");

    Spec second = second_.spec.empty() ? model : loadSpec(second_.spec);
    if (!second_.spec.empty())
        second_.spec = second.origin;
    followModel(second, model, second_.spec);
    // A source that the spec itself names lies beside it.
    if (!own_ && !second_.source.empty())
        second_.source = fs::absolute(second_.source).lexically_normal();
    auto labels = labelsFor(second_, model);
    labels[0] = request.label.empty() ? labels[0] : request.label;
    labels_ = second_.labels = {labels[0], labels[1]};

    specs_ = {atRevision(model, 0), atRevision(second, 1)};
    KernelSpec& kernel = specs_.back().kernel;
    if (!second_.source.empty())
        kernel.source = {worktrees_.size() > 1 ? worktrees_.back()->counterpart(second_.source).string()
                                               : second_.source,
                         "the second build's source"};
    kernel.flags.insert(kernel.flags.end(), second_.flags.begin(), second_.flags.end());
    for (const auto& flag : second_.flags)
        checkFlag(flag);
}

Spec BuildPair::atRevision(Spec spec, std::size_t which) {
    if (which >= second_.revisions.size())
        return spec;
    if (spec.builtin)
        throw Error("{} is built in, so it has no revisions; give a spec file in a git repository",
                    spec.name);
    std::string& revision = second_.revisions[which];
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
    spec.repository = tree.repository();
    spec.folder = tree.counterpart(spec.folder);
    // An absolute path into the checkout would run today's files under the revision's name.
    const auto follow = [&](std::string& path) { path = tree.redirect(tree.counterpart(path)); };
    follow(spec.command.binary);
    follow(spec.kernel.source.text);
    std::ranges::for_each(spec.command.run, follow);
    std::ranges::for_each(spec.command.build, follow);
    for (auto& folder : spec.kernel.includeFolders)
        follow(folder.text);
    for (std::string& flag : spec.kernel.flags)
        flag = tree.redirect(flag);
    for (const char* name :
         {"PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "CPLUS_INCLUDE_PATH"})
        if (const std::string own = tree.redirect(environment(name)); own != environment(name))
            spec.command.variables[name] = own;
    revision = tree.commit();
    return spec;
}

std::vector<BuildVariant> BuildPair::variants(const std::function<void(Spec&)>& adjust) const {
    std::vector<BuildVariant> all;
    for (Spec spec : specs_) {
        if (adjust)
            adjust(spec);
        all.push_back({std::make_shared<Plan>(std::move(spec)), "", labels_[all.size()]});
    }
    if (all.size() > 1) {
        all.push_back(all.front());
        all[0].side = side::first;
        all[1].side = side::second;
        all[2].side = side::control;
    }
    return all;
}

void BuildPair::record(Sweep& header) const {
    storeList(header, sideLabelsKey, second_.labels);
    if (!own_)
        header.request->against = second_;
}

} // namespace plateau
